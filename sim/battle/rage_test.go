package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRageFillsAtHalfOfMaxHP(t *testing.T) {
	s := plainScene(t)
	s.cast(s.a, 2, `{"type": "fixed_dmg_maxhp", "value": 0.49}`)
	assert.Equal(t, int64(98*percent), s.z.rage)
	assert.Empty(t, s.z.statuses)

	assert.Len(t, only(EventRage, s.cast(s.a, 2, `{"type": "fixed_dmg_maxhp", "value": 0.05}`)), 1)
	assert.Zero(t, s.z.rage)

	// 1000 x 1.3 x 2, then x 1.3 with a rising combo, and then the combo alone.
	for _, want := range []int64{2600, 1365, 1430, 1150} {
		assert.Equal(t, []int64{want}, amounts(EventAttack, s.act(s.z, Hold)))
	}
}
