package simbalance

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/matchd/matchd/internal/commands/console"
)

const (
	turnsPerBar = 5
	// fullBar is the width of a bar that holds every battle.
	fullBar = 100
)

func (r *report) writeTables(w io.Writer, out *console.Console) {
	fmt.Fprintf(w, "%d battles between typical creatures, with catalog %s.\n\n", r.Runs, r.ContentHash)

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	const columns = "slot\tgrade\tbattles\twin rate\t95% interval\tuses"
	fmt.Fprintln(table, columns+"\tskill")
	for _, row := range r.Skills {
		mark := ""
		if row.Outlier != "" {
			mark = out.Paint(console.Yellow, "  ← "+row.Outlier+" for its grade")
		}
		fmt.Fprintf(table, "%s\t%s (%s)%s\n", row.cells(), row.Name, row.ID, mark)
	}
	fmt.Fprintln(table, "\n"+columns)
	for _, row := range r.Grades {
		fmt.Fprintln(table, row.cells())
	}
	_ = table.Flush() // It writes to a page in memory.

	fmt.Fprintf(w, "\nTurns in a battle: median %d, mean %.1f\n", r.Lengths.Median, r.Lengths.Mean)
	for bars := range slices.Chunk(r.Lengths.Histogram, turnsPerBar) {
		var share float64
		for _, b := range bars {
			share += float64(b.Battles) / float64(r.Runs)
		}
		line := fmt.Sprintf("%2d-%-2d %5.1f%% %s", bars[0].Turns, bars[len(bars)-1].Turns, 100*share, strings.Repeat("█", int(share*fullBar+0.5)))
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

func (g gradeRow) cells() string {
	if g.Battles == 0 {
		return fmt.Sprintf("%d\t%s\t0\t-\t-\t-", g.Slot, g.Grade)
	}
	return fmt.Sprintf("%d\t%s\t%d\t%.1f%%\t%.1f-%.1f\t%.2f", g.Slot, g.Grade, g.Battles, 100*g.WinRate, 100*g.Low, 100*g.High, g.MeanUses)
}

func (r *report) writeCSV(w io.Writer) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	rows := [][]string{{"id", "name", "slot", "grade", "battles", "win_rate", "low", "high", "mean_uses", "outlier"}}
	for _, s := range r.Skills {
		rows = append(rows, []string{
			asText(s.ID), asText(s.Name), strconv.Itoa(s.Slot), s.Grade, strconv.Itoa(s.Battles),
			number(s.WinRate), number(s.Low), number(s.High), number(s.MeanUses), s.Outlier,
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// asText stops a spreadsheet from running a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
