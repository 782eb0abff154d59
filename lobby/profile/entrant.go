package profile

import (
	"context"
	"slices"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
)

// The games in which a profile has a part.
const (
	BattleGame = "battle"
	DuelGame   = "duel"
)

// A Fighter is a deck as it stands now.
type Fighter struct {
	CreatureID string
	Side       battle.Side
}

// Fighter resolves one of a player's decks. An empty name is their default deck.
func (ps *Profiles) Fighter(p *records.Profile, deckName string) (Fighter, error) {
	deck, err := deckNamed(p, deckName)
	if err != nil {
		return Fighter{}, err
	}
	c, err := Owned(p, deck.GetCreatureId())
	return Fighter{c.GetId(), Playable(c).Side(ps.catalog, battle.Strategy(deck.GetStrategy()))}, err
}

// Seat makes the entrant with which a player, or a bot, brings a fighter to a battle.
func (ps *Profiles) Seat(player *pb.Player, fighter Fighter) *records.Entrant {
	return &records.Entrant{Player: player, Setup: ps.encode(fighter.Side), Stake: &records.Stake{CreatureId: fighter.CreatureID}}
}

// Outfit gives a human entrant what the server owns: their display name, their rating in this game and,
// for the battle, the set-up of the deck that their choice names.
func (ps *Profiles) Outfit(ctx context.Context, game string, entrant *records.Entrant) error {
	p, err := ps.Open(ctx, entrant.GetPlayer())
	if err != nil {
		return err
	}
	entrant.Player, entrant.Stake = p.GetPlayer(), &records.Stake{}
	if game == BattleGame {
		fighter, err := ps.Fighter(p, entrant.GetChoice())
		if err != nil {
			return err
		}
		entrant.Setup, entrant.Stake.CreatureId = ps.encode(fighter.Side), fighter.CreatureID
	}
	if ladder := QueueLadder(game); slices.Contains(ps.ladders, ladder) {
		current, err := ps.calendar.Current(ctx)
		if err != nil {
			return err
		}
		entrant.Stake.Rating = PlaceOn(p, ladder, current.GetNumber()).GetRating()
	}
	return nil
}
