package battle

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"github.com/matchd/matchd/sim/internal/datafile"
)

var (
	//go:embed content/skills.json
	skillsFile []byte
	//go:embed content/roster.json
	rosterFile []byte
)

// A Catalog is a set of skills. It never changes, and neither may the skills that it hands out.
type Catalog struct {
	skills []*Skill
	byID   map[string]*Skill
}

// DefaultCatalog returns the skills that ship with the game.
func DefaultCatalog() *Catalog { return defaultCatalog() }

var defaultCatalog = sync.OnceValue(func() *Catalog {
	catalog, err := ParseCatalog(skillsFile)
	if err != nil {
		panic(fmt.Errorf("the embedded catalog: %w", err))
	}
	return catalog
})

func newCatalog(byID map[string]*Skill) *Catalog {
	return &Catalog{byID: byID, skills: slices.SortedFunc(maps.Values(byID), func(a, b *Skill) int {
		return cmp.Or(cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.ID, b.ID))
	})}
}

// Skills lists the catalog by slot, grade and id.
func (c *Catalog) Skills() []*Skill { return slices.Clone(c.skills) }

// Skill finds an id in any letter case, or returns nil.
func (c *Catalog) Skill(id string) *Skill { return c.byID[datafile.Fold(id)] }

// Resolve finds a skill for content that was written against the default catalog. Where this catalog
// lacks the id, it answers with a skill of the same slot and the nearest grade, the same one each time.
// It returns nil for an id in neither catalog, or a slot with no skills.
func (c *Catalog) Resolve(id string) *Skill {
	own, meant := c.Skill(id), DefaultCatalog().Skill(id)
	if meant == nil || own != nil && own.Slot == meant.Slot {
		return own
	}
	for distance := range Mystic {
		near := slices.DeleteFunc(c.Skills(), func(s *Skill) bool {
			return s.Slot != meant.Slot || max(s.Grade, meant.Grade)-min(s.Grade, meant.Grade) != distance
		})
		if len(near) > 0 {
			return near[crc32.ChecksumIEEE([]byte(meant.ID))%uint32(len(near))]
		}
	}
	return nil
}

// Roster returns the creatures that players choose from, with skills from this catalog.
func (c *Catalog) Roster() []Side {
	var f datafile.Faults
	roster := readSides(&f, rosterFile, DefaultCatalog().Skill)
	if f.Err() != nil {
		panic(fmt.Errorf("the embedded roster: %w", f.Err()))
	}
	for i := range roster {
		for slot, skill := range roster[i].Skills {
			if skill != nil {
				roster[i].Skills[slot] = c.Resolve(skill.ID)
			}
		}
	}
	return roster
}

// Hash identifies the skills and the roster, whatever the layout of the file that they came from.
func (c *Catalog) Hash() string {
	hash := sha256.New()
	for _, s := range c.skills {
		fmt.Fprintf(hash, "%q %q %q %q %d %d %d\n", s.ID, s.Name, s.Description, s.Resource, s.Grade, s.Slot, s.Cooldown)
		for _, e := range s.Effects {
			fmt.Fprintln(hash, e.Type, e.Status, e.Value, e.Extra, e.Count, e.Duration, e.HPBelow, e.IgnoreDef)
		}
	}
	for _, side := range c.Roster() {
		fmt.Fprintln(hash, side.Name, side.HP, side.ATK, side.MS, side.AI, side.Strategy)
		for _, skill := range side.Skills {
			if skill != nil {
				fmt.Fprintln(hash, skill.ID)
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
