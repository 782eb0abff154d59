package battle

import (
	"cmp"
	"math"
	"math/bits"
)

// One is 100% in basis points, the unit of every fraction.
const One = 10_000

const percent = One / 100

// MaxStat is where HP, ATK, MS and damage saturate. It is exact as a JavaScript number.
const MaxStat int64 = 1_000_000_000_000_000

// scale returns x times a fraction, floored. It saturates far above MaxStat, so that a later factor
// below one still gives the exact product.
func scale(x, fraction int64) int64 {
	hi, lo := bits.Mul64(uint64(x), uint64(fraction))
	switch {
	case hi == 0:
		return int64(lo / One)
	case hi >= One/2:
		return math.MaxInt64
	}
	quotient, _ := bits.Div64(hi, lo, One)
	return int64(quotient)
}

// portion returns x times part over whole, floored, for a part no larger than the whole.
func portion(x, part, whole int64) int64 {
	hi, lo := bits.Mul64(uint64(x), uint64(part))
	quotient, _ := bits.Div64(hi, lo, uint64(whole))
	return int64(quotient)
}

// compareRatios compares a/b with c/d exactly.
func compareRatios(a, b, c, d int64) int {
	leftHi, leftLo := bits.Mul64(uint64(a), uint64(d))
	rightHi, rightLo := bits.Mul64(uint64(c), uint64(b))
	return cmp.Or(cmp.Compare(leftHi, rightHi), cmp.Compare(leftLo, rightLo))
}

// saturate holds x within the range of a stat.
func saturate(x int64) int64 { return min(max(x, 1), MaxStat) }
