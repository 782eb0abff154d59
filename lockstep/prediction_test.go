package lockstep_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/testgame"
	"github.com/matchd/matchd/lockstep"
)

func newPrediction(t *testing.T) (*lockstep.Prediction, lockstep.Match) {
	game := &testgame.Predictable{}
	server, err := game.Start(twoSeats)
	require.NoError(t, err)
	p, err := lockstep.NewPrediction(game, nil, server.AppendState(nil), 0, 0, 2)
	require.NoError(t, err)
	return p, server
}

// However presses, confirmations and looks interleave, a look shows the server's last state played on
// with the player's own presses and the opponent's last buttons.
func TestAPredictionIsTheConfirmedStatePlayedOn(t *testing.T) {
	for seed := range uint64(50) {
		dice := rand.New(rand.NewPCG(seed, 0))
		p, server := newPrediction(t)
		var (
			own               = make([]uint32, 1000)
			stamp, tick, last uint32
		)
		for range 300 {
			switch dice.IntN(3) {
			case 0:
				stamp = max(stamp, tick) + 1 + dice.Uint32N(3)
				buttons := dice.Uint32N(3)
				p.Press(stamp, buttons)
				copy(own[stamp:], slices.Repeat([]uint32{buttons}, len(own)))
			case 1:
				tick++
				if dice.IntN(4) == 0 {
					last = dice.Uint32N(3)
				}
				inputs := []lockstep.Input{{Buttons: own[tick-dice.Uint32N(8)/7]}, {Buttons: last}} // Now and then a press is late.
				server.Step(inputs)
				require.NoError(t, p.Confirm(tick, inputs, lockstep.Checksum(server.AppendState(nil))))
			default:
				ahead := dice.Uint32N(30)
				want := *server.(*testgame.Match)
				for want.Tick < tick+min(ahead, lockstep.MaxRollbackTicks) {
					want.Step([]lockstep.Input{{Buttons: own[want.Tick+1]}, {Buttons: last}})
				}
				got, err := p.At(tick + ahead)
				require.NoError(t, err)
				require.Equal(t, want.AppendState(nil), got.AppendState(nil), "seed %d", seed)
			}
		}
	}
}

func TestAWrongChecksumOrAGapIsADesync(t *testing.T) {
	inputs := make([]lockstep.Input, 2)
	p, server := newPrediction(t)
	server.Step(inputs)
	right := lockstep.Checksum(server.AppendState(nil))
	assert.ErrorIs(t, p.Confirm(2, inputs, right), lockstep.ErrDesync)
	assert.ErrorIs(t, p.Confirm(1, inputs[:1], right), lockstep.ErrDesync)
	assert.ErrorIs(t, p.Confirm(1, inputs, right+1), lockstep.ErrDesync)
}
