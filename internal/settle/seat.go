package settle

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A seat is an ended room from one player's side.
type seat struct {
	ended *records.Room
	index int
}

func (s seat) stake() *records.Stake { return s.ended.GetStakes()[s.index] }

// player is whose result this is: for a defence, the deck's owner and not the AI that played it.
func (s seat) player() *pb.Player {
	return cmp.Or(s.stake().GetDefender(), s.ended.GetRoom().GetPlayers()[s.index])
}

// opponent is the next seat, which in a game for two is the other.
func (s seat) opponent() seat { return seat{s.ended, (s.index + 1) % len(s.ended.GetStakes())} }

func (s seat) verdict() pb.Verdict {
	switch result := s.ended.GetResult(); {
	case result.GetOutcome() == pb.Outcome_OUTCOME_DRAW:
		return pb.Verdict_VERDICT_DRAW
	case result.GetSeats()[s.index].GetWon():
		return pb.Verdict_VERDICT_WIN
	}
	return pb.Verdict_VERDICT_LOSS
}

// ladder is false for a match that is not rated.
func (s seat) ladder() (profile.Ladder, bool) {
	switch room := s.ended.GetRoom(); {
	case s.opponent().stake().GetRating() == nil:
	case room.GetOrigin() == pb.Origin_ORIGIN_QUEUE:
		return profile.QueueLadder(room.GetGame()), true
	case room.GetOrigin() == pb.Origin_ORIGIN_ASYNC:
		return profile.AsyncLadder(), true
	}
	return profile.Ladder{}, false
}

// side is a battle seat's creature, as it entered.
func (s seat) side() (*pb.BattleSide, error) {
	side := &pb.BattleSide{}
	return side, proto.Unmarshal(s.ended.GetSetup().GetSeats()[s.index], side)
}
