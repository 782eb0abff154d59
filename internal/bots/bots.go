// Package bots plays seats. A bot is an ordinary client of the Go SDK: it sees what a player sees, and
// its inputs take a player's path.
package bots

import (
	"math/rand/v2"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/internal/bots/fighter"
	"github.com/matchd/matchd/lockstep"
)

// Levels lists a game's bots, the default first.
func Levels(game string) []string {
	switch game {
	case duel.Name:
		return fighter.Levels()
	case battle.Name:
		return []string{"standard"} // The battle's own AI, which needs no client.
	}
	return nil
}

// Handlers returns what plays a seat of one match.
func Handlers(game, level string, seat int) (client.Handlers, error) {
	if game != duel.Name {
		return client.Handlers{}, nil
	}
	brain, err := fighter.New(level, seat, rand.Uint64())
	if err != nil {
		return client.Handlers{}, err
	}
	return client.Handlers{
		Frame: func(_ uint32, predicted lockstep.Match) uint32 { return brain.Buttons(predicted) },
	}, nil
}
