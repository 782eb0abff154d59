// Package coach reads a duel's rounds: it picks the scenes worth a second look, and counts a player's
// tries at a goal. It is pure, and only watches: it changes no input and no result, and grades nobody.
package coach

import (
	"errors"
	"math/bits"
	"strconv"
	"strings"

	"github.com/matchd/matchd/sim/duel"
)

// A Goal is one experiment for the next round. Zero is none.
type Goal uint8

// The goals.
const (
	Poke Goal = iota + 1
	StepBack
	AfterGuard
)

var goals = [AfterGuard + 1]struct{ name, sentence string }{
	Poke:       {"poke", "At mid range, stop them once with a short poke."},
	StepBack:   {"step_back", "At the tip, step back so that their long attack misses, then strike."},
	AfterGuard: {"after_guard", "In the short window after a guard, use your fastest attack once, or step out."},
}

func (g Goal) String() string { return goals[g].name }

// Sentence is what the player is asked to try.
func (g Goal) Sentence() string { return goals[g].sentence }

// ParseGoal finds a goal by name, in any letter case and with a hyphen for its underscore.
func ParseGoal(name string) (Goal, error) {
	for goal := Poke; goal <= AfterGuard; goal++ {
		if strings.EqualFold(goal.String(), strings.ReplaceAll(strings.TrimSpace(name), "-", "_")) {
			return goal, nil
		}
	}
	return 0, errors.New("unknown goal " + strconv.Quote(name) + " (the goals are poke, step_back, after_guard)")
}

// FullCount is the count that completes a goal.
const FullCount = 3

// A Tally is what came of a goal's situation: how often it arose, how often a try in it worked, and
// how often else it ended in a hit on the player.
type Tally struct{ Seen, Worked, Hurt int32 }

func (t *Tally) add(other Tally) {
	t.Seen, t.Worked, t.Hurt = t.Seen+other.Seen, t.Worked+other.Worked, t.Hurt+other.Hurt
}

// Tallies holds a tally for each goal's situation, in the order of the goals.
type Tallies [AfterGuard]Tally

// Add counts in other tallies.
func (t *Tallies) Add(other Tallies) {
	for i := range t {
		t[i].add(other[i])
	}
}

// Categories is a set of attack categories.
type Categories uint8

// With returns the set with one more category. Zero, which stands for an approach, is not one.
func (c Categories) With(category duel.Category) Categories { return c | 1<<category&^1 }

// Progress is how far a player has come with a goal. It lasts across rounds and sets.
type Progress struct {
	Goal Goal
	// Categories are those of the attacks that the tries answered.
	Categories Categories
	// Attacked and Escaped say which of the two answers have been tried.
	Attacked, Escaped bool
	Tries             int32
	// Before and With are the comparison.
	Before, With Tally
}

// A Lack is something that keeps a count under three.
type Lack uint8

// The lacks.
const (
	LacksTries Lack = iota + 1
	LacksCategory
	LacksSuccess
	LacksAttack
	LacksEscape
)

var lacks = [LacksEscape + 1]string{
	LacksTries:    "It takes three tries.",
	LacksCategory: "Try it against two different kinds of attack.",
	LacksSuccess:  "No try has worked yet.",
	LacksAttack:   "Try answering with your fastest attack.",
	LacksEscape:   "Try stepping out.",
}

// Words tells the player what is missing.
func (l Lack) Words() string { return lacks[l] }

func (p *Progress) lacks(lack Lack) bool {
	switch lack {
	case LacksTries:
		return p.Tries < FullCount
	case LacksCategory:
		return bits.OnesCount8(uint8(p.Categories)) < 2
	case LacksSuccess:
		return p.With.Worked == 0
	case LacksAttack:
		return p.Goal == AfterGuard && !p.Attacked
	default:
		return p.Goal == AfterGuard && !p.Escaped
	}
}

// Missing lists what the goal still needs.
func (p *Progress) Missing() (missing []Lack) {
	for lack := LacksTries; lack <= LacksEscape; lack++ {
		if p.lacks(lack) {
			missing = append(missing, lack)
		}
	}
	return missing
}

// Count is the tries, held at two while anything is missing.
func (p *Progress) Count() int {
	for lack := LacksTries; lack <= LacksEscape; lack++ {
		if p.lacks(lack) {
			return min(int(p.Tries), FullCount-1)
		}
	}
	return FullCount
}

// Complete reports a full count.
func (p *Progress) Complete() bool { return p.Count() == FullCount }

// Mark reports that both answers to a short window have been tried, whatever came of them.
func (p *Progress) Mark() bool { return p.Goal == AfterGuard && p.Attacked && p.Escaped }
