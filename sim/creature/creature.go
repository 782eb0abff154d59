// Package creature is the rules of collectable creatures: their levels, the starters, random boxes and
// generated enemies. Every result is a pure function of a catalog and a seed. It stores nothing.
package creature

import (
	"fmt"
	"strings"

	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/internal/datafile"
)

const (
	// MaxLevel is where experience stops counting, with stats just under twice the base.
	MaxLevel = 50
	// MaxBaseStat keeps a stat within the battle's range at any level, against any enemy's multiple of it.
	MaxBaseStat = battle.MaxStat / 1000

	// percentPerLevel is the share of each base stat that a level adds.
	percentPerLevel = 2
	// experienceStep is the cost of level 2. Each later level costs this much more than the last.
	experienceStep = 100
	starters       = 3
)

var baseStatSpan = datafile.Span{Low: 1, High: MaxBaseStat}

// A Creature is what a player collects. It names its skills by id, so it outlives a change of catalog.
type Creature struct {
	// Species is its name in a battle, and what a client draws.
	Species string
	// HP, ATK and MS are its stats at level 1.
	HP, ATK, MS int64
	// Skills holds slot 1 at index 0, and "" for an empty slot.
	Skills [battle.Slots]string
	// Experience is all that it has ever gained.
	Experience int64
}

// ExperienceFor is the experience at which a creature reaches a level: 0, 100, 300, 600 and so on.
func ExperienceFor(level int) int64 {
	n := int64(min(max(level, 1), MaxLevel))
	return experienceStep * n * (n - 1) / 2
}

// Level runs from 1 to [MaxLevel].
func (c Creature) Level() int {
	level := 1
	for level < MaxLevel && c.Experience >= ExperienceFor(level+1) {
		level++
	}
	return level
}

// Side is the creature at its level, played by the standard AI. A skill that the catalog cannot
// resolve for its slot leaves the slot empty.
func (c Creature) Side(catalog *battle.Catalog, strategy battle.Strategy) battle.Side {
	percent := 100 + percentPerLevel*int64(c.Level()-1)
	side := Scale(battle.Side{Name: c.Species, HP: c.HP, ATK: c.ATK, MS: c.MS, Strategy: strategy}, percent)
	for i, id := range c.Skills {
		if skill := catalog.Resolve(id); skill != nil && skill.Slot == i+1 {
			side.Skills[i] = skill
		}
	}
	return side
}

// Scale returns a side with a percentage, up to 5,000, of each stat.
func Scale(side battle.Side, percent int64) battle.Side {
	side.HP, side.ATK, side.MS = percentOf(side.HP, percent), percentOf(side.ATK, percent), percentOf(side.MS, percent)
	return side
}

func percentOf(stat, percent int64) int64 { return min(max(stat*percent/100, 1), battle.MaxStat) }

// Check joins every fault of a creature that comes from outside, such as a skill in the wrong slot.
func (c Creature) Check(catalog *battle.Catalog) error {
	var f datafile.Faults
	datafile.CheckName("name", c.Species, f.Add)
	baseStatSpan.Check("hp", c.HP, f.Add)
	baseStatSpan.Check("atk", c.ATK, f.Add)
	baseStatSpan.Check("ms", c.MS, f.Add)
	datafile.Span{High: battle.MaxStat}.Check("experience", c.Experience, f.Add)
	for i, id := range c.Skills {
		field := fmt.Sprintf("slot %d", i+1)
		switch skill := catalog.Skill(id); {
		case strings.TrimSpace(id) == "":
		case skill == nil:
			f.Add(field, fmt.Sprintf("%.64q is not in the catalog", id))
		case skill.Slot != i+1:
			f.Add(field, fmt.Sprintf("%q is a skill for slot %d", skill.ID, skill.Slot))
		}
	}
	return f.Err()
}

// Starters returns a new player's three creatures: the first of the catalog's roster.
func Starters(catalog *battle.Catalog) []Creature {
	creatures := make([]Creature, starters)
	for i, side := range catalog.Roster()[:starters] {
		creatures[i] = Of(side)
	}
	return creatures
}

// Of returns a side as a creature of level 1.
func Of(side battle.Side) Creature {
	c := Creature{Species: side.Name, HP: side.HP, ATK: side.ATK, MS: side.MS}
	for i, skill := range side.Skills {
		if skill != nil {
			c.Skills[i] = skill.ID
		}
	}
	return c
}
