package coach_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/sim/coach"
	"github.com/matchd/matchd/sim/duel"
)

func TestASceneSaysWhatHappenedAndSuggestsAGoal(t *testing.T) {
	for words, c := range map[string]struct {
		exchange exchange
		suggests coach.Goal
	}{
		"At this distance your jab could not reach, and their kick could.": {
			at(1200, you(jab, 0), they(kick, 6)), coach.StepBack,
		},
		"At this distance your heavy could not reach, and their kick could.": {
			at(1100, you(heavy, 0), they(kick, 23)), coach.StepBack,
		},
		"At this distance your kick could not reach. Then the gap closed, and their jab landed.": {
			at(1550, you(kick, 0), they(forward, 12, 20), they(jab, 21)), coach.StepBack,
		},
		"You guarded their kick, and you moved first, with a short window. Their jab caught your heavy as it came out, at the tip of its reach.": {
			at(600, they(kick, 0), you(guard, 0, 19), you(heavy, 25), they(jab, 30)), coach.AfterGuard,
		},
		"You guarded their jab, and they moved first. Their jab caught your jab as it came out, at the tip of its reach.": {
			at(600, they(jab, 0), you(guard, 0, 19), you(jab, 21), they(jab, 20)), coach.AfterGuard,
		},
		"You walked into their kick at the tip of its reach.": {at(2300, you(forward, 0, 20), they(kick, 0)), coach.StepBack},
		"You stepped back, but their kick still landed at mid range.": {
			at(600, you(back, 7, 20), they(kick, 0)), coach.Poke,
		},
		"You stood where their sweep could land, at close range.": {at(400, they(sweep, 0)), coach.Poke},
		"Your sweep was still recovering when their kick landed at mid range.": {
			at(800, you(sweep, 0), they(guard, 0, 20), they(kick, 30)), coach.Poke,
		},
	} {
		scenes := coach.Analyse(record(t, c.exchange.distance, 100, c.exchange.holds...), 0)[0].Scenes
		require.Len(t, scenes, 1, words)
		assert.Equal(t, words, scenes[0].Words())
		assert.Equal(t, c.suggests, scenes[0].Suggests(), words)
	}
}

func TestAHitBelongsToAGuardForThirtyFrames(t *testing.T) {
	// The stun ends on frame 24, and the second kick lands nine frames after it starts.
	for start, want := range map[int]coach.Goal{45: coach.AfterGuard, 46: coach.Poke} {
		tape := record(t, 600, 100, they(kick, 0), you(guard, 0, 19), they(kick, start))
		assert.Equal(t, want, coach.Analyse(tape, 0)[0].Scenes[0].Suggests())
	}
}

func TestSceneOrder(t *testing.T) {
	// Each hit pushes you 0.25, and three steps of theirs take back 0.3.
	closeIn := func(frame int) hold { return they(forward, frame, frame+2) }
	for name, c := range map[string]struct {
		exchange exchange
		want     []int
	}{
		"damage orders, and three are offered": {
			at(500, they(jab, 0), closeIn(50), they(kick, 100), closeIn(150), they(heavy, 200), closeIn(250), they(sweep, 300)),
			[]int{210, 313, 109},
		},
		"a repeated situation is first, and is repeated last": {
			at(500, they(heavy, 0), closeIn(50), they(jab, 100), closeIn(150), they(jab, 200)),
			[]int{104, 10, 204},
		},
		"a hit 18 frames after a whiff is first": {
			at(900, they(heavy, 0), you(jab, 100), they(kick, 114)), []int{123, 10},
		},
		"one 19 frames after is not": {
			at(900, they(heavy, 0), you(jab, 100), they(kick, 115)), []int{10, 124},
		},
		"damage breaks the tie between the two kinds of first": {
			at(500, they(jab, 0), closeIn(50), they(jab, 100), they(back, 130, 134), you(jab, 200), they(kick, 206)),
			[]int{215, 4, 104},
		},
		"chip is no scene": {at(900, you(guard, 0, 99), they(heavy, 0)), nil},
	} {
		var frames []int
		for _, scene := range coach.Analyse(record(t, c.exchange.distance, 400, c.exchange.holds...), 0)[0].Scenes {
			frames = append(frames, scene.Frame)
		}
		assert.Equal(t, c.want, frames, name)
	}
}

func TestASceneIsClippedToItsRound(t *testing.T) {
	scenes := coach.Analyse(record(t, 500, 330, they(heavy, 0), they(sweep, 150), they(kick, 300)), 0)[0].Scenes
	require.Len(t, scenes, 3)
	for i, want := range [][2]int{{0, 70}, {43, 223}, {189, 329}} {
		assert.Equal(t, want, [2]int{scenes[i].First, scenes[i].Last})
	}
}

// fullRound is 60 s of fighting, between fighters whose hits are too weak to end it.
func fullRound(t testing.TB) (tape coach.Tape, start, end duel.Round) {
	t.Helper()
	start = opening(t, duel.StartDistance)
	weak := *start.Fighters[0]
	for i := range weak.Moves {
		weak.Moves[i].Damage, weak.Moves[i].Chip = weak.Moves[i].Damage/10, weak.Moves[i].Chip/10
	}
	start.Fighters = [2]*duel.Fighter{&weak, &weak}
	start.Hold([2]duel.Buttons{jab, 0})
	random, choices := rand.New(rand.NewPCG(1, 0)), []duel.Buttons{0, forward, forward, forward, back, back, guard, guard, jab, kick, heavy, sweep}
	tape, end = coach.NewTape(start), start
	buttons := start.Held()
	for range duel.RoundFrames {
		end.Step(buttons)
		tape.Record(buttons)
		if random.IntN(4) == 0 {
			buttons[random.IntN(2)] = choices[random.IntN(len(choices))]
		}
	}
	return tape, start, end
}

func TestASavedTapePlaysTheSameRound(t *testing.T) {
	tape, start, end := fullRound(t)
	start.Hold([2]duel.Buttons{})
	saved, err := coach.TapeOf(start, [2]coach.Track{tape.Track(0), tape.Track(1)})
	require.NoError(t, err)
	var last duel.Round
	for _, round := range saved.Replay() {
		last = *round
	}
	assert.Equal(t, end, last)
	assert.Len(t, record(t, 500, 3600).Track(0), 31, "a still minute is fifteen runs")

	for _, bad := range []coach.Track{nil, {0, 0}, {0, 0, 0}, {0, 0, 5}} {
		_, err := coach.TapeOf(start, [2]coach.Track{bad, {0}})
		assert.Error(t, err, "%v", bad)
	}
}

func BenchmarkAnalyseAFullRound(b *testing.B) {
	tape, _, _ := fullRound(b)
	b.ReportAllocs()
	for b.Loop() {
		coach.Analyse(&tape, 0)
	}
}
