package duel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/coach"
	sim "github.com/matchd/matchd/sim/duel"
)

// playSet plays one seeded set, in which seat 0 gives each prompt the same answer. It returns all that
// is public, and each seat's private messages. Before each tick it calls meddle.
func playSet(t *testing.T, answer func(round uint32) []byte, meddle func(r *room, tick int)) (public []byte, private [2][]byte) {
	t.Helper()
	r, inputs := newRoom(t, nil), mash(2)
	for tick := 0; r.set().Phase != sim.Over; tick++ {
		meddle(r, tick)
		effects := r.apply(r.match.Step(inputs(tick)))
		public = r.match.AppendState(r.match.AppendEvents(r.match.AppendView(public, 1), lockstep.Spectators))
		public = fmt.Append(public, effects.Commit, effects.Result, r.private.Paused())
		if set := r.set(); answer != nil && set.Phase == sim.Break && set.WaitFrames == 100 && set.Results[set.Played-1].Winner != 0 {
			r.request(0, answer(uint32(set.Played)))
		}
	}
	r.finishJobs()
	for seat := range private {
		for _, message := range r.take(seat) {
			private[seat] = append(private[seat], encode(t, message)...)
		}
	}
	return public, private
}

func promptly(r *room, _ int) { r.finishJobs() }

func TestNothingOneSeatAnswersReachesAnyoneElse(t *testing.T) {
	wantPublic, silent := playSet(t, nil, promptly)
	heard := [][]byte{silent[0]}
	for _, goal := range []matchdv1.CoachGoal{0, poke, stepBack, afterGuard} {
		public, private := playSet(t, func(round uint32) []byte {
			if goal == 0 {
				return skip(t, round)
			}
			return pick(t, round, goal)
		}, promptly)
		assert.True(t, slices.Equal(wantPublic, public), "%s changed play", goal)
		assert.True(t, slices.Equal(silent[1], private[1]), "%s reached the opponent", goal)
		assert.NotContains(t, heard, private[0], "the answer must have had an effect to hide")
		heard = append(heard, private[0])
	}
	public, _ := playSet(t, func(round uint32) []byte { return pick(t, round, poke) }, func(r *room, _ int) { r.jobs = nil })
	assert.True(t, slices.Equal(wantPublic, public), "losing every job changed play")
}

func TestTheCoachSurvivesACheckpointOnAnyTick(t *testing.T) {
	for _, goal := range []matchdv1.CoachGoal{poke, stepBack, afterGuard} {
		answer := func(round uint32) []byte { return pick(t, round, goal) }
		var recaps [2][][]byte
		largest := 0
		for run := range recaps {
			playSet(t, answer, func(r *room, tick int) {
				if tick == 0 {
					r.request(1, carry(t, &matchdv1.CoachProgress{Goal: goal}))
				}
				// The second run loses each round's job too, and has a tick to start it again.
				if run == 1 && (tick%37 == 2 || r.set().WaitFrames == sim.BreakFrames) {
					r.failOver()
					largest = max(largest, len(r.private.AppendPrivate(nil, 0)))
				}
				if r.finishJobs(); tick%37 < 2 && r.set().WaitFrames != sim.BreakFrames {
					recaps[run] = slices.Concat(recaps[run], r.private.Recap(0), r.private.Recap(1))
				}
			})
		}
		require.NotEmpty(t, recaps[0])
		assert.True(t, slices.EqualFunc(recaps[0], recaps[1], slices.Equal), goal)
		t.Logf("a seat's private state reached %d bytes", largest)
		assert.Less(t, largest, 1500)
	}
}

func TestPrivateStateOfAnotherMomentIsRefused(t *testing.T) {
	r := newRoom(t, nil)
	r.poke(sim.ButtonKick)
	stale := [2][]byte{r.private.AppendPrivate(nil, 0), r.private.AppendPrivate(nil, 1)}
	r.hold(1, 0, 0)
	for _, states := range [][2][]byte{stale, {stale[0], r.private.AppendPrivate(nil, 1)}, {stale[0], stale[1][:9]}, {stale[0], stale[1][:len(stale[1])-1]}} {
		match := start(t, nil)
		require.NoError(t, match.Restore(r.match.AppendState(nil)))
		require.NoError(t, match.(lockstep.Private).RestorePrivate(0, states[0]))
		assert.ErrorContains(t, match.(lockstep.Private).RestorePrivate(1, states[1]), "damaged")
	}
}

func TestAJobSharesNothingWithTheMatch(t *testing.T) {
	// Under the race detector, this fails if a job reads what later ticks write.
	r := newRoom(t, practice(t, ""))
	r.lose(0)
	job, done := r.jobs[0], make(chan func() lockstep.Effects)
	go func() { done <- job() }()
	r.request(0, pick(t, 1, poke))
	r.lose(1)
	assert.Empty(t, (<-done)().Messages, "round one's scenes must not answer round two's prompt")
}

func TestATickWithAGoalAllocatesNothing(t *testing.T) {
	r := newRoom(t, nil)
	r.request(0, carry(t, &matchdv1.CoachProgress{Goal: poke}))
	r.request(1, carry(t, &matchdv1.CoachProgress{Goal: afterGuard}))
	r.begin()
	inputs, buffer := make([]lockstep.Input, 2), make([]byte, 256)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for frame := range 300 {
			inputs[1].Buttons = uint32([]sim.Buttons{sim.ButtonForward, sim.ButtonBack}[frame/20%2])
			tick(r.match, inputs, buffer)
		}
	}))
}

func TestTheSchemaHasTheCoachsValues(t *testing.T) {
	for goal := coach.Poke; goal <= coach.AfterGuard; goal++ {
		assert.Equal(t, "COACH_GOAL_"+strings.ToUpper(goal.String()), matchdv1.CoachGoal(goal).String())
	}
	for lack, name := range map[coach.Lack]string{
		coach.LacksTries: "TRIES", coach.LacksCategory: "CATEGORY", coach.LacksSuccess: "SUCCESS",
		coach.LacksAttack: "ATTACK", coach.LacksEscape: "ESCAPE",
	} {
		assert.Equal(t, "COACH_LACK_"+name, matchdv1.CoachLack(lack).String())
	}
}
