package duel_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	sim "github.com/matchd/matchd/sim/duel"
)

const (
	poke       = matchdv1.CoachGoal_COACH_GOAL_POKE
	stepBack   = matchdv1.CoachGoal_COACH_GOAL_STEP_BACK
	afterGuard = matchdv1.CoachGoal_COACH_GOAL_AFTER_GUARD
)

// A room carries out a match's effects, and runs its jobs only when told to.
type room struct {
	t       *testing.T
	options []byte
	match   lockstep.Match
	private lockstep.Private
	jobs    []lockstep.Job
	inboxes [2][]*matchdv1.CoachMessage
	// views is by round and frame.
	views map[[2]int][]byte
}

func newRoom(t *testing.T, options []byte) *room {
	t.Helper()
	match := start(t, options)
	return &room{t: t, options: options, match: match, private: match.(lockstep.Private), views: map[[2]int][]byte{}}
}

func (r *room) set() sim.Set { return duel.SetOf(r.match) }

func (r *room) apply(effects lockstep.Effects) lockstep.Effects {
	r.jobs = append(r.jobs, effects.Jobs...)
	for _, message := range effects.Messages {
		r.inboxes[message.Seat] = append(r.inboxes[message.Seat], decode[matchdv1.CoachMessage](r.t, message.Payload))
	}
	return effects
}

func (r *room) finishJobs() {
	for _, job := range r.jobs {
		effects := r.apply(job()())
		require.False(r.t, effects.Commit)
	}
	r.jobs = nil
}

func (r *room) request(seat int, payload []byte) {
	r.t.Helper()
	effects, err := r.private.Receive(seat, payload)
	require.NoError(r.t, err)
	require.False(r.t, r.apply(effects).Commit)
}

// failOver moves to a new match by way of a checkpoint, and loses the running jobs.
func (r *room) failOver() {
	next := start(r.t, r.options)
	require.NoError(r.t, next.Restore(r.match.AppendState(nil)))
	for seat := range 2 {
		require.NoError(r.t, next.(lockstep.Private).RestorePrivate(seat, r.private.AppendPrivate(nil, seat)))
	}
	r.match, r.private, r.jobs = next, next.(lockstep.Private), nil
}

func (r *room) take(seat int) (messages []*matchdv1.CoachMessage) {
	messages, r.inboxes[seat] = r.inboxes[seat], nil
	return messages
}

func (r *room) only(seat int) *matchdv1.CoachMessage {
	r.t.Helper()
	require.Len(r.t, r.inboxes[seat], 1)
	return r.take(seat)[0]
}

func (r *room) last(seat int) *matchdv1.CoachMessage {
	r.t.Helper()
	messages := r.take(seat)
	require.NotEmpty(r.t, messages)
	return messages[len(messages)-1]
}

func (r *room) hold(ticks int, left, right sim.Buttons) {
	for range ticks {
		r.apply(r.match.Step([]lockstep.Input{{Buttons: uint32(left)}, {Buttons: uint32(right)}}))
		if set := r.set(); set.Phase == sim.Fighting {
			r.views[[2]int{set.RoundNumber(), set.Round.Frame - 1}] = r.match.AppendView(nil, 0)
		}
	}
}

func (r *room) quit(seat int, ending sim.Ending) {
	inputs := make([]lockstep.Input, 2)
	inputs[seat].Quit = map[sim.Ending]lockstep.Quit{sim.Surrender: lockstep.Surrendered, sim.Forfeit: lockstep.Forfeited}[ending]
	r.apply(r.match.Step(inputs))
}

func (r *room) begin() {
	for r.set().Phase != sim.Fighting {
		r.hold(1, 0, 0)
	}
}

// lose has a seat stand still and be kicked until it is knocked out.
func (r *room) lose(seat int) {
	r.begin()
	for set := r.set(); set.Phase == sim.Fighting; set = r.set() {
		var buttons [2]sim.Buttons
		if buttons[1-seat] = sim.ButtonForward; set.Round.Frame%40 == 0 {
			buttons[1-seat] = sim.ButtonKick
		}
		r.hold(1, buttons[0], buttons[1])
	}
}

// poke has seat 0 walk up and stop an attack with a jab.
func (r *room) poke(attack sim.Buttons) {
	r.begin()
	for set := r.set(); set.Round.Distance() > 720; set = r.set() {
		r.hold(1, sim.ButtonForward, 0)
	}
	r.hold(1, sim.ButtonJab, attack)
	r.hold(30, 0, 0)
}

func pick(t *testing.T, round uint32, goal matchdv1.CoachGoal) []byte {
	t.Helper()
	return encode(t, &matchdv1.CoachRequest{Kind: &matchdv1.CoachRequest_Pick{Pick: &matchdv1.CoachPick{Round: round, Goal: goal}}})
}

func skip(t *testing.T, round uint32) []byte {
	t.Helper()
	return encode(t, &matchdv1.CoachRequest{Kind: &matchdv1.CoachRequest_Skip{Skip: &matchdv1.CoachSkip{Round: round}}})
}

func carry(t *testing.T, progress *matchdv1.CoachProgress) []byte {
	t.Helper()
	return encode(t, &matchdv1.CoachRequest{Kind: &matchdv1.CoachRequest_Carry{Carry: progress}})
}

func counts(messages []*matchdv1.CoachMessage) (counts []uint32) {
	for _, message := range messages {
		counts = append(counts, message.GetProgress().GetCount())
	}
	return counts
}
