package duel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/matchd/matchd/sim/duel"
)

func TestBandEdges(t *testing.T) {
	for distance, want := range map[duel.Distance]string{579: "close", 580: "mid", 1159: "mid", 1160: "tip", 1450: "tip", 1451: "out"} {
		assert.Equal(t, want, duel.BandOf(distance, 1450).String(), "at %s", distance)
	}
}

func TestWindowEdges(t *testing.T) {
	for lead, want := range map[int]string{-9: "opponent_first", -1: "opponent_first", 0: "narrow", 3: "narrow", 4: "short", 8: "short", 9: "long"} {
		assert.Equal(t, want, duel.WindowOf(lead).String(), "lead %d", lead)
	}
}

func TestLeadsFollowFromTheFrameData(t *testing.T) {
	for name, leads := range map[string][]int{"ash": {2, 5, 7, 12}, "birch": {-1, 5, 7, 12}} {
		for i, want := range leads {
			attack := duel.Jab + duel.Attack(i)
			round := duel.NewRound(fighters(t, name, "ash"), 500)
			var (
				lead int
				free [2]int
			)
			for range 60 {
				frame := round.Step([2]duel.Buttons{attack.Button(), duel.ButtonGuard})
				lead += frame.Events[0].Lead
				for side, pose := range frame.Poses {
					if pose.Action >= duel.Attacking {
						free[side] = frame.Number + 1
					}
				}
			}
			assert.Equal(t, want, lead, "%s's %s", name, attack)
			assert.Equal(t, want, free[0]-free[1], "%s's %s, as played", name, attack)
		}
	}
}

func TestDistancesPrintExactly(t *testing.T) {
	for distance, want := range map[duel.Distance]string{0: "0", 5: "0.005", 300: "0.3", 1550: "1.55", 10000: "10"} {
		assert.Equal(t, want, distance.String())
	}
}
