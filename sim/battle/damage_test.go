package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHitRollsFrom80To120PercentAndIsCritical1In20(t *testing.T) {
	const hits = 20_000
	s := plainScene(t)
	lowest, highest, crits := MaxStat, int64(0), 0
	for range hits {
		damage, crit := s.begin(s.a, 0).rollDamage(atkHit(One))
		if crit {
			crits++
			require.True(t, damage >= 1200 && damage <= 1800, damage)
		} else {
			lowest, highest = min(lowest, damage), max(highest, damage)
		}
	}
	assert.Equal(t, int64(800), lowest)
	assert.InDelta(t, 1200, highest, 1)
	assert.InDelta(t, hits/20, crits, 100)
}

func TestEachFactorIsFlooredInTurn(t *testing.T) {
	s := plainScene(t)
	s.a.ATK, s.a.combo = 77, 3
	s.cast(s.a, 1, buff("atk_boost", 0.33, 5))
	s.cast(s.z, 1, buff("def_boost", 0.27, 5))
	s.place(s.a, Status{Kind: Rage, Value: One, Turns: Lasting})
	// 77 x 1.33 = 102, x 0.73 = 74, x 1.15 = 85, x 1.5 = 127, x 2 = 254. With one floor it would be 257.
	assert.Equal(t, []int64{254}, amounts(EventHit, s.cast(s.a, 2, `{"type": "crit_chance", "value": 1}`)))
}

func TestAHitIsAtLeastOneAndSaturates(t *testing.T) {
	s := plainScene(t)
	s.a.ATK = 1
	s.cast(s.z, 1, buff("def_boost", 0.9, 5))
	assert.Equal(t, int64(1), s.hit(s.a))

	s.a.ATK, s.a.combo, s.z.HP, s.z.MaxHP = MaxStat, 0, MaxStat, MaxStat
	assert.Equal(t, MaxStat/5, s.cast(s.a, 2, `{"type": "damage", "value": 2}`)[0].Amount, "only the result saturates")
	assert.Equal(t, MaxStat, s.cast(s.a, 2, `{"type": "damage", "value": 100}`)[0].Amount)
}

func TestFixedDamageSkipsMultipliersAndDefence(t *testing.T) {
	s := plainScene(t)
	s.cast(s.a, 1, buff("atk_boost", 0.5, 5)+","+buff("dmg_boost_once", 1, 5))
	s.cast(s.z, 1, buff("def_boost", 0.5, 5))
	assert.Equal(t, []int64{10_000}, amounts(EventFixedHit, s.cast(s.a, 2, `{"type": "fixed_dmg_maxhp", "value": 0.1}`)))
	assert.True(t, s.a.has(DamageBoostOnce))
}

func TestGuardsAnswerBothKindsOfHit(t *testing.T) {
	for _, attack := range []string{`{"type": "damage", "value": 1}`, `{"type": "ultra_fixed"}`} {
		for guard, wantHP := range map[string]int64{
			`{"type": "dodge_count", "count": 1}`: 500, buff("invincible", 1, 1): 500, buff("immortal", 1, 1): 1,
		} {
			s := plainScene(t)
			s.z.HP = 500
			s.cast(s.z, 3, guard)
			s.cast(s.a, 2, attack)
			assert.Equal(t, wantHP, s.z.HP, "%s against %s", attack, guard)
		}
	}
}

func TestIndirectDamageTriggersNothingFurther(t *testing.T) {
	s := plainScene(t)
	answers := buff("reflect", 0.5, 5) + "," + buff("counter", 0.3, 5) + "," + buff("lifesteal", 1, 5)
	s.cast(s.a, 3, answers+`,{"type": "dodge_count", "count": 1}`)
	s.cast(s.z, 3, answers)
	s.hit(s.a)
	assert.Equal(t, []int64{500, 300}, amounts(EventDamage, s.events))
	assert.Equal(t, [2]int64{99_200, 99_000}, [2]int64{s.a.HP, s.z.HP})
	assert.Equal(t, int64(1), s.a.combo)
	assert.True(t, s.a.has(Dodge))
}
