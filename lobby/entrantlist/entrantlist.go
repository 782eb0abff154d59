// Package entrantlist reads a list of entrants as spreadsheets and people save it. It knows nothing of
// the event that they enter, and never guesses at a list that could mean two things.
package entrantlist

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/matchd/matchd/lobby/displayname"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// MaxBytes is far beyond 16 rows of a sign-up form, and keeps an event's record small.
const MaxBytes = 64 << 10

// An Entry is one entrant of a list.
type Entry struct {
	// Row is the line of the file, from 1.
	Row  int
	Name string
	// Seed is 0 if the list gives none.
	Seed     uint32
	PlayerID string
	// Extra is the row's other cells, under their headers.
	Extra []Cell
}

// A Cell is a value in a column that matchd only carries along.
type Cell struct{ Column, Value string }

// Read returns a list's entries in order, or a refusal that names the row and the cause.
func Read(file []byte) ([]Entry, error) {
	text, err := decode(file)
	if err != nil {
		return nil, err
	}
	header, rows, err := tabulate(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, r := range rows {
		entry, err := readRow(header, r)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, invalid("the entrant list has no names")
	}
	return entries, nil
}

// The columns that mean something, as columnOf spells them.
const nameColumn, seedColumn, playerColumn = "name", "seed", "playerid"

var columnAliases = map[string]string{"playername": nameColumn, "이름": nameColumn, "시드": seedColumn}

// columnOf reduces a header to its letters, so that "Player ID" is "player_id".
func columnOf(header string) string {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, header)
	return cmp.Or(columnAliases[letters], letters)
}

func checkHeader(header row) error {
	var seen []string
	for _, cell := range header.cells {
		column := columnOf(cell)
		if slices.Contains(seen, column) {
			return invalid("row %d: two columns are headed %.40q", header.number, cell)
		}
		if column == nameColumn || column == seedColumn || column == playerColumn {
			seen = append(seen, column)
		}
	}
	return nil
}

func readRow(header []string, r row) (entry Entry, err error) {
	entry.Row = r.number
	for i, cell := range r.cells {
		if i >= len(header) {
			if cell != "" {
				return entry, invalid("row %d has more cells than the header; put quotes around a name that has a comma", r.number)
			}
			continue
		}
		switch columnOf(header[i]) {
		case nameColumn:
			if entry.Name, err = displayname.Check(cell); err != nil {
				return entry, invalid("row %d: %v", r.number, err)
			}
		case seedColumn:
			if entry.Seed, err = readSeed(cell); err != nil {
				return entry, invalid("row %d: the seed %.40q is not a whole number from 1 up", r.number, cell)
			}
		case playerColumn:
			entry.PlayerID = cell
		default:
			if header[i] != "" || cell != "" {
				entry.Extra = append(entry.Extra, Cell{header[i], cell})
			}
		}
	}
	if entry.Name == "" {
		return entry, invalid("row %d has no name", r.number)
	}
	return entry, nil
}

// readSeed takes a whole number however a spreadsheet spells it: "3", "3.0", "3,00" or "3E+00".
func readSeed(cell string) (uint32, error) {
	if cell == "" {
		return 0, nil
	}
	seed, err := strconv.ParseFloat(strings.Replace(width.Fold.String(cell), ",", ".", 1), 64)
	if err == nil && (seed < 1 || seed > math.MaxUint32 || seed != math.Trunc(seed)) {
		err = strconv.ErrRange
	}
	return uint32(seed), err
}

func invalid(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, format, args...)
}
