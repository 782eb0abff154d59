package creature

import (
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/internal/dice"
)

// A Difficulty says how strong an enemy is.
type Difficulty uint8

// The difficulties. The zero value is none of them.
const (
	Easy Difficulty = iota + 1
	Normal
	Hard
)

// gradeOdds weigh the grades, from Normal to Mystic.
type gradeOdds [battle.Mystic]int64

var difficulties = [...]struct {
	name                    string
	lowPercent, highPercent int64
	odds                    gradeOdds
	ai                      battle.AI
}{
	Easy:   {"easy", 50, 80, gradeOdds{55, 35, 8, 2, 0, 0}, battle.Basic},
	Normal: {"normal", 80, 120, gradeOdds{22, 26, 24, 16, 9, 3}, battle.Standard},
	Hard:   {"hard", 120, 150, gradeOdds{0, 8, 38, 34, 14, 6}, battle.Advanced},
}

// A box's creature has this much of each of its species' stats.
const boxLowPercent, boxHighPercent = 90, 115

var boxOdds = gradeOdds{40, 30, 17, 8, 4, 1}

// Valid reports whether d is [Easy], [Normal] or [Hard]. Only those may be passed to this package.
func (d Difficulty) Valid() bool { return d >= Easy && d <= Hard }

func (d Difficulty) String() string {
	if !d.Valid() {
		return "unknown"
	}
	return difficulties[d].name
}

// AI is what plays an enemy of this difficulty.
func (d Difficulty) AI() battle.AI { return difficulties[d].ai }

// FromBox returns the level 1 creature in a random box: any species of the roster, with 90-115% of
// each of its stats and a random skill in each slot.
func FromBox(catalog *battle.Catalog, seed battle.Seed) Creature {
	d := dice.New(seed)
	roster := catalog.Roster()
	side := roster[d.Index(len(roster))]
	for _, stat := range []*int64{&side.HP, &side.ATK, &side.MS} {
		*stat = percentOf(*stat, d.Between(boxLowPercent, boxHighPercent))
	}
	side.Skills = rollSkills(&d, catalog, boxOdds)
	return Of(side)
}

// Enemy generates an opponent for a player's side. Each stat is rolled by itself, as a share of the
// player's.
func Enemy(catalog *battle.Catalog, player battle.Side, difficulty Difficulty, seed battle.Seed) battle.Side {
	d, rule := dice.New(seed), &difficulties[difficulty]
	roll := func(stat int64) int64 {
		low := min((stat*rule.lowPercent+99)/100, battle.MaxStat) // Rounded up, to stay within the range.
		return d.Between(low, max(low, percentOf(stat, rule.highPercent)))
	}
	roster := catalog.Roster()
	return battle.Side{
		Name: "Wild " + roster[d.Index(len(roster))].Name,
		HP:   roll(player.HP), ATK: roll(player.ATK), MS: roll(player.MS),
		Skills: rollSkills(&d, catalog, rule.odds), AI: rule.ai,
	}
}

// rollSkills rolls a grade for each slot among those that the catalog has for it, and then a skill.
func rollSkills(d *dice.Dice, catalog *battle.Catalog, odds gradeOdds) (skills [battle.Slots]*battle.Skill) {
	var pools [battle.Slots][battle.Mystic][]*battle.Skill
	for _, skill := range catalog.Skills() {
		pool := &pools[skill.Slot-1][skill.Grade-battle.Normal]
		*pool = append(*pool, skill)
	}
	for slot, byGrade := range pools {
		var weights gradeOdds
		for grade, pool := range byGrade {
			if len(pool) > 0 {
				weights[grade] = odds[grade]
			}
		}
		if grade := d.Weighted(weights[:]); grade >= 0 {
			skills[slot] = byGrade[grade][d.Index(len(byGrade[grade]))]
		}
	}
	return skills
}
