package battle

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// A Seed is a battle's only source of chance.
type Seed [16]byte

// NumberedSeed returns the seed of one run in a numbered series, for tools that must repeat
// themselves. Neighbouring numbers give unrelated battles.
func NumberedSeed(series, run uint64) (seed Seed) {
	pcg := rand.NewPCG(series, run)
	binary.BigEndian.PutUint64(seed[:8], pcg.Uint64())
	binary.BigEndian.PutUint64(seed[8:], pcg.Uint64())
	return seed
}

// dice uses only the PCG's raw sequence, which Go has frozen and which ignores the word size.
type dice struct{ pcg rand.PCG }

func newDice(seed Seed) (d dice) {
	d.pcg.Seed(binary.BigEndian.Uint64(seed[:8]), binary.BigEndian.Uint64(seed[8:]))
	return d
}

// between rolls from low to high, both included.
func (d *dice) between(low, high int64) int64 {
	roll, _ := bits.Mul64(d.pcg.Uint64(), uint64(high-low+1))
	return low + int64(roll)
}

func (d *dice) chance(fraction int64) bool { return d.between(0, One-1) < fraction }
