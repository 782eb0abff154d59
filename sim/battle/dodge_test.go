package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const flurry = `{"type": "multi_hit", "hits": 3, "dmg_per": 1}, {"type": "ultra_fixed"}`

func TestADodgeAvoidsAllOfAnAttacksHitsButNotItsDebuffs(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 3, `{"type": "dodge_count", "count": 2}`)
	s.cast(s.a, 2, flurry+","+debuff("ms_reduce", 0.3, 3))
	assert.Equal(t, int64(100_000), s.z.HP)
	assert.Equal(t, int64(70), s.z.currentMS())
	assert.True(t, s.act(s.a, Hold)[0].Dodged)
	assert.False(t, s.act(s.a, Hold)[0].Dodged)
}

func TestUnspentDodgesKeep(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 3, `{"type": "next_turn_dodge", "value": 1}`)
	s.uses(s.z, Hold, 10)
	s.cast(s.a, 3, debuff("atk_reduce", 0.1, 1)) // No hit, so no attack.
	assert.True(t, only(EventAttack, s.act(s.a, Hold))[0].Dodged)
}

// The loaded dice dodge at a chance over 50%.
func TestOnlyTheStrongestDodgeIsTriedAndSpent(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 1, `{"type": "next_turn_dodge", "value": 0.3}`)
	s.cast(s.z, 2, buff("dodge_chance", 0.45, 5))
	s.cast(s.z, 3, `{"type": "next_turn_dodge", "value": 0.55}`)
	assert.True(t, s.act(s.a, Hold)[0].Dodged)
	assert.False(t, s.act(s.a, Hold)[0].Dodged, "45% and 30% do not add")
	assert.Equal(t, int64(30*percent), s.z.total(Dodge))

	s.cast(s.z, 2, buff("dodge_chance", 0.55, 5))
	assert.True(t, s.act(s.a, Hold)[0].Dodged)
}

func TestAFailedDodgeIsSpent(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 3, `{"type": "next_turn_dodge", "value": 0.4}`)
	assert.False(t, only(EventAttack, s.act(s.a, Hold))[0].Dodged)
	assert.Empty(t, s.z.statuses)
}

func TestACounterAnswersOnceAnAttackThatItSurvives(t *testing.T) {
	s := plainScene(t)
	s.cast(s.z, 3, buff("counter", 0.5, 5))
	assert.Equal(t, []int64{500}, amounts(EventDamage, s.cast(s.a, 2, flurry)))
	assert.Empty(t, only(EventDamage, s.cast(s.a, 2, flurry)))
	assert.Zero(t, s.z.HP)
}
