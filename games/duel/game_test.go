package duel_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	sim "github.com/matchd/matchd/sim/duel"
)

func setup(t testing.TB, options []byte) lockstep.Setup {
	t.Helper()
	ash, err := duel.New().Choose("")
	require.NoError(t, err)
	birch, err := duel.New().Choose("Birch")
	require.NoError(t, err)
	return lockstep.Setup{Seats: [][]byte{ash, birch}, Options: options}
}

func start(t testing.TB, options []byte) lockstep.Match {
	t.Helper()
	match, err := duel.New().Start(setup(t, options))
	require.NoError(t, err)
	return match
}

func practice(t testing.TB, drill string) []byte {
	t.Helper()
	options, err := duel.PracticeOptions(drill)
	require.NoError(t, err)
	return options
}

// mash returns the inputs of two players who change buttons at random, and mostly advance.
func mash(seed uint64) func(tick int) []lockstep.Input {
	random := rand.New(rand.NewPCG(seed, 0))
	choices := []uint32{0, 1, 1, 1, 1, 2, 4, 4, 8, 16, 32, 64, 1 | 8, 4 | 16}
	inputs := make([]lockstep.Input, 2)
	return func(int) []lockstep.Input {
		for seat := range inputs {
			if random.IntN(8) == 0 {
				inputs[seat].Buttons = choices[random.IntN(len(choices))]
			}
		}
		return inputs
	}
}

func decode[M any, P interface {
	*M
	proto.Message
}](t testing.TB, data []byte) P {
	t.Helper()
	message := P(new(M))
	require.NoError(t, proto.Unmarshal(data, message))
	return message
}

func TestGoldenSets(t *testing.T) {
	for seed, want := range map[uint64]uint32{1: 0xef57f466, 2: 0xdcb8cb04} {
		got, err := lockstep.Check(duel.New(), setup(t, nil), 20_000, mash(seed))
		require.NoError(t, err)
		assert.Equal(t, want, got, "seed %d: if the rules changed on purpose, raise their version", seed)
	}
}

func TestGoldenContentHash(t *testing.T) {
	assert.Equal(t, "113be477", duel.New().Rules().ContentHash)
}

func TestBadSetUpsAreRefused(t *testing.T) {
	game := duel.New()
	_, err := game.Choose("cedar")
	require.EqualError(t, err, `unknown fighter "cedar" (the fighters are ash, birch)`)
	_, err = duel.PracticeOptions("juggle")
	require.ErrorContains(t, err, `unknown drill "juggle"`)

	ash := setup(t, nil).Seats[0]
	instant := decode[matchdv1.DuelFighter](t, ash)
	instant.Moves[1].Startup = 0
	for want, bad := range map[string]lockstep.Setup{
		"takes 2 fighters, not 1":      {Seats: [][]byte{ash}},
		"must have four moves":         {Seats: [][]byte{ash, nil}},
		"ash's kick has a frame count": {Seats: [][]byte{ash, encode(t, instant)}},
		"for practice only":            setup(t, encode(t, &matchdv1.DuelOptions{Drill: "whiffed-jab"})),
		"options":                      setup(t, []byte{0xff}),
	} {
		_, err := game.Start(bad)
		assert.ErrorContains(t, err, want)
	}
}

func encode(t testing.TB, message proto.Message) []byte {
	t.Helper()
	data, err := proto.Marshal(message)
	require.NoError(t, err)
	return data
}

func TestAMirrorPlaysFromTheIntroAlone(t *testing.T) {
	// This fighter is in no roster.
	custom := setup(t, practice(t, "whiffed-kick"))
	cedar := decode[matchdv1.DuelFighter](t, custom.Seats[0])
	cedar.Moves[0].Reach = 2000
	custom.Seats[0] = encode(t, cedar)
	match, err := duel.New().Start(custom)
	require.NoError(t, err)
	mirror, err := duel.New().(lockstep.Predictable).Mirror(match.AppendIntro(nil, 0))
	require.NoError(t, err)
	require.Equal(t, sim.Distance(1550), duel.SetOf(mirror).Format.StartDistance)

	for inputs := mash(3); duel.SetOf(match).Phase != sim.Over; {
		in := inputs(0)
		match.Step(in)
		assert.Empty(t, mirror.Step(in).Jobs)
		set := duel.SetOf(mirror)
		require.Equal(t, lockstep.Checksum(match.AppendState(nil)), set.Checksum())
	}
}

func TestPayloadsTellTheWholeSet(t *testing.T) {
	match, inputs := start(t, nil), mash(4)
	var (
		ticks, viewBytes, commits int
		joined                    []byte
		result                    *lockstep.Result
	)
	for ; result == nil; ticks++ {
		effects := match.Step(inputs(0))
		if result = effects.Result; effects.Commit {
			commits++
		}
		data, set := match.AppendView(nil, lockstep.Spectators), duel.SetOf(match)
		viewBytes += len(data)
		joined = match.AppendEvents(joined, lockstep.Spectators)
		require.Equal(t, encode(t, viewOf(&set)), data)
	}
	t.Logf("a view averages %.1f bytes", float64(viewBytes)/float64(ticks))
	assert.Less(t, viewBytes, 40*ticks)

	detail := decode[matchdv1.DuelResult](t, result.Detail)
	assert.Len(t, detail.GetRounds(), commits)
	assert.Equal(t, []string{"ash", "birch"}, detail.GetFighters())
	assert.Equal(t, []int{int(detail.GetRounds()[commits-1].GetWinner())}, result.Winners)

	// A client that only adds up the events arrives at each round's result.
	var dealt [2]uint32
	ends := 0
	for _, event := range decode[matchdv1.DuelEvents](t, joined).GetEvents() {
		require.EqualValues(t, ends+1, event.GetRound())
		dealt[event.GetStrike().GetSide()] += event.GetStrike().GetDamage()
		if end := event.GetRoundEnd(); end != nil {
			assert.True(t, proto.Equal(detail.GetRounds()[ends], end))
			assert.GreaterOrEqual(t, dealt[end.GetWinner()], uint32(sim.FullHealth))
			dealt, ends = [2]uint32{}, ends+1
		}
	}
	assert.Equal(t, commits, ends)
}

func viewOf(set *sim.Set) *matchdv1.DuelView {
	view := &matchdv1.DuelView{Phase: matchdv1.DuelPhase(set.Phase), Round: uint32(set.RoundNumber()), FramesLeft: uint32(set.WaitFrames)}
	if set.Phase == sim.Fighting {
		view.FramesLeft = uint32(3600 - set.Round.Frame)
	}
	for i, side := range set.Round.Sides {
		message := &matchdv1.DuelSide{
			Position: uint32(side.Position), Health: uint32(side.Health), Action: matchdv1.DuelAction(side.Action),
			Attack: matchdv1.DuelAttack(side.Attack), AttackFrame: uint32(side.Frame), Wins: uint32(set.Wins(i)),
		}
		if side.Action == sim.HitStun || side.Action == sim.GuardStun {
			message.StunFrames = uint32(side.BusyFrames)
		}
		view.Sides = append(view.Sides, message)
	}
	return view
}

// hold steps a match with the same buttons for some ticks.
func hold(match lockstep.Match, ticks int, left, right sim.Buttons) {
	for range ticks {
		match.Step([]lockstep.Input{{Buttons: uint32(left)}, {Buttons: uint32(right)}})
	}
}

func TestOnlyPracticeGetsTheLeadInFrames(t *testing.T) {
	for _, options := range [][]byte{nil, practice(t, "")} {
		match := start(t, options)
		hold(match, sim.ReadyFrames+12, sim.ButtonForward, sim.ButtonForward)
		hold(match, 10, sim.ButtonGuard, sim.ButtonKick)
		want := &matchdv1.DuelStrike{
			Side: 1, Attack: matchdv1.DuelAttack_DUEL_ATTACK_KICK, Outcome: matchdv1.DuelOutcome_DUEL_OUTCOME_GUARDED,
			Distance: 600, Band: matchdv1.DuelBand_DUEL_BAND_MID, Damage: 20,
			Window: matchdv1.DuelWindow_DUEL_WINDOW_SHORT, Punishes: uint32(matchdv1.DuelButton_DUEL_BUTTON_JAB),
		}
		if options != nil {
			want.Lead = new(int32(5))
		}
		assert.Equal(t, encode(t, &matchdv1.DuelEvents{Events: []*matchdv1.DuelEvent{
			{Round: 1, Frame: 21, Kind: &matchdv1.DuelEvent_Strike{Strike: want}},
		}}), match.AppendEvents(nil, 0))
	}
}

func TestAViewHidesHeldAndBufferedButtons(t *testing.T) {
	quiet, eager := start(t, nil), start(t, nil)
	for match, buttons := range map[lockstep.Match]sim.Buttons{quiet: 0, eager: sim.ButtonJab | sim.ButtonBack} {
		hold(match, sim.ReadyFrames, 0, 0)
		hold(match, 28, sim.ButtonKick, 0)
		hold(match, 1, buttons, 0)
	}
	assert.NotEqual(t, quiet.AppendState(nil), eager.AppendState(nil))
	assert.Equal(t, quiet.AppendView(nil, lockstep.Spectators), eager.AppendView(nil, lockstep.Spectators))
}

func TestAQuitEndsTheMatch(t *testing.T) {
	match := start(t, nil)
	hold(match, sim.ReadyFrames+5, 0, 0)
	effects := match.Step([]lockstep.Input{{Quit: lockstep.Forfeited}, {}})
	assert.True(t, effects.Commit)
	assert.Equal(t, []int{1}, effects.Result.Winners)
	assert.Equal(t, matchdv1.DuelEnding_DUEL_ENDING_FORFEIT, decode[matchdv1.DuelResult](t, effects.Result.Detail).GetEnding())

	both := start(t, nil).Step([]lockstep.Input{{Quit: lockstep.Forfeited}, {Quit: lockstep.Surrendered}})
	assert.Empty(t, both.Result.Winners)
	assert.Empty(t, decode[matchdv1.DuelResult](t, both.Result.Detail).GetRounds())
}

func TestTheSchemaHasTheSimsValues(t *testing.T) {
	same := func(names map[int32]string, prefix string, value uint8, word string) {
		assert.Equal(t, prefix+strings.ToUpper(strings.ReplaceAll(word, "-", "_")), names[int32(value)])
	}
	for n := uint8(1); n <= 4; n++ {
		same(matchdv1.DuelAttack_name, "DUEL_ATTACK_", n, sim.Attack(n).String())
		same(matchdv1.DuelCategory_name, "DUEL_CATEGORY_", n, sim.Category(n).String())
		same(matchdv1.DuelBand_name, "DUEL_BAND_", n, sim.Band(n).String())
		same(matchdv1.DuelWindow_name, "DUEL_WINDOW_", n, sim.Window(n).String())
		same(matchdv1.DuelEnding_name, "DUEL_ENDING_", n, sim.Ending(n).String())
	}
	for outcome := sim.Whiff; outcome <= sim.Punish; outcome++ {
		same(matchdv1.DuelOutcome_name, "DUEL_OUTCOME_", uint8(outcome), outcome.String())
	}
	for bit, name := range sim.ButtonNames() {
		same(matchdv1.DuelButton_name, "DUEL_BUTTON_", 1<<bit, name)
	}
	for phase, name := range map[sim.Phase]string{sim.Ready: "ready", sim.Fighting: "fighting", sim.Break: "break", sim.Over: "over"} {
		same(matchdv1.DuelPhase_name, "DUEL_PHASE_", uint8(phase), name)
	}
	for action, name := range map[sim.Action]string{
		sim.Idle: "idle", sim.WalkingForward: "walking-forward", sim.WalkingBack: "walking-back",
		sim.Guarding: "guarding", sim.Attacking: "attacking", sim.HitStun: "hit-stun", sim.GuardStun: "guard-stun",
	} {
		same(matchdv1.DuelAction_name, "DUEL_ACTION_", uint8(action), name)
	}
}

// tick does what a room does with a match on each tick.
func tick(match lockstep.Match, inputs []lockstep.Input, buffer []byte) lockstep.Effects {
	effects := match.Step(inputs)
	match.AppendState(match.AppendEvents(match.AppendView(buffer[:0], 0), 0))
	return effects
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	match, inputs, buffer := start(t, nil), mash(5), make([]byte, 256)
	hold(match, sim.ReadyFrames, 0, 0)
	// One run of many ticks, since AllocsPerRun rounds its average down.
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 200 {
			tick(match, inputs(0), buffer)
		}
	}))
	set := duel.SetOf(match)
	require.Equal(t, 400, set.Round.Frame)
	require.Less(t, set.Round.Sides[0].Health, sim.FullHealth, "the ticks must include contacts")
}

// BenchmarkTick plays whole sets, so it includes their starts and their rounds' ends.
func BenchmarkTick(b *testing.B) {
	match, inputs, buffer := start(b, nil), mash(6), make([]byte, 256)
	b.ReportAllocs()
	for b.Loop() {
		if tick(match, inputs(0), buffer).Result != nil {
			match = start(b, nil)
		}
	}
}
