// Package dice is the sims' source of chance. It uses only a PCG's raw sequence, which Go has frozen
// and which ignores the word size.
package dice

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// certain is a chance of 100%, in basis points.
const certain = 10_000

// Dice roll the same numbers from the same seed. A copy rolls on by itself.
type Dice struct{ rand.PCG }

// New returns dice before their first roll.
func New(seed [16]byte) (d Dice) {
	d.Seed(binary.BigEndian.Uint64(seed[:8]), binary.BigEndian.Uint64(seed[8:]))
	return d
}

// Between rolls from low to high, both included.
func (d *Dice) Between(low, high int64) int64 {
	roll, _ := bits.Mul64(d.Uint64(), uint64(high-low+1))
	return low + int64(roll)
}

// Chance is true with a probability in basis points.
func (d *Dice) Chance(fraction int64) bool { return d.Between(0, certain-1) < fraction }

// Index rolls an index into a list of n things.
func (d *Dice) Index(n int) int { return int(d.Between(0, int64(n-1))) }

// Weighted rolls an index in proportion to its weight. It returns -1 when all the weights are 0.
func (d *Dice) Weighted(weights []int64) int {
	var sum int64
	for _, weight := range weights {
		sum += weight
	}
	roll := d.Between(1, max(sum, 1))
	for i, weight := range weights {
		if roll -= weight; roll <= 0 {
			return i
		}
	}
	return -1
}
