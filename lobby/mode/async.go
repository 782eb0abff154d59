package mode

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

const (
	suggestions = 5
	// neighbours is how many ranks either side of a player their suggestions are drawn from.
	neighbours  = 15
	housePrefix = "house:"
)

// Suggest draws defenders from those nearest in rating. House defenders fill a short list.
func (m *Modes) Suggest(ctx context.Context, p *records.Profile) ([]*pb.Opponent, error) {
	near, err := m.near(ctx, p.GetPlayer().GetId())
	if err != nil {
		return nil, err
	}
	current, err := m.s.Calendar.Current(ctx)
	if err != nil {
		return nil, err
	}
	var opponents []*pb.Opponent
	for _, defender := range near {
		if defender.GetPlayer() == nil {
			continue
		}
		fighter, err := m.s.Profiles.Fighter(defender, defender.GetDefenceDeck())
		if err != nil {
			return nil, err
		}
		opponents = append(opponents, &pb.Opponent{
			Player: defender.GetPlayer(), Defender: DescribeEnemy(fighter.Side), Rating: profile.Points(asyncRating(defender, current)),
		})
	}
	slices.SortFunc(opponents, func(a, b *pb.Opponent) int { return cmp.Compare(b.GetRating(), a.GetRating()) })
	house := m.house(p)
	for _, i := range rand.Perm(len(house))[:min(suggestions-len(opponents), len(house))] {
		opponents = append(opponents, &pb.Opponent{Player: housePlayer(house[i]), House: true, Defender: DescribeEnemy(house[i])})
	}
	for _, opponent := range opponents {
		opponent.PayoutsLeft = profile.PayoutsLeft(p, opponent.GetPlayer().GetId(), time.Now())
	}
	return opponents, nil
}

func (m *Modes) near(ctx context.Context, playerID string) ([]*records.Profile, error) {
	rank, _, err := m.s.Store.Rank(ctx, profile.DefendersSet, playerID)
	if err != nil {
		return nil, err
	}
	members, err := m.s.Store.Range(ctx, profile.DefendersSet, rank-neighbours, 2*neighbours+1)
	if err != nil {
		return nil, err
	}
	ids := slices.DeleteFunc(store.IDs(members), func(id string) bool { return id == playerID })
	rand.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return m.s.Profiles.GetAll(ctx, ids[:min(suggestions, len(ids))]...)
}

// house is the roster, at the level of the player's most experienced creature.
func (m *Modes) house(p *records.Profile) []battle.Side {
	best := slices.MaxFunc(p.GetCreatures(), func(a, b *records.Creature) int { return cmp.Compare(a.GetExperience(), b.GetExperience()) })
	sides := m.s.Catalog.Roster()
	for i, side := range sides {
		c := creature.Of(side)
		c.Experience = best.GetExperience()
		sides[i] = c.Side(m.s.Catalog, battle.ByStats)
	}
	return sides
}

func housePlayer(side battle.Side) *pb.Player {
	return &pb.Player{Id: housePrefix + strings.ToLower(side.Name), Name: "House " + side.Name, Bot: aiNames[side.AI]}
}

// Attack opens a battle against a defence deck as it stands. The defender's own place is left alone, so
// they may be offline, in a match, or under other attacks.
func (m *Modes) Attack(ctx context.Context, p *records.Profile, r *pb.AttackRequest) (string, error) {
	return m.start(ctx, p, r, func(solo *Solo) error {
		id := strings.TrimSpace(r.GetDefenderId())
		if id == p.GetPlayer().GetId() {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_SELF_ATTACK, "you cannot attack your own defence deck")
		}
		solo.Origin = pb.Origin_ORIGIN_ASYNC
		for _, side := range m.house(p) {
			if defender := housePlayer(side); defender.GetId() == id {
				solo.Enemy, solo.defender = side, defender
				return nil
			}
		}
		defender, err := m.s.Profiles.Get(ctx, id)
		if err != nil {
			return err
		}
		current, err := m.s.Calendar.Current(ctx)
		if err != nil {
			return err
		}
		fighter, err := m.s.Profiles.Fighter(defender, defender.GetDefenceDeck())
		solo.Enemy, solo.defender = fighter.Side, defender.GetPlayer()
		solo.ratings = [2]*records.Rating{asyncRating(p, current), asyncRating(defender, current)}
		return err
	})
}

func asyncRating(p *records.Profile, current *records.Season) *records.Rating {
	return profile.PlaceOn(p, profile.AsyncLadder(), current.GetNumber()).GetRating()
}
