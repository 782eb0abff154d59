package simbalance

import (
	"context"
	"math/rand/v2"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/trials"
	"github.com/matchd/matchd/sim/battle"
)

// The stats of typical creatures.
const (
	lowestHP, highestHP   = 520, 2080
	lowestATK, highestATK = 70, 288
	lowestMS, highestMS   = 54, 209
)

// A score is how the creatures that held a skill did.
type score struct {
	battles, wins, draws int
	uses                 int64
}

func (s *score) add(other score) {
	s.battles += other.battles
	s.wins += other.wins
	s.draws += other.draws
	s.uses += other.uses
}

// rate counts a draw as half a win.
func (s *score) rate() trials.Rate {
	return trials.RateOf(float64(s.wins)+float64(s.draws)/2, s.battles)
}

type tally struct {
	// skills is in the catalog's order.
	skills  []score
	lengths [battle.MaxTurns + 1]int
}

// survey plays battles between creatures with random typical stats and a random skill in each slot.
func survey(ctx context.Context, out *console.Console, skills []*battle.Skill, seed uint64, runs int) (*tally, error) {
	var bySlot [battle.Slots][]int
	for i, skill := range skills {
		bySlot[skill.Slot-1] = append(bySlot[skill.Slot-1], i)
	}
	parts, err := trials.Run(ctx, out, runs, func(part *tally, run uint64) error {
		if part.skills == nil {
			part.skills = make([]score, len(skills))
		}
		return part.play(skills, &bySlot, rand.New(rand.NewPCG(seed, run)))
	})
	if err != nil {
		return nil, err
	}
	total := &tally{skills: make([]score, len(skills))}
	for _, part := range parts {
		for i, s := range part.skills {
			total.skills[i].add(s)
		}
		for turns, battles := range part.lengths {
			total.lengths[turns] += battles
		}
	}
	return total, nil
}

func (t *tally) play(skills []*battle.Skill, bySlot *[battle.Slots][]int, random *rand.Rand) error {
	between := func(low, high int64) int64 { return low + random.Int64N(high-low+1) }
	var (
		sides [2]battle.Side
		held  [2][battle.Slots]*score
	)
	for i := range sides {
		sides[i] = battle.Side{
			Name: "typical",
			HP:   between(lowestHP, highestHP), ATK: between(lowestATK, highestATK), MS: between(lowestMS, highestMS),
		}
		for slot, choices := range bySlot {
			if len(choices) > 0 {
				chosen := choices[random.IntN(len(choices))]
				sides[i].Skills[slot], held[i][slot] = skills[chosen], &t.skills[chosen]
			}
		}
	}
	b, err := battle.New(sides, battle.NumberedSeed(random.Uint64(), random.Uint64()))
	if err != nil {
		return err
	}
	winner := b.Finish().Winner
	t.lengths[b.Turn()]++
	for side := range sides {
		outcome := score{battles: 1}
		switch winner {
		case side:
			outcome.wins = 1
		case battle.Draw:
			outcome.draws = 1
		}
		for slot, uses := range b.View(side).Uses {
			if outcome.uses = int64(uses); held[side][slot] != nil {
				held[side][slot].add(outcome)
			}
		}
	}
	return nil
}
