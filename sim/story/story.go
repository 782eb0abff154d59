// Package story is the fixed battles: the story's chapters, and dated events. It reads them from data
// files, and has no clock and no record of who cleared what.
package story

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
	"github.com/matchd/matchd/sim/internal/datafile"
	"github.com/matchd/matchd/sim/internal/enemyfile"
)

//go:embed content/story.json
var storyFile []byte

// maxEntries bounds the chapters and the events, which clients fetch in one reply.
const maxEntries = 500

var (
	amountSpan = datafile.Span{High: 1_000_000}
	// statPercents scale a chapter's enemy, whose stats in the file are those of normal.
	statPercents = [...]int64{creature.Easy: 70, creature.Normal: 100, creature.Hard: 135}
)

// A Reward is paid for a first clear, on top of what any win pays.
type Reward struct {
	BP, Tickets, Experience int64
	// Creature is nil for none. It is shared, so copy it.
	Creature *creature.Creature
}

// A Story is its chapters, in the order that they are played.
type Story []Chapter

// A Chapter is one fixed enemy.
type Chapter struct {
	// ID is in lower case.
	ID, Name, Description string

	enemy   battle.Side
	rewards [creature.Hard + 1]Reward
}

// Enemy has 70%, 100% or 135% of the file's stats, and the difficulty's AI.
func (c *Chapter) Enemy(difficulty creature.Difficulty) battle.Side {
	enemy := creature.Scale(c.enemy, statPercents[difficulty])
	enemy.AI = difficulty.AI()
	return enemy
}

// Reward is for the first clear at a difficulty.
func (c *Chapter) Reward(difficulty creature.Difficulty) Reward { return c.rewards[difficulty] }

// Index finds a chapter's id in any letter case, or returns -1.
func (s Story) Index(id string) int {
	return slices.IndexFunc(s, func(c Chapter) bool { return c.ID == datafile.Fold(id) })
}

// Default returns the story that ships with the game, with skills from a catalog.
func Default(catalog *battle.Catalog) Story { return embedded(Parse(storyFile, catalog)) }

func embedded[T any](content T, err error) T {
	if err != nil {
		panic(fmt.Errorf("the embedded content: %w", err))
	}
	return content
}

// Parse reads a story from UTF-8 JSON. Its error joins every fault, each with the chapter's id and
// the field.
func Parse(data []byte, catalog *battle.Catalog) (Story, error) {
	var story Story
	ids := map[string]bool{}
	err := datafile.Read(data, func(file *datafile.Object) {
		file.Each("chapters", datafile.Span{Low: 1, High: maxEntries}, func(o *datafile.Object) {
			c := Chapter{ID: o.ID("chapter", ids), Name: o.Name("name"), Description: o.Description()}
			o.Nested("enemy", datafile.Required, func(o *datafile.Object) { c.enemy = enemyfile.Read(o, catalog) })
			o.Nested("rewards", datafile.Optional, func(o *datafile.Object) {
				for d := creature.Easy; d <= creature.Hard; d++ {
					c.rewards[d] = readReward(o, d.String(), catalog)
				}
			})
			story = append(story, c)
		})
	})
	if err != nil {
		return nil, err
	}
	return story, nil
}

func readReward(parent *datafile.Object, field string, catalog *battle.Catalog) (r Reward) {
	parent.Nested(field, datafile.Optional, func(o *datafile.Object) {
		r.BP = o.Number("bp", datafile.Optional, amountSpan, 0)
		r.Tickets = o.Number("tickets", datafile.Optional, amountSpan, 0)
		r.Experience = o.Number("experience", datafile.Optional, amountSpan, 0)
		o.Nested("creature", datafile.Optional, func(o *datafile.Object) {
			r.Creature = new(creature.Of(enemyfile.Read(o, catalog)))
		})
	})
	return r
}
