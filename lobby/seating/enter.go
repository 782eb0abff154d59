package seating

import (
	"context"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// An Outfitter gives a human entrant what the server owns of theirs, such as a deck's set-up and a rating.
type Outfitter func(ctx context.Context, game string, entrant *records.Entrant) error

// OutfitWith sets the outfitter. Call it before anyone enters.
func (s *Seating) OutfitWith(outfit Outfitter) { s.outfit = outfit }

// Enter readies a human entrant, who has a player and a choice, for a game, and describes the game.
// What they bring is fixed from here on.
func (s *Seating) Enter(ctx context.Context, game string, entrant *records.Entrant) (*pb.Game, error) {
	rules, err := s.rooms.Check(game, "")
	if err == nil && s.outfit != nil {
		err = s.outfit(ctx, rules.GetName(), entrant)
	}
	if err != nil || entrant.GetSetup() != nil {
		return rules, err
	}
	return s.rooms.Check(game, entrant.GetChoice())
}
