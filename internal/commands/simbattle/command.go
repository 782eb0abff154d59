// Package simbattle is `matchd sim battle`: one battle from a file with its log, or the totals of many.
package simbattle

import (
	"context"
	"fmt"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/skillfile"
)

// maxRuns is some minutes' work, and narrows a win rate to a hundredth of a point.
const maxRuns = 100_000_000

// Command holds the command's arguments.
type Command struct {
	File   string `arg:"" help:"A battle file: two sides, in JSON."`
	Seed   uint64 `default:"1" help:"The same seed gives the same battle."`
	Runs   *int   `placeholder:"N" help:"Play N battles, and print the totals in place of a log."`
	Skills string `placeholder:"FILE" help:"A skill catalog to use in place of the built-in one."`
}

// Run plays the battle.
func (c *Command) Run(ctx context.Context, out *console.Console) error {
	if c.Runs != nil && (*c.Runs < 1 || *c.Runs > maxRuns) {
		return fmt.Errorf("--runs must be from 1 to %d, not %d", maxRuns, *c.Runs)
	}
	catalog, err := skillfile.Load(c.Skills)
	if err != nil {
		return err
	}
	sides, err := skillfile.LoadSides(c.File, catalog)
	if err != nil {
		return err
	}
	if c.Runs != nil {
		return reportMany(ctx, out, sides, c.Seed, *c.Runs)
	}
	return reportOne(out, catalog, sides, c.Seed)
}
