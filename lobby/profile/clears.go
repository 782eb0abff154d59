package profile

import (
	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Cleared reports whether a player has had a first clear's reward.
func Cleared(p *records.Profile, first *records.Clear) bool {
	return p.GetCleared()[first.GetKey()] >= first.GetOpening()
}

// PayClear pays a first clear, but for its experience, and returns the reward. If the player has had it,
// or there is none, it returns nil.
func (ps *Profiles) PayClear(p *records.Profile, first *records.Clear) *pb.Reward {
	if Cleared(p, first) {
		return nil
	}
	if p.Cleared == nil {
		p.Cleared = map[string]int64{}
	}
	p.Cleared[first.GetKey()] = first.GetOpening()
	Earn(p, first.GetBp(), first.GetTickets())
	reward := ps.DescribeClear(first)
	if first.GetCreature() != nil {
		reward.Creature.Id = collect(p, first.GetCreature()).GetId()
	}
	return reward
}

// DescribeClear returns what a first clear pays.
func (ps *Profiles) DescribeClear(first *records.Clear) *pb.Reward {
	return &pb.Reward{
		Bp: first.GetBp(), Tickets: first.GetTickets(), Experience: first.GetExperience(), Creature: ps.DescribeCreature(first.GetCreature()),
	}
}
