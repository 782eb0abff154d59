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
	games []lockstep.Game
	rules []lockstep.Rules
}

// New checks that each game can be hosted.
func New(games []lockstep.Game) (*Games, error) {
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
			g.rules = append(g.rules, rules)
		}
	}
	return g, nil
}

// Rules lists every game's rules.
func (g *Games) Rules() []lockstep.Rules { return g.rules }

// Find looks a game up by name, in any letter case.
func (g *Games) Find(name string) (lockstep.Game, error) {
	if i := g.index(name); i >= 0 {
		return g.games[i], nil
	}
	var names []string
	for _, rules := range g.rules {
		names = append(names, rules.Name)
	}
	return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
		"there is no game named %.40q; this server has %s", name, strings.Join(names, ", "))
}

// Check returns a game's rules, if a player may play it with this choice.
func (g *Games) Check(name, choice string) (lockstep.Rules, error) {
	game, err := g.Find(name)
	if err != nil {
		return lockstep.Rules{}, err
	}
	_, err = Choose(game, choice)
	return game.Rules(), err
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
	return slices.IndexFunc(g.rules, func(r lockstep.Rules) bool { return strings.EqualFold(r.Name, name) })
}
