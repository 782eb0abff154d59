package battle_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
)

func encode(t *testing.T, message proto.Message) []byte {
	t.Helper()
	data, err := proto.Marshal(message)
	require.NoError(t, err)
	return data
}

func decode[M any, P interface {
	*M
	proto.Message
}](t *testing.T, data []byte) P {
	t.Helper()
	message := P(new(M))
	require.NoError(t, proto.Unmarshal(data, message))
	return message
}

func useSlot(t *testing.T, slot uint32) []byte {
	return encode(t, &matchdv1.BattleCommand{Kind: &matchdv1.BattleCommand_Slot{Slot: slot}})
}

// slowAgainstFast starts a battle whose first two turns are seat 1's, and whose third is seat 0's.
func slowAgainstFast(t *testing.T) lockstep.Match {
	catalog := battle.DefaultCatalog()
	slow := battle.Side{Name: "slow", HP: 2000, ATK: 100, MS: 10, Skills: [3]*battle.Skill{catalog.Skill("dew_sip"), catalog.Skill("headbutt")}}
	match, err := defaultGame.Start(setupOf(slow, battle.Side{Name: "fast", HP: 1000, ATK: 100, MS: 24}, 1))
	require.NoError(t, err)
	return match
}

func seenBy(match lockstep.Match, audience lockstep.Audience) []byte {
	return match.AppendEvents(match.AppendView(match.AppendIntro(nil, audience), audience), audience)
}

func TestACommandIsHiddenFromOthersUntilItFires(t *testing.T) {
	commanded, left := slowAgainstFast(t), slowAgainstFast(t)
	for _, command := range [][]byte{useSlot(t, 1), nil} {
		commanded.Step([]lockstep.Input{{Command: command}, {}})
		left.Step(noInputs(0))
		assert.Equal(t, seenBy(left, 1), seenBy(commanded, 1))
		assert.Equal(t, seenBy(left, lockstep.Spectators), seenBy(commanded, lockstep.Spectators))
		assert.Equal(t, uint32(1), decode[matchdv1.BattleView](t, commanded.AppendView(nil, 0)).GetCommand().GetSlot())
	}
	commanded.Step(noInputs(0))
	fired := decode[matchdv1.BattleEvents](t, commanded.AppendEvents(nil, 1)).GetEvents()[0]
	assert.Equal(t, matchdv1.BattleEventKind_BATTLE_EVENT_KIND_SKILL, fired.GetKind())
	assert.Equal(t, uint32(1), fired.GetSlot())
	assert.Nil(t, decode[matchdv1.BattleView](t, commanded.AppendView(nil, 0)).GetCommand())
	assert.EqualError(t, commanded.(lockstep.Commanded).CheckCommand(0, useSlot(t, 1)), "Dew Sip is on cooldown (1 left)")
}

func TestAHoldCanBeWithdrawn(t *testing.T) {
	match := slowAgainstFast(t)
	match.Step([]lockstep.Input{{Command: encode(t, &matchdv1.BattleCommand{Kind: &matchdv1.BattleCommand_Hold{Hold: true}})}, {}})
	assert.True(t, decode[matchdv1.BattleView](t, match.AppendView(nil, 0)).GetCommand().GetHold())
	match.Step([]lockstep.Input{{Command: encode(t, &matchdv1.BattleCommand{Kind: &matchdv1.BattleCommand_Withdraw{Withdraw: true}})}, {}})
	assert.Nil(t, decode[matchdv1.BattleView](t, match.AppendView(nil, 0)).GetCommand())
}

func TestABadCommandIsRefusedAndCountsAsNone(t *testing.T) {
	for command, want := range map[string]string{
		"\xff": "not a BattleCommand", "": "names a slot", string(useSlot(t, 1<<32-1)): "names a slot", string(useSlot(t, 3)): "no skill in slot 3",
	} {
		match, left := slowAgainstFast(t), slowAgainstFast(t)
		require.ErrorContains(t, match.(lockstep.Commanded).CheckCommand(0, []byte(command)), want)
		match.Step([]lockstep.Input{{Command: []byte(command)}, {}})
		left.Step(noInputs(0))
		assert.Equal(t, left.AppendState(nil), match.AppendState(nil))
	}
}

func TestNothingShownDependsOnTheSeedBeforeItIsRolled(t *testing.T) {
	side := battle.DefaultCatalog().Roster()[0]
	first, err := defaultGame.Start(setupOf(side, side, 1))
	require.NoError(t, err)
	second, err := defaultGame.Start(setupOf(side, side, 2))
	require.NoError(t, err)
	for _, audience := range []lockstep.Audience{lockstep.Spectators, 0, 1} {
		assert.Equal(t, seenBy(first, audience), seenBy(second, audience))
	}
}

func TestQuittingConcedes(t *testing.T) {
	for _, c := range []struct {
		inputs  []lockstep.Input
		winners []int
	}{
		{[]lockstep.Input{{Quit: lockstep.Surrendered}, {}}, []int{1}},
		{[]lockstep.Input{{}, {Quit: lockstep.Forfeited}}, []int{0}},
		{[]lockstep.Input{{Quit: lockstep.Surrendered}, {Quit: lockstep.Surrendered}}, nil},
	} {
		result := slowAgainstFast(t).Step(c.inputs).Result
		require.NotNil(t, result)
		assert.Equal(t, c.winners, result.Winners)
		assert.Equal(t, matchdv1.BattleEnding_BATTLE_ENDING_CONCEDED, decode[matchdv1.BattleResult](t, result.Detail).GetEnding())
	}
}

func TestEveryTurnIsCommittedAndItsEventsLeadToTheView(t *testing.T) {
	match, hp := slowAgainstFast(t), []int64{2000, 1000}
	for turn := uint32(1); ; turn++ {
		effects := match.Step(noInputs(0))
		require.True(t, effects.Commit)
		for _, e := range decode[matchdv1.BattleEvents](t, match.AppendEvents(nil, lockstep.Spectators)).GetEvents() {
			require.Equal(t, turn, e.GetTurn())
			require.Equal(t, hp[e.GetTarget()], e.GetHpBefore())
			hp[e.GetTarget()] = e.GetHpAfter()
		}
		view := decode[matchdv1.BattleView](t, match.AppendView(nil, lockstep.Spectators))
		for seat, side := range view.GetSides() {
			require.Equal(t, hp[seat], side.GetHp())
		}
		if effects.Result != nil {
			assert.Equal(t, effects.Result.Detail, encode(t, view.GetResult()))
			return
		}
	}
}

func TestRandomCreaturesAndCommandsPassTheDeterminismCheck(t *testing.T) {
	skills := battle.DefaultCatalog().Skills()
	for run := range uint64(30) {
		random := rand.New(rand.NewPCG(run, 0))
		stat := func() int64 { return 1 + random.Int64N(battle.MaxStat>>random.IntN(50)) }
		var sides [2]battle.Side
		for i := range sides {
			sides[i] = battle.Side{Name: "random", HP: stat(), ATK: stat(), MS: stat(), AI: battle.AI(random.IntN(2))}
			for range 6 {
				skill := skills[random.IntN(len(skills))]
				sides[i].Skills[skill.Slot-1] = skill
			}
		}
		_, err := lockstep.Check(defaultGame, setupOf(sides[0], sides[1], run), battle.MaxTurns, func(int) []lockstep.Input {
			return []lockstep.Input{{Command: useSlot(t, random.Uint32N(6))}, {}}
		})
		require.NoError(t, err, "run %d", run)
	}
}
