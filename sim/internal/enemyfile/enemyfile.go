// Package enemyfile reads the creatures that content files hold: enemies, and rewards.
package enemyfile

import (
	"fmt"

	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
	"github.com/matchd/matchd/sim/internal/datafile"
)

var statSpan = datafile.Span{Low: 1, High: creature.MaxBaseStat}

// Read takes a name, stats and skills. A skill of the default catalog that this one lacks is replaced
// by its nearest.
func Read(o *datafile.Object, catalog *battle.Catalog) battle.Side {
	return battle.Side{
		Name:   o.Name("name"),
		HP:     o.Number("hp", datafile.Required, statSpan, 1),
		ATK:    o.Number("atk", datafile.Required, statSpan, 1),
		MS:     o.Number("ms", datafile.Required, statSpan, 1),
		Skills: Skills(o, catalog),
	}
}

// Skills takes the field "skills": ids in any order, one for each slot at most.
func Skills(o *datafile.Object, catalog *battle.Catalog) (skills [battle.Slots]*battle.Skill) {
	for i, id := range datafile.TakeAs[[]string](o, "skills", datafile.Optional, "a list of ids in quotes") {
		field := fmt.Sprintf("skills[%d]", i)
		switch skill := catalog.Resolve(id); {
		case skill == nil:
			if battle.DefaultCatalog().Skill(id) == nil { // Else the catalog has nothing for its slot.
				o.Report(field, fmt.Sprintf("%q is not in the catalog", id))
			}
		case skills[skill.Slot-1] != nil:
			o.Report(field, fmt.Sprintf("%q is a second skill for slot %d", id, skill.Slot))
		default:
			skills[skill.Slot-1] = skill
		}
	}
	return skills
}
