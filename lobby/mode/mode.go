// Package mode opens the battles that a player fights against the AI: the story, random and saved
// enemies, events and attacks. It fixes what is at stake when the room opens, and pays nothing.
package mode

import (
	"cmp"
	"context"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/season"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
	"github.com/matchd/matchd/sim/story"
)

// Services is what the modes call on, and their content.
type Services struct {
	Store    store.Store
	Profiles *profile.Profiles
	Calendar *season.Calendar
	Seating  *seating.Seating
	Rooms    seating.Rooms
	Catalog  *battle.Catalog
	Story    story.Story
	Events   story.Events
}

// Modes is every way to fight the AI.
type Modes struct {
	s Services
}

// New returns the modes.
func New(s Services) *Modes { return &Modes{s} }

// A Solo is a battle between a player, in seat 0, and the AI.
type Solo struct {
	// RoomID comes from seating.NewRoomID.
	RoomID  string
	Origin  pb.Origin
	Player  *pb.Player
	Fighter profile.Fighter
	Enemy   battle.Side
	// Skip plays to the result at once. Otherwise the AI plays it out if the player never joins.
	Skip bool
	// ChallengeID and Difficulty come back in the room's first stake, and in the settlement.
	ChallengeID string
	Difficulty  pb.Difficulty

	clear *records.Clear
	// In an attack: who defends, and both ratings unless the defender is the house's.
	defender *pb.Player
	ratings  [2]*records.Rating
}

// Open opens a solo battle. Its result is settled like any other: a win pays.
func (m *Modes) Open(ctx context.Context, solo Solo) error {
	opponent := &pb.Player{Name: cmp.Or(solo.defender.GetName(), solo.Enemy.Name), Bot: aiNames[solo.Enemy.AI]}
	own, enemy := m.s.Profiles.Seat(solo.Player, solo.Fighter), m.s.Profiles.Seat(opponent, profile.Fighter{Side: solo.Enemy})
	own.Stake.ChallengeId, own.Stake.Difficulty, own.Stake.Clear = solo.ChallengeID, solo.Difficulty, solo.clear
	own.Stake.Rating, enemy.Stake.Rating, enemy.Stake.Defender = solo.ratings[0], solo.ratings[1], solo.defender
	return m.s.Seating.Open(ctx, seating.Request{
		RoomID: solo.RoomID, Game: profile.BattleGame, Origin: solo.Origin, Entrants: []*records.Entrant{own, enemy},
		Binding: true, Skipped: solo.Skip,
	})
}

var aiNames = map[battle.AI]string{battle.Basic: "basic", battle.Standard: "standard", battle.Advanced: "advanced"}

// difficultyOf takes none for easy. The schema's numbers are the sim's.
func difficultyOf(asked pb.Difficulty) (creature.Difficulty, error) {
	if _, known := pb.Difficulty_name[int32(asked)]; !known {
		return 0, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "%d is not a difficulty", asked)
	}
	return cmp.Or(creature.Difficulty(asked), creature.Easy), nil
}

// DescribeEnemy is a side as a client sees it, and as a record keeps it.
func DescribeEnemy(side battle.Side) *pb.Enemy {
	return &pb.Enemy{
		Name: side.Name, Hp: side.HP, Atk: side.ATK, Ms: side.MS, SkillIds: profile.SkillIDs(side),
		Ai: pb.BattleAi(side.AI), Strategy: pb.BattleStrategy(side.Strategy),
	}
}

// SideOf undoes [DescribeEnemy], with the skills as the catalog has them now.
func SideOf(enemy *pb.Enemy, catalog *battle.Catalog) battle.Side {
	c := creature.Creature{Species: enemy.GetName(), HP: enemy.GetHp(), ATK: enemy.GetAtk(), MS: enemy.GetMs()}
	copy(c.Skills[:], enemy.GetSkillIds())
	side := c.Side(catalog, battle.Strategy(enemy.GetStrategy()))
	side.AI = battle.AI(enemy.GetAi())
	return side
}

func notFound(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, format, args...)
}
