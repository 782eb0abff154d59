package main

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/lockstep"
)

func setup(seed byte) lockstep.Setup {
	return lockstep.Setup{Seed: lockstep.Seed{seed}, Seats: make([][]byte, seats)}
}

func start(t *testing.T) *match {
	m, err := auction{}.Start(setup(1))
	require.NoError(t, err)
	return m.(*match)
}

// bids is a tick's inputs. A 0 is no bid.
func bids(cards ...int) (inputs []lockstep.Input) {
	for _, card := range cards {
		inputs = append(inputs, lockstep.Input{Command: []byte(strconv.Itoa(card))})
	}
	return inputs
}

func TestItIsDeterministic(t *testing.T) {
	for seed := range byte(10) {
		dice := rand.New(rand.NewPCG(uint64(seed), 0))
		_, err := lockstep.Check(auction{}, setup(seed), cards*roundTicks, func(int) []lockstep.Input {
			inputs := bids(dice.IntN(20), dice.IntN(20), dice.IntN(20)) // Most are not in the hand.
			if dice.IntN(50) == 0 {
				inputs[dice.IntN(seats)].Quit = lockstep.Surrendered
			}
			return inputs
		})
		require.NoError(t, err, "seed %d", seed)
	}
}

func TestTheHighestLoneBidBuys(t *testing.T) {
	m := start(t)
	prizes := slices.Clone(m.Prizes)
	m.Step(bids(2, 3, 1))
	m.Step(bids(7, 7, 2))
	m.Step(bids(5, 5, 5))
	assert.Equal(t, [seats]int{0, prizes[0], prizes[1]}, m.Points)
	assert.EqualError(t, m.CheckCommand(0, []byte("7")), "bid one of [1 3 4 6]")
	for range roundTicks {
		m.Step(bids(0, 6, 0))
	}
	assert.Equal(t, &sale{Prize: prizes[3], Bids: [seats]int{1, 6, 3}, Buyer: 1}, m.sold, "the slow bid their lowest")
}

func TestTheLastToStayWins(t *testing.T) {
	m := start(t)
	m.Step(bids(7, 1, 2))
	assert.Nil(t, m.Step([]lockstep.Input{{Quit: lockstep.Forfeited}, {}, {}}).Result)
	assert.Equal(t, []int{2}, m.Step([]lockstep.Input{{}, {Quit: lockstep.Surrendered}, {}}).Result.Winners)
}

func TestNobodySeesAnothersBidOrThePrizesToCome(t *testing.T) {
	a, b := start(t), start(t)
	slices.Reverse(b.Prizes[1:])
	a.Step(bids(3, 0, 0))
	b.Step(bids(6, 0, 0))
	for _, audience := range []lockstep.Audience{lockstep.Spectators, 1, 2} {
		assert.Equal(t, a.AppendEvents(a.AppendView(nil, audience), audience), b.AppendEvents(b.AppendView(nil, audience), audience))
	}
	assert.Contains(t, string(a.AppendView(nil, 0)), `"my_bid":3`)
}
