package tournament

import (
	"context"
	"fmt"
	"slices"

	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/tournament/export"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Export makes a file of an event as the caller may see it.
func (ts *Tournaments) Export(ctx context.Context, id string, by Caller, format pb.ExportFormat) (*pb.ExportTournamentResponse, error) {
	e, err := ts.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := e.admit(by, spectator); err != nil {
		return nil, err
	}
	view := e.view(e.roleOf(by))
	if !e.started() {
		view.Bracket = e.emptyBracket()
	}
	csv := func(name string, rows [][]string) *pb.ExportTournamentResponse {
		return &pb.ExportTournamentResponse{Content: export.CSV(rows), ContentType: "text/csv; charset=utf-8", FileName: id + "-" + name + ".csv"}
	}
	switch format {
	case pb.ExportFormat_EXPORT_FORMAT_UNSPECIFIED, pb.ExportFormat_EXPORT_FORMAT_BRACKETS_VIEWER:
		content, err := export.BracketsViewer(view)
		return &pb.ExportTournamentResponse{Content: content, ContentType: "application/json", FileName: id + ".json"}, err
	case pb.ExportFormat_EXPORT_FORMAT_STANDINGS_CSV:
		return csv("standings", export.Standings(view)), nil
	case pb.ExportFormat_EXPORT_FORMAT_MATCHES_CSV:
		return csv("matches", export.Matches(view)), nil
	case pb.ExportFormat_EXPORT_FORMAT_JOIN_LINKS_CSV:
		if err := e.admit(by, organiser); err != nil {
			return nil, err
		}
		return csv("links", e.joinLinkRows()), nil
	}
	return nil, invalid("%d is not a format", format)
}

// emptyBracket is the event's shape before the draw, with every side undecided.
func (e *event) emptyBracket() *pb.Bracket {
	empty := &pb.Bracket{}
	for _, m := range bracket.New(e.rules(), nil, e.nowMs).Matches {
		empty.Matches = append(empty.Matches, &pb.BracketMatch{
			Number: m.GetNumber(), Round: m.GetRound(), BestOf: m.GetBestOf(),
			State: pb.MatchState_MATCH_STATE_WAITING, Sides: []*pb.BracketSide{{}, {}},
		})
	}
	return empty
}

// joinLinkRows has a row for each person, and after our own columns every one that any list brought.
func (e *event) joinLinkRows() [][]string {
	// A sheet may have two columns under one header.
	type column struct {
		header string
		nth    int
	}
	var columns []column
	rows := [][]string{{"name", "seed", "player_id", "join_link"}}
	own := len(rows[0])
	for _, en := range e.people() {
		row := []string{nameOf(en), fmt.Sprint(seedOf(en)), en.GetEntrant().GetPlayerId(), e.joinLink(en)}
		seen := map[string]int{}
		for _, cell := range en.GetCells() {
			c := column{cell.GetColumn(), seen[cell.GetColumn()]}
			if seen[c.header]++; !slices.Contains(columns, c) {
				columns, rows[0] = append(columns, c), append(rows[0], c.header)
			}
			row = append(row, make([]string, len(rows[0])-len(row))...)
			row[own+slices.Index(columns, c)] = cell.GetValue()
		}
		rows = append(rows, row)
	}
	return rows
}
