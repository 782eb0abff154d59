package battle

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProductsAreExactBeyond64Bits(t *testing.T) {
	assert.Equal(t, int64(333), scale(1000, 3339))
	assert.Equal(t, int64(99_999_999_999_999_900), scale(MaxStat-1, 100*One))
	assert.Equal(t, int64(math.MaxInt64), scale(math.MaxInt64, 2*One))
	assert.Equal(t, int64(9999), portion(One, MaxStat-1, MaxStat))
	assert.Equal(t, 1, compareRatios(MaxStat-1, MaxStat, MaxStat-2, MaxStat-1))
}
