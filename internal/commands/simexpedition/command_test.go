package simexpedition

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/commands/console"
)

func output(t *testing.T, c Command, asJSON bool) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, c.Run(t.Context(), &console.Console{Out: &out, Err: io.Discard, JSON: asJSON}))
	return out.String()
}

func TestGreedyUsuallyClearsAndSkipNeverDoes(t *testing.T) {
	var greedy, skip totals
	require.NoError(t, json.Unmarshal([]byte(output(t, Command{Seed: 1, Policy: "greedy", Runs: new(200)}, true)), &greedy))
	require.NoError(t, json.Unmarshal([]byte(output(t, Command{Seed: 1, Policy: "skip", Runs: new(200)}, true)), &skip))
	assert.InDelta(t, 140, greedy.Cleared, 30, "55-85%")
	assert.Greater(t, greedy.FullRows, 150)
	assert.Greater(t, greedy.Evolved, 150)
	assert.Equal(t, totals{Runs: 200, Defeats: skip.Defeats}, skip)
}

func TestOneRunRepeatsAndListsItsBuild(t *testing.T) {
	c := Command{Seed: 7, Policy: "Greedy", Creature: "Mossback"}
	text := output(t, c, false)
	assert.Equal(t, text, output(t, c, false))
	assert.Contains(t, text, "Weapons 5/5: ")
	assert.Contains(t, text, "Old Ram (mini-boss)")

	var run account
	require.NoError(t, json.Unmarshal([]byte(output(t, c, true)), &run))
	assert.Len(t, run.Passives, 5)
	assert.Contains(t, output(t, Command{Policy: "skip"}, true), `"weapons":[],"passives":[]`)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for want, c := range map[string]Command{
		`--policy must be greedy or skip, not "best"`: {Policy: "best"},
		"--runs must be from 1":                       {Policy: "skip", Runs: new(0)},
		"--creature must be one of bramblet,":         {Policy: "skip", Creature: "cat"},
		"missing.json":                                {Policy: "skip", Expedition: "missing.json"},
	} {
		assert.ErrorContains(t, c.Run(t.Context(), &console.Console{}), want)
	}
}
