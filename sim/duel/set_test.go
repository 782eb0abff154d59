package duel_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/sim/duel"
)

func fighters(t testing.TB, left, right string) (pair [2]*duel.Fighter) {
	t.Helper()
	for side, name := range []string{left, right} {
		var err error
		pair[side], err = duel.Find(name)
		require.NoError(t, err)
	}
	return pair
}

// newSet starts its rounds within a heavy's reach.
func newSet(t testing.TB) duel.Set {
	t.Helper()
	return duel.NewSet(fighters(t, "ash", "birch"), duel.Format{StartDistance: 900, BreakFrames: duel.BreakFrames})
}

// wait steps up to the next round, and returns how many frames that took.
func wait(set *duel.Set, buttons [2]duel.Buttons) (frames int) {
	for ; set.Phase == duel.Ready || set.Phase == duel.Break; frames++ {
		set.Step(buttons)
	}
	return frames
}

// playRound has the winner chase and kick a fighter who stands still. For a draw, both stand.
func playRound(set *duel.Set, winner int) {
	wait(set, [2]duel.Buttons{})
	for set.Phase == duel.Fighting {
		var buttons [2]duel.Buttons
		if winner != duel.Draw {
			buttons[winner] = duel.ButtonForward
			if set.Round.Frame%40 == 0 {
				buttons[winner] = duel.ButtonKick
			}
		}
		set.Step(buttons)
	}
}

func TestWhoWinsASet(t *testing.T) {
	const draw = duel.Draw
	for name, c := range map[string]struct {
		rounds []int
		want   duel.Result
	}{
		"two straight":            {[]int{1, 1}, duel.Result{Ending: duel.Knockout, Winner: 1}},
		"from behind":             {[]int{1, 0, 0}, duel.Result{Ending: duel.Knockout, Winner: 0}},
		"draws count for nobody":  {[]int{draw, 0, draw, 1, 1}, duel.Result{Ending: duel.Knockout, Winner: 1}},
		"ahead after five":        {[]int{0, draw, draw, draw, draw}, duel.Result{Ending: duel.TimeOut, Winner: 0}},
		"level after five, drawn": {[]int{draw, draw, draw, 0, 1}, duel.Result{Ending: duel.Knockout, Winner: draw}},
	} {
		t.Run(name, func(t *testing.T) {
			set := newSet(t)
			for i, winner := range c.rounds {
				require.NotEqual(t, duel.Over, set.Phase)
				playRound(&set, winner)
				require.EqualValues(t, winner, set.Results[i].Winner)
				require.Equal(t, i+1, set.RoundNumber())
			}
			assert.Equal(t, duel.Over, set.Phase)
			assert.Equal(t, c.want, set.Result)
		})
	}
}

func TestReadyAndBreakHaveFixedLengthsAndIgnoreButtons(t *testing.T) {
	set, mashing := newSet(t), [2]duel.Buttons{duel.ButtonKick, duel.ButtonForward}
	opening := set.Round
	assert.Equal(t, 180, wait(&set, [2]duel.Buttons{}))
	playRound(&set, 0)
	assert.Equal(t, 360, wait(&set, mashing))
	for side, now := range set.Round.Sides {
		assert.Equal(t, opening.Sides[side].Position, now.Position)
		assert.Equal(t, 1000, now.Health)
	}
	frame := set.Step(mashing)
	assert.Equal(t, duel.Idle, frame.Poses[0].Action, "a kick held through the break is no press")
	assert.Equal(t, duel.WalkingForward, frame.Poses[1].Action)
}

func TestTimeRunsOutAfterSixtySeconds(t *testing.T) {
	set := newSet(t)
	wait(&set, [2]duel.Buttons{})
	for range 3599 {
		set.Step([2]duel.Buttons{0, duel.ButtonKick})
	}
	require.Equal(t, duel.Fighting, set.Phase)
	set.Step([2]duel.Buttons{})
	assert.Equal(t, duel.Result{Ending: duel.TimeOut, Winner: 1}, set.Results[0])
}

func TestADoubleKnockOutIsADrawWhateverTheOverkill(t *testing.T) {
	round := duel.NewRound(fighters(t, "ash", "birch"), 700)
	round.Sides[0].Health, round.Sides[1].Health = 45, 1
	for range 5 {
		round.Step([2]duel.Buttons{duel.ButtonJab, duel.ButtonJab})
	}
	result, _ := round.Result()
	assert.Equal(t, duel.Result{Ending: duel.Knockout, Winner: duel.Draw}, result)
}

func TestChipCanKnockOut(t *testing.T) {
	round := duel.NewRound(fighters(t, "ash", "birch"), 700)
	round.Sides[0].Health = 20
	for range 10 {
		round.Step([2]duel.Buttons{duel.ButtonGuard, duel.ButtonKick})
	}
	result, _ := round.Result()
	assert.Equal(t, duel.Result{Ending: duel.Knockout, Winner: 1}, result)
}

func TestQuitting(t *testing.T) {
	set := newSet(t)
	playRound(&set, 0)

	inBreak := set
	inBreak.Quit([2]duel.Ending{duel.Surrender, 0})
	assert.Equal(t, duel.Result{Ending: duel.Surrender, Winner: 1}, inBreak.Result, "even the leader loses")
	assert.Equal(t, 1, inBreak.Played)
	ended := inBreak
	inBreak.Quit([2]duel.Ending{0, duel.Forfeit})
	inBreak.Step([2]duel.Buttons{duel.ButtonJab})
	assert.Equal(t, ended, inBreak, "nothing follows the end")

	wait(&set, [2]duel.Buttons{})
	both := set
	both.Quit([2]duel.Ending{duel.Forfeit, duel.Forfeit})
	assert.Equal(t, duel.Result{Ending: duel.Forfeit, Winner: duel.Draw}, both.Result)

	set.Quit([2]duel.Ending{duel.Forfeit, 0})
	assert.Equal(t, duel.Result{Ending: duel.Forfeit, Winner: 1}, set.Results[1])
	assert.Equal(t, set.Results[1], set.Result)
	assert.NoError(t, new(newSet(t)).Restore(set.AppendState(nil)))
}

// mash changes each side's buttons now and then, with a side that may tend to give ground.
func mash(random *rand.Rand, buttons *[2]duel.Buttons, timid int) {
	for side := range buttons {
		switch roll := random.IntN(32); {
		case roll < 2:
			buttons[side] = duel.Buttons(random.Uint32()&random.Uint32()) & duel.AllButtons
		case roll < 5 && side == timid:
			buttons[side] = duel.ButtonBack
		case roll < 5:
			buttons[side] = duel.ButtonForward
		}
	}
}

func TestSwappingSidesMirrorsTheRound(t *testing.T) {
	outcomes, atWall := map[duel.Outcome]int{}, 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		round, mirror := duel.NewRound(fighters(t, "ash", "birch"), 3000), duel.NewRound(fighters(t, "birch", "ash"), 3000)
		var buttons [2]duel.Buttons
		for over := false; !over; _, over = round.Result() {
			mash(random, &buttons, int(seed%3))
			frame, mirrored := round.Step(buttons), mirror.Step([2]duel.Buttons{buttons[1], buttons[0]})
			for side, want := range round.Sides {
				want.Position = duel.StageLength - want.Position
				if want != mirror.Sides[1-side] || frame.Events[side] != mirrored.Events[1-side] {
					require.Failf(t, "not a mirror", "seed %d, frame %d:\n%+v\n%+v", seed, frame.Number, round, mirror)
				}
				if want.Position < 0 || want.Position > duel.StageLength || round.Distance() < 300 {
					require.Failf(t, "out of bounds", "seed %d: %+v", seed, round)
				}
				outcomes[frame.Events[side].Outcome]++
				if want.Position%duel.StageLength == 0 {
					atWall++
				}
			}
		}
	}
	assert.Len(t, outcomes, 6, "the rounds must show every outcome, and none")
	assert.Positive(t, atWall)
}

func TestStateRoundTripsAndDamageIsRefusedOrHarmless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	set, restored := newSet(t), newSet(t)
	var buttons [2]duel.Buttons
	refused := 0
	for set.Phase != duel.Over {
		mash(random, &buttons, 0)
		set.Step(buttons)
		state := set.AppendState(nil)
		require.NoError(t, restored.Restore(state))
		require.Equal(t, set, restored)

		state[random.IntN(len(state))] = byte(random.Uint32())
		if restored.Restore(state) != nil {
			refused++
			require.Equal(t, set, restored, "a refusal changes nothing")
			continue
		}
		require.Equal(t, state, restored.AppendState(nil))
		for range 60 {
			restored.Step(buttons)
		}
		require.NoError(t, restored.Restore(restored.AppendState(nil)))
	}
	assert.Greater(t, refused, 1000)
	assert.ErrorContains(t, restored.Restore(nil), "wrong length")
}

func TestAStepAllocatesNothing(t *testing.T) {
	random, opening := rand.New(rand.NewPCG(2, 0)), newSet(t)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		var buttons [2]duel.Buttons
		for set := opening; set.Phase != duel.Over; set.Checksum() {
			mash(random, &buttons, -1)
			set.Step(buttons)
		}
	}))
}

func BenchmarkStep(b *testing.B) {
	random, opening := rand.New(rand.NewPCG(3, 0)), newSet(b)
	wait(&opening, [2]duel.Buttons{})
	var script [1024][2]duel.Buttons
	for i := 1; i < len(script); i++ {
		script[i] = script[i-1]
		mash(random, &script[i], -1)
	}
	b.ReportAllocs()
	set, i := opening, 0
	for b.Loop() {
		if set.Step(script[i%len(script)]); set.Phase != duel.Fighting {
			set = opening
		}
		i++
	}
}
