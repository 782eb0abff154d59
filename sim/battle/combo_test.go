package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComboAddsFivePercentAHitUpToFifty(t *testing.T) {
	s := plainScene(t)
	for _, want := range []int64{1000, 1050, 1100, 1150, 1200, 1250, 1300, 1350, 1400, 1450, 1500, 1500} {
		assert.Equal(t, want, s.hit(s.a))
	}
}

func TestTakingAHitResetsTheCombo(t *testing.T) {
	s := plainScene(t)
	s.hit(s.a)
	s.hit(s.a)
	assert.Equal(t, int64(1000), s.hit(s.z))
	assert.Equal(t, int64(1000), s.hit(s.a))
}
