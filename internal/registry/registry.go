// Package registry is the games that a server hosts, by name.
package registry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A game's name goes into store keys and metric labels.
var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)

// Games never changes once made.
type Games struct {
	games     []lockstep.Game
	described []*pb.Game
}

// New checks that each game can be hosted. Bots lists a game's levels of bot.
func New(games []lockstep.Game, bots func(game string) []string) (*Games, error) {
	g := &Games{games: games}
	for _, game := range games {
		switch rules := game.Rules(); {
		case !validName.MatchString(rules.Name):
			return nil, fmt.Errorf("game name %q is not 1-32 lower-case letters, digits, - and _", rules.Name)
		case g.index(rules.Name) >= 0:
			return nil, fmt.Errorf("two games are named %q", rules.Name)
		case rules.Seats < 1 || rules.TicksPerSecond < 1:
			return nil, fmt.Errorf("game %q needs at least one seat and one tick a second", rules.Name)
		default:
			g.described = append(g.described, &pb.Game{
				Name: rules.Name, RulesVersion: rules.Version, ContentHash: rules.ContentHash, Seats: uint32(rules.Seats),
				TicksPerSecond: uint32(rules.TicksPerSecond), Choices: rules.Choices, Bots: bots(rules.Name),
			})
		}
	}
	return g, nil
}

// Described lists the games as clients see them.
func (g *Games) Described() []*pb.Game { return g.described }

// Find looks a game up by name, in any letter case.
func (g *Games) Find(name string) (lockstep.Game, error) {
	if i := g.index(name); i >= 0 {
		return g.games[i], nil
	}
	var names []string
	for _, game := range g.described {
		names = append(names, game.GetName())
	}
	return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
		"there is no game named %.40q; this server has %s", name, strings.Join(names, ", "))
}

// Check describes a game, if a player may play it with this choice.
func (g *Games) Check(name, choice string) (*pb.Game, error) {
	game, err := g.Find(name)
	if err != nil {
		return nil, err
	}
	_, err = Choose(game, choice)
	return g.described[g.index(name)], err
}

// Choose is the game's Choose, with its error as a refusal.
func Choose(game lockstep.Game, choice string) ([]byte, error) {
	setup, err := game.Choose(choice)
	if err != nil {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "%v", err)
	}
	return setup, nil
}

func (g *Games) index(name string) int {
	return slices.IndexFunc(g.described, func(game *pb.Game) bool { return strings.EqualFold(game.GetName(), name) })
}
