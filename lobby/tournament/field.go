package tournament

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/entrantlist"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

type entry = records.TournamentEntry

func isBot(en *entry) bool { return en.GetEntrant().GetBot() != "" }

func nameOf(en *entry) string { return en.GetEntrant().GetName() }

func seedOf(en *entry) uint32 { return en.GetEntrant().GetSeed() }

func playerOf(en *entry) *pb.Player {
	return &pb.Player{Id: en.GetEntrant().GetPlayerId(), Name: nameOf(en), Bot: en.GetEntrant().GetBot()}
}

func find(entries []*entry, is func(*pb.TournamentEntrant) bool) *entry {
	for _, en := range entries {
		if is(en.GetEntrant()) {
			return en
		}
	}
	return nil
}

func named(entries []*entry, name string) *entry {
	return find(entries, func(en *pb.TournamentEntrant) bool { return strings.EqualFold(en.GetName(), name) })
}

func seeded(entries []*entry, seed uint32) *entry {
	return find(entries, func(en *pb.TournamentEntrant) bool { return en.GetSeed() == seed })
}

// entryOf finds a player's entry, or returns nil.
func (e *event) entryOf(playerID string) *entry {
	return find(e.GetEntries(), func(en *pb.TournamentEntrant) bool { return playerID != "" && en.GetPlayerId() == playerID })
}

func (e *event) entryByID(id uint32) (*entry, error) {
	if en := find(e.GetEntries(), func(en *pb.TournamentEntrant) bool { return en.GetId() == id }); en != nil {
		return en, nil
	}
	return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "this tournament has no entrant with the id %d", id)
}

func (e *event) people() []*entry { return slices.DeleteFunc(slices.Clone(e.GetEntries()), isBot) }

// newEntry makes a person's entry, which has a join link unless their account is known.
func (e *event) newEntry(name, playerID string, seed uint32) *entry {
	e.LastEntrantId++
	en := &entry{Entrant: &pb.TournamentEntrant{Id: e.GetLastEntrantId(), Name: name, PlayerId: playerID, Seed: seed}}
	if playerID == "" {
		en.Code = newCode()
	}
	return en
}

func newCode() string { return strings.ToLower(rand.Text()[:16]) }

// arrange gives each person who has no seed the best free one, and then seats or unseats bots.
func (e *event) arrange() {
	field, size := e.people(), e.GetSettings().GetSize()
	freeSeed := func() (seed uint32) {
		for seed = 1; seeded(field, seed) != nil; {
			seed++
		}
		return seed
	}
	for _, en := range field {
		if seedOf(en) == 0 {
			en.Entrant.Seed = freeSeed()
		}
	}
	if e.GetSettings().GetFillBots() {
		for _, en := range e.GetEntries() {
			if isBot(en) && seeded(field, seedOf(en)) == nil && named(field, nameOf(en)) == nil {
				field = append(field, en)
			}
		}
		for len(field) < int(size) {
			field = append(field, e.newBot(field, freeSeed()))
		}
	}
	slices.SortFunc(field, func(a, b *entry) int { return cmp.Compare(seedOf(a), seedOf(b)) })
	e.Entries = field
}

func (e *event) newBot(field []*entry, seed uint32) *entry {
	number := seed
	for named(field, fmt.Sprint("Bot ", number)) != nil {
		number++
	}
	en := e.newEntry(fmt.Sprint("Bot ", number), "", seed)
	game, _ := e.findGame(e.GetSettings().GetGame()) // It was found when the bots were asked for.
	en.Code, en.Entrant.Bot, en.Entrant.CheckedIn = "", game.GetBots()[0], true
	if roster := game.GetChoices(); len(roster) > 0 {
		en.Entrant.Choice = roster[int(seed)%len(roster)]
	}
	return en
}

func (e *event) drop(en *entry) {
	e.Entries = slices.DeleteFunc(e.Entries, func(other *entry) bool { return other == en })
	e.arrange()
}

// importList adds a list's entrants to the field, and counts them.
func (e *event) importList(file []byte) (int, error) {
	rows, err := entrantlist.Read(file)
	if err != nil {
		return 0, err
	}
	field, size := e.people(), e.GetSettings().GetSize()
	if free := int(size) - len(field); len(rows) > free {
		return 0, invalid("row %d: no seat is left for %q: the list has %d names, and the tournament has %d free seats",
			rows[free].Row, rows[free].Name, len(rows), free)
	}
	rowOf := map[*entry]int{}
	repeats := func(row int, what string, first *entry) error {
		if rowOf[first] == 0 {
			return invalid("row %d: %s is already taken, by the entrant %q", row, what, nameOf(first))
		}
		return invalid("row %d: %s is repeated from row %d", row, what, rowOf[first])
	}
	for _, row := range rows {
		playerID, err := e.PlayerID(row.PlayerID)
		samePlayer := find(field, func(en *pb.TournamentEntrant) bool { return playerID != "" && en.GetPlayerId() == playerID })
		switch {
		case err != nil:
			return 0, invalid("row %d: %v", row.Row, err)
		case row.Seed > size:
			return 0, invalid("row %d: seed %d is beyond the tournament's %d seats", row.Row, row.Seed, size)
		case named(field, row.Name) != nil:
			return 0, repeats(row.Row, fmt.Sprintf("the name %q", row.Name), named(field, row.Name))
		case row.Seed != 0 && seeded(field, row.Seed) != nil:
			return 0, repeats(row.Row, fmt.Sprint("seed ", row.Seed), seeded(field, row.Seed))
		case samePlayer != nil:
			return 0, repeats(row.Row, fmt.Sprintf("the player_id %q", row.PlayerID), samePlayer)
		}
		en := e.newEntry(row.Name, playerID, row.Seed)
		for _, cell := range row.Extra {
			en.Cells = append(en.Cells, &records.ImportedCell{Column: cell.Column, Value: cell.Value})
		}
		field, e.Entries, rowOf[en] = append(field, en), append(e.Entries, en), row.Row
	}
	e.arrange()
	return len(rows), nil
}
