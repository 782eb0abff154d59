package battle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
)

func armedSetup() lockstep.Setup {
	armed := battle.Side{Name: "a", HP: 1000, ATK: 20, MS: 30}
	armed.Weapons[1] = &battle.Module{
		ID: "axe", Name: "Axe", Level: 2, Cooldown: 3, Effects: []battle.Effect{{Type: "damage", Value: 2 * battle.One}},
	}
	armed.Passives[0] = &battle.Module{ID: "moss", Name: "Moss", Level: 1, Effects: []battle.Effect{
		{Type: "buff", Status: battle.Regen, Value: 100, Duration: battle.Lasting},
	}}
	return setupOf(armed, battle.Side{Name: "b", HP: 1500, ATK: 130, MS: 10}, 1)
}

func TestGoldenBattleWithModules(t *testing.T) {
	got, err := lockstep.Check(defaultGame, armedSetup(), battle.MaxTurns, noInputs)
	require.NoError(t, err)
	assert.Equal(t, uint32(0x0d1fe642), got, "%#x", got)
}

func TestAClientCanNameAndDrawAWeaponsStrike(t *testing.T) {
	match, err := defaultGame.Start(armedSetup())
	require.NoError(t, err)
	match.Step(noInputs(0))
	weapon := decode[matchdv1.BattleIntro](t, match.AppendIntro(nil, lockstep.Spectators)).GetSides()[0].GetWeapons()[0]
	assert.Equal(t, "Axe", weapon.GetName())

	var kinds []matchdv1.BattleEventKind
	for _, e := range decode[matchdv1.BattleEvents](t, match.AppendEvents(nil, lockstep.Spectators)).GetEvents() {
		if e.GetSlot() == weapon.GetSlot() {
			kinds = append(kinds, e.GetKind())
		}
	}
	assert.Equal(t, []matchdv1.BattleEventKind{
		matchdv1.BattleEventKind_BATTLE_EVENT_KIND_WEAPON, matchdv1.BattleEventKind_BATTLE_EVENT_KIND_HIT,
	}, kinds)
	state := decode[matchdv1.BattleView](t, match.AppendView(nil, lockstep.Spectators)).GetSides()[0].GetWeapons()[0]
	assert.Equal(t, [2]int64{5, 2}, [2]int64{int64(state.GetSlot()), state.GetCooldown()})
}

func TestASetupHasNoSlotForASixthWeapon(t *testing.T) {
	for _, slot := range []uint32{0, 3, 5, 9} {
		setup := armedSetup()
		side := decode[matchdv1.BattleSide](t, setup.Seats[0])
		side.Weapons = append(side.Weapons, &matchdv1.BattleModule{Id: "extra", Slot: slot})
		var err error
		setup.Seats[0], err = proto.Marshal(side)
		require.NoError(t, err)
		_, err = defaultGame.Start(setup)
		assert.ErrorContains(t, err, "is taken or does not exist")
	}
}
