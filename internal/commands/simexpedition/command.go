// Package simexpedition is `matchd sim expedition`: one run played by a policy, or the totals of many.
package simexpedition

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/skillfile"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/expedition"
)

// maxRuns is some minutes' work, and narrows a clear rate to a tenth of a point.
const maxRuns = 1_000_000

var policies = map[string]expedition.Policy{"greedy": expedition.Greedy, "skip": expedition.SkipAll}

// Command holds the command's arguments.
type Command struct {
	Seed       uint64 `default:"1" help:"The same seed gives the same run."`
	Policy     string `default:"greedy" placeholder:"greedy|skip" help:"How offers are answered: greedy builds sensibly, skip takes nothing."`
	Runs       *int   `placeholder:"N" help:"Play N runs, from the seed upwards, and print the totals in place of a log."`
	Creature   string `placeholder:"NAME" help:"A creature of the roster, in place of the first starter."`
	Expedition string `placeholder:"FILE" help:"Stages and modules to use in place of the built-in ones."`
	Skills     string `placeholder:"FILE" help:"A skill catalog to use in place of the built-in one."`
}

// A plan is all of a run but its seed.
type plan struct {
	content  *expedition.Content
	creature battle.Side
	policy   expedition.Policy
}

// Run plays the expedition.
func (c *Command) Run(ctx context.Context, out *console.Console) error {
	p := plan{policy: policies[strings.ToLower(strings.TrimSpace(c.Policy))]}
	if p.policy == nil {
		return fmt.Errorf("--policy must be greedy or skip, not %q", c.Policy)
	}
	if c.Runs != nil && (*c.Runs < 1 || *c.Runs > maxRuns) {
		return fmt.Errorf("--runs must be from 1 to %d, not %d", maxRuns, *c.Runs)
	}
	catalog, err := skillfile.Load(c.Skills)
	if err != nil {
		return err
	}
	if p.content, err = skillfile.LoadExpedition(c.Expedition, catalog); err != nil {
		return err
	}
	if p.creature, err = choose(catalog.Roster(), strings.TrimSpace(c.Creature)); err != nil {
		return err
	}
	if c.Runs != nil {
		return p.reportMany(ctx, out, c.Seed, *c.Runs)
	}
	return p.reportOne(out, c.Seed)
}

func choose(roster []battle.Side, name string) (battle.Side, error) {
	var names []string
	for _, side := range roster {
		names = append(names, strings.ToLower(side.Name))
	}
	at := slices.Index(names, strings.ToLower(name))
	if at < 0 && name != "" {
		return battle.Side{}, fmt.Errorf("--creature must be one of %s, not %q", strings.Join(names, ", "), name)
	}
	return roster[max(at, 0)], nil
}

// A step is one battle, and the answers to the offers that it brought.
type step struct {
	enemy  *expedition.Enemy
	battle *battle.Battle
	picks  []pick
}

// A pick's module is nil for a skip.
type pick struct {
	cards  []expedition.Card
	module *expedition.Module
}

func (p plan) play(seed uint64) (run *expedition.Run, steps []step, err error) {
	run = p.content.Start(p.creature, battle.NumberedSeed(seed, 0))
	for !run.Over() {
		s := step{enemy: run.Enemy()}
		if s.battle, err = run.Fight(); err != nil {
			return nil, nil, err
		}
		for _, offer := range run.Offers() {
			answer := pick{cards: run.Cards(offer)}
			if answer.module, err = run.Choose(offer, p.policy); err != nil {
				return nil, nil, err
			}
			s.picks = append(s.picks, answer)
		}
		steps = append(steps, s)
	}
	return run, steps, nil
}
