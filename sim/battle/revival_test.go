package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// fell has a knock z down with one attack.
func (s *scene) fell() []Event {
	s.a.ATK = MaxStat
	return s.act(s.a, Hold)
}

func TestReviveOnceWorksOnceABattle(t *testing.T) {
	s := newScene(t, plain(), plain(skill(t, 1, 0, buff("revive_once", 0.6, 999))))
	s.act(s.z, 1)
	assert.Equal(t, []int64{60_000}, amounts(EventRevive, s.fell()))
	assert.Equal(t, ".", s.uses(s.z, 1, 1), "a second cast could do nothing")
	s.fell()
	assert.Equal(t, Verdict{Knockout, 0}, s.Verdict())
}

func TestAutoReviveFiresByItselfAndClearsCooldowns(t *testing.T) {
	s := newScene(t, plain(), plain(skill(t, 1, 999, buff("auto_revive", 0.5, 999)+","+healTenth)))
	s.z.cooldowns = [Slots]int64{0, 7, 9}
	assert.Equal(t, []EventKind{EventAttack, EventSkill, EventRevive, EventHeal}, kinds(s.fell()))
	assert.Equal(t, int64(60_000), s.z.HP)
	assert.Zero(t, s.z.cooldowns)
	s.fell()
	assert.True(t, s.Over())
}

func TestADeathLoopRestoresTheStartOfThatTurnOnce(t *testing.T) {
	curse := skill(t, 2, 9, debuff("ms_reduce", 0.5, 5)+`, {"type": "drain_maxhp", "value": 0.9}`)
	s := newScene(t, plain(curse), plain(skill(t, 3, 0, buff("death_loop", 1, 5))))
	s.act(s.z, 3)
	s.z.HP, s.a.ATK = 12_345, MaxStat
	s.act(s.a, 2)
	assert.Equal(t, Stats{12_345, 100_000, 1000, 100}, s.z.Stats)
	assert.Empty(t, s.z.statuses)
	s.act(s.z, 3)
	s.fell()
	assert.True(t, s.Over())
}

func TestEveryRevivalIsUsedInOrder(t *testing.T) {
	s := newScene(t, plain(), plain(
		skill(t, 1, 9, buff("auto_revive", 1, 999)), skill(t, 3, 9, buff("revive_once", 1, 999)+","+buff("death_loop", 1, 999))))
	s.act(s.z, 3)
	for _, want := range []StatusKind{DeathLoop, ReviveOnce, AutoRevive} {
		assert.Equal(t, want, only(EventRevive, s.fell())[0].Status)
	}
	s.fell()
	assert.True(t, s.Over())
}
