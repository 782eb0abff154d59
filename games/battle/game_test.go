package battle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	game "github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/sim/battle"
)

var defaultGame = game.New(battle.DefaultCatalog())

func setupOf(a, b battle.Side, seed uint64) lockstep.Setup {
	return lockstep.Setup{
		Seed:  lockstep.Seed(battle.NumberedSeed(seed, 0)),
		Seats: [][]byte{game.EncodeSide(a), game.EncodeSide(b)},
	}
}

func noInputs(int) []lockstep.Input { return make([]lockstep.Input, 2) }

func TestEveryChoicePassesTheDeterminismCheck(t *testing.T) {
	first, err := defaultGame.Choose("")
	require.NoError(t, err)
	for _, choice := range defaultGame.Rules().Choices {
		seat, err := defaultGame.Choose(choice)
		require.NoError(t, err)
		_, err = lockstep.Check(defaultGame, lockstep.Setup{Seats: [][]byte{first, seat}}, battle.MaxTurns, noInputs)
		assert.NoError(t, err, choice)
	}
}

func TestChooseIgnoresCaseAndListsTheRoster(t *testing.T) {
	loud, err := defaultGame.Choose(" MOSSBACK")
	require.NoError(t, err)
	assert.Contains(t, string(loud), "Mossback")

	_, err = defaultGame.Choose("nobody")
	assert.ErrorContains(t, err, `no creature "nobody": choose one of bramblet, cindermaw`)
}
