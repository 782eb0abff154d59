package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func module(t *testing.T, cooldown int64, effects string) *Module {
	t.Helper()
	return &Module{ID: "m", Name: "M", Cooldown: cooldown, Effects: skill(t, 1, 0, effects).Effects}
}

const halfHit = `{"type": "damage", "value": 0.5}`

func TestWeaponsStrikeBetweenTheSkillAndTheAttack(t *testing.T) {
	armed := plain(skill(t, 2, 0, halfHit))
	armed.Weapons = [MaxWeapons]*Module{module(t, 1, halfHit), 4: module(t, 1, halfHit)}
	s := newScene(t, armed, plain())
	var order [][2]int
	for _, e := range s.act(s.a, 2) {
		order = append(order, [2]int{int(e.Kind), e.Slot})
	}
	skill, weapon, hit := int(EventSkill), int(EventWeapon), int(EventHit)
	assert.Equal(t, [][2]int{{skill, 2}, {hit, 2}, {weapon, 4}, {hit, 4}, {weapon, 8}, {hit, 8}, {int(EventAttack), 0}}, order)
}

func TestAWeaponKeepsItsOwnCooldown(t *testing.T) {
	armed := plain(skill(t, 3, 0, `{"type": "cooldown_reduce", "turns": 5}`))
	armed.Weapons[0] = module(t, 3, halfHit)
	s := newScene(t, armed, plain())
	var struck []int
	for turn := 1; turn <= 8; turn++ {
		if only(EventWeapon, s.act(s.a, 3)) != nil {
			struck = append(struck, turn)
		}
	}
	assert.Equal(t, []int{1, 4, 7}, struck)
}

func TestAStunHoldsWeaponsBackAndAKnockoutStopsTheRest(t *testing.T) {
	armed := plain()
	armed.Weapons = [MaxWeapons]*Module{module(t, 1, `{"type": "fixed_dmg_maxhp", "value": 1}`), module(t, 1, halfHit)}
	s := newScene(t, armed, plain())
	s.cast(s.z, 3, `{"type": "stun", "duration": 1}`)
	assert.Empty(t, only(EventWeapon, s.act(s.a, Hold)))
	assert.Len(t, only(EventWeapon, s.act(s.a, Hold)), 1)
	assert.Equal(t, Verdict{Knockout, 0}, s.Verdict())
}

func TestPassivesApplyOnceBeforeTheGaugesFill(t *testing.T) {
	slow := plain()
	slow.MS = 90
	slow.Passives = [MaxPassives]*Module{
		module(t, 0, buff("ms_boost", 0.5, Lasting)), module(t, 0, `{"type": "atk_perma_increase", "value": 0.1}`),
	}
	s := newScene(t, plain(), slow)
	events := s.Step()
	require.Len(t, only(EventPassive, events), 2)
	assert.Equal(t, FirstPassiveSlot, events[0].Slot)
	assert.Equal(t, 1, only(EventAttack, events)[0].Side)
	s.Finish()
	assert.Equal(t, [2]int64{1100, 135}, [2]int64{s.View(1).ATK, s.View(1).CurrentMS})
}

func TestAFaultyModuleIsRefused(t *testing.T) {
	armed := plain()
	armed.Passives[0] = module(t, 0, buff("auto_revive", 0.5, Lasting))
	_, err := New([2]Side{armed, plain()}, Seed{})
	assert.ErrorContains(t, err, `side 0: module "m": effects[0].buff_type: auto_revive needs a skill`)
}
