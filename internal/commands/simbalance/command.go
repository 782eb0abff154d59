// Package simbalance is `matchd sim balance`: how each skill of a catalog fares between typical creatures.
package simbalance

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/internal/commands/skillfile"
)

// maxRuns is some minutes' work, and narrows a skill's win rate to under a tenth of a point.
const maxRuns = 100_000_000

// Command holds the command's arguments.
type Command struct {
	Skills string `placeholder:"FILE" help:"A skill catalog to use in place of the built-in one."`
	Runs   int    `default:"200000" help:"How many battles to play."`
	Seed   uint64 `default:"1" help:"The same seed gives the same report."`
	CSV    bool   `help:"Print a row for each skill as CSV, in place of tables."`
}

// Run plays the battles and prints the report.
func (c *Command) Run(ctx context.Context, out *console.Console) error {
	if c.Runs < 1 || c.Runs > maxRuns {
		return fmt.Errorf("--runs must be from 1 to %d, not %d", maxRuns, c.Runs)
	}
	if c.CSV && out.JSON {
		return errors.New("choose one of --csv and --json")
	}
	catalog, err := skillfile.Load(c.Skills)
	if err != nil {
		return err
	}
	total, err := survey(ctx, out, catalog.Skills(), c.Seed, c.Runs)
	if err != nil {
		return err
	}
	r := newReport(catalog, total, c.Runs)
	if c.CSV {
		return r.writeCSV(out.Out)
	}
	return out.Report(r, func(w io.Writer) { r.writeTables(w, out) })
}
