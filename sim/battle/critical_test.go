package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCritBoostsAddToTheChance(t *testing.T) {
	s := plainScene(t)
	s.cast(s.a, 1, buff("crit_boost", 0.25, 5))
	assert.Equal(t, int64(1000), s.hit(s.a), "30% misses the loaded dice")
	s.cast(s.a, 3, buff("crit_boost", 0.2, 5))
	assert.Equal(t, int64(1575), s.hit(s.a), "50% meets them: 1000 x 1.05 x 1.5")
}

func TestCriticalMultipliersMultiply(t *testing.T) {
	s := plainScene(t)
	s.cast(s.a, 1, buff("guaranteed_crit", 0.8, 5))
	assert.Equal(t, int64(2700), s.hit(s.a))

	s.a.combo = 0
	s.cast(s.a, 3, buff("guaranteed_crit", 0.5, 5))
	hit := s.cast(s.a, 2, `{"type": "crit_chance", "value": 0, "crit_dmg": 2}`)[0]
	assert.True(t, hit.Crit)
	assert.Equal(t, int64(5400), hit.Amount, "1000 x 2 x 1.8 x 1.5")
}
