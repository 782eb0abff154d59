// Package duel is the fighting game as a lockstep game: its set-up, its protobuf payloads and its
// private coach. The rules are in sim/duel and sim/coach; none is decided here.
package duel

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/duel"
)

// Name is the game's id.
const Name = "duel"

// rulesVersion must rise whenever the golden checksums change.
const rulesVersion = 1

// New returns the duel. It is [lockstep.Predictable], and its matches are [lockstep.Private].
func New() lockstep.Game { return game{} }

type game struct{}

func (game) Rules() lockstep.Rules {
	return lockstep.Rules{
		Name: Name, Version: rulesVersion, ContentHash: duel.ContentHash(), Choices: duel.Names(),
		Seats: 2, TicksPerSecond: duel.FramesPerSecond, Buttons: uint32(duel.AllButtons),
	}
}

// Choose returns a DuelFighter with all its frame data, so that a match never reads the roster.
func (game) Choose(choice string) ([]byte, error) {
	if strings.TrimSpace(choice) == "" {
		choice = duel.Names()[0]
	}
	fighter, err := duel.Find(choice)
	if err != nil {
		return nil, err
	}
	return proto.Marshal(fighterMessage(fighter))
}

func (game) Start(setup lockstep.Setup) (lockstep.Match, error) {
	fighters := make([]*matchdv1.DuelFighter, len(setup.Seats))
	for seat, data := range setup.Seats {
		fighters[seat] = new(matchdv1.DuelFighter)
		if err := proto.Unmarshal(data, fighters[seat]); err != nil {
			return nil, fmt.Errorf("seat %d's fighter: %w", seat, err)
		}
	}
	var options matchdv1.DuelOptions
	if err := proto.Unmarshal(setup.Options, &options); err != nil {
		return nil, fmt.Errorf("the duel's options: %w", err)
	}
	m, err := newMatch(fighters, &options)
	if err != nil {
		return nil, err
	}
	m.coach = &coaching{set: &m.set, practice: m.practice}
	return m, nil
}

func (game) Mirror(data []byte) (lockstep.Match, error) {
	var intro matchdv1.DuelIntro
	if err := proto.Unmarshal(data, &intro); err != nil {
		return nil, fmt.Errorf("the duel's intro: %w", err)
	}
	m, err := newMatch(intro.GetFighters(), intro.GetOptions())
	if err != nil {
		return nil, err
	}
	return m, nil
}

func newMatch(messages []*matchdv1.DuelFighter, options *matchdv1.DuelOptions) (*match, error) {
	var fighters [2]*duel.Fighter
	if len(messages) != len(fighters) {
		return nil, fmt.Errorf("a duel takes 2 fighters, not %d", len(messages))
	}
	for seat, message := range messages {
		var err error
		if fighters[seat], err = fighterOf(message); err != nil {
			return nil, fmt.Errorf("seat %d's fighter: %w", seat, err)
		}
	}
	format, err := formatOf(options)
	if err != nil {
		return nil, err
	}
	return &match{set: duel.NewSet(fighters, format), practice: options.GetPractice(), drill: options.GetDrill()}, nil
}

func fighterMessage(fighter *duel.Fighter) *matchdv1.DuelFighter {
	message := &matchdv1.DuelFighter{Name: fighter.Name}
	for attack := duel.Jab; attack <= duel.Sweep; attack++ {
		m := fighter.Move(attack)
		message.Moves = append(message.Moves, &matchdv1.DuelMove{
			Attack: matchdv1.DuelAttack(attack), Category: matchdv1.DuelCategory(m.Category), Reach: uint32(m.Reach),
			Startup: uint32(m.Startup), Active: uint32(m.Active), Recovery: uint32(m.Recovery),
			Damage: uint32(m.Damage), Chip: uint32(m.Chip), HitStun: uint32(m.HitStun), GuardStun: uint32(m.GuardStun),
		})
	}
	return message
}

func fighterOf(message *matchdv1.DuelFighter) (*duel.Fighter, error) {
	fighter := &duel.Fighter{Name: message.GetName()}
	if len(message.GetMoves()) != len(fighter.Moves) {
		return nil, errors.New("it must have four moves")
	}
	for i, m := range message.GetMoves() {
		fighter.Moves[i] = duel.Move{
			Category: duel.Category(m.GetCategory()), Reach: duel.Distance(m.GetReach()),
			Startup: int(m.GetStartup()), Active: int(m.GetActive()), Recovery: int(m.GetRecovery()),
			Damage: int(m.GetDamage()), Chip: int(m.GetChip()), HitStun: int(m.GetHitStun()), GuardStun: int(m.GetGuardStun()),
		}
	}
	// Rooms share the roster's copy where it is the same, which keeps it in the processor's cache.
	if shared, err := duel.Find(fighter.Name); err == nil && *shared == *fighter {
		return shared, nil
	}
	return fighter, fighter.Validate()
}
