package simbalance

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/commands/console"
)

const lopsided = "testdata/lopsided.json"

func run(t *testing.T, c Command, asJSON bool) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, c.Run(t.Context(), &console.Console{Out: &text, Err: io.Discard, JSON: asJSON}))
	return text.String()
}

func TestOurCatalogRisesWithGradeAndLastsTenToTwentyTurns(t *testing.T) {
	var r report
	require.NoError(t, json.Unmarshal([]byte(run(t, Command{Runs: 40_000, Seed: 1}, true)), &r))
	require.Len(t, r.Skills, 102)
	require.Len(t, r.Grades, 18)
	for i, row := range r.Grades[1:] {
		if below := r.Grades[i]; below.Slot == row.Slot {
			assert.Greater(t, row.WinRate, below.WinRate, "slot %d, %s", row.Slot, row.Grade)
		}
	}
	assert.InDelta(t, 15, r.Lengths.Median, 5)
}

func TestOutliersAreMarked(t *testing.T) {
	text := run(t, Command{Skills: lopsided, Runs: 2000}, false)
	assert.Contains(t, text, "Crush (crush)  ← strong for its grade")
	assert.Contains(t, text, "=1+1 (tickle)  ← weak for its grade")
	assert.Contains(t, text, "Turns in a battle: median")
}

func TestNamesStayTextInCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(run(t, Command{Skills: lopsided, Runs: 2000, CSV: true}, false))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.Equal(t, []string{"tickle", "'=1+1", "2", "Rare"}, rows[2][:4])
}

func TestTheReportIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(t, Command{Runs: 2000}, true)
	runtime.GOMAXPROCS(5)
	assert.Equal(t, want, run(t, Command{Runs: 2000}, true))
}

func TestMedianAndMean(t *testing.T) {
	var total tally
	total.lengths[2], total.lengths[5], total.lengths[50] = 2, 1, 2
	l := lengthsOf(&total, 5)
	assert.Equal(t, 5, l.Median)
	assert.InDelta(t, 21.8, l.Mean, 0)
}
