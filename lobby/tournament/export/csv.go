// Package export writes a view of a tournament as files for other programs. It shows no more than the
// view that it is given.
package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/matchd/matchd/lobby/bracket"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// CSV writes rows as wide as the first. The byte-order mark makes Excel read UTF-8, and an apostrophe
// keeps a cell that looks like a formula as text.
func CSV(rows [][]string) []byte {
	file := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(file)
	w.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(rows[0]))
		for i, cell := range row {
			if cells[i] = cell; strings.IndexAny(cell, "=+-@\t\r＝＋－＠") == 0 {
				cells[i] = "'" + cell
			}
		}
		_ = w.Write(cells) // A buffer never fails.
	}
	w.Flush()
	return file.Bytes()
}

// Word is an enum's value as a word for a file or a terminal, such as "better_seed". Zero is empty.
func Word[E interface {
	~int32
	String() string
}](value E) string {
	if value == 0 {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(value.String(), strings.TrimSuffix(E(0).String(), "UNSPECIFIED")))
}

// Standings has a header and a row for each entrant: those still in, then by place, then the disqualified.
// A place is its band's best, since a spreadsheet would take "3-4" for a date.
func Standings(t *pb.Tournament) [][]string {
	seeds := t.GetBracket().GetSeeds()
	stateOf := func(en *pb.TournamentEntrant) *pb.BracketSeed {
		if len(seeds) == 0 {
			return nil
		}
		return seeds[en.GetSeed()-1]
	}
	rank := func(en *pb.TournamentEntrant) uint32 {
		if stateOf(en).GetDeparture() == pb.Departure_DEPARTURE_DISQUALIFIED {
			return t.GetSettings().GetSize()
		}
		return stateOf(en).GetPlace()
	}
	rows := [][]string{{"place", "name", "seed", "player_id", "bot", "left", "prize_bp", "prize_tickets"}}
	for _, en := range slices.SortedStableFunc(slices.Values(t.GetEntrants()), func(a, b *pb.TournamentEntrant) int { return cmp.Compare(rank(a), rank(b)) }) {
		var won *pb.TournamentPrize
		for _, prize := range t.GetSettings().GetPrizes() {
			if prize.GetPlace() == stateOf(en).GetPlace() && en.GetPlayerId() != "" {
				won = prize
			}
		}
		rows = append(rows, []string{
			number(stateOf(en).GetPlace()), en.GetName(), number(en.GetSeed()), en.GetPlayerId(), en.GetBot(),
			Word(stateOf(en).GetDeparture()), number(won.GetBp()), number(won.GetTickets()),
		})
	}
	return rows
}

// Matches has a header and a row for each match.
func Matches(t *pb.Tournament) [][]string {
	b := bracket.Bracket{Bracket: t.GetBracket()}
	rows := [][]string{{"match", "round", "best_of", "state", "upper", "upper_wins", "lower", "lower_wins", "winner", "decision", "rooms"}}
	for _, m := range b.GetMatches() {
		row := []string{number(m.GetNumber()), b.RoundName(m.GetRound()), number(m.GetBestOf()), Word(m.GetState())}
		for _, side := range m.GetSides() {
			row = append(row, NameOf(t, side.GetSeed()), fmt.Sprint(side.GetWins()))
		}
		var rooms []string
		for _, game := range m.GetGames() {
			rooms = append(rooms, game.GetRoomId())
		}
		rows = append(rows, append(row, NameOf(t, m.GetWinnerSeed()), Word(m.GetDecision()), strings.Join(rooms, " ")))
	}
	return rows
}

// NameOf is the name of a started tournament's seed, and is empty for 0.
func NameOf(t *pb.Tournament, seed uint32) string {
	if seed == 0 {
		return ""
	}
	return t.GetEntrants()[seed-1].GetName()
}

func number(n uint32) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n)
}
