package tournament

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/matchd/matchd/internal/commands/remote"
	"github.com/matchd/matchd/lobby/tournament/export"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// watchEvery keeps a countdown's seconds ticking.
const watchEvery = 500 * time.Millisecond

const clearScreen = "\x1b[H\x1b[2J"

type showCommand struct {
	Event
	Watch bool `help:"Keep it current until the tournament ends. With --json, print it then."`
}

func (c *showCommand) Run(ctx context.Context, d *desk) error {
	t, err := d.get(ctx, c.ID)
	if err != nil {
		return err
	}
	for shown := ""; c.Watch && t.GetState() < pb.TournamentState_TOURNAMENT_STATE_FINISHED && ctx.Err() == nil; {
		shown = d.redraw(t, err, shown)
		time.Sleep(watchEvery)
		var latest *pb.Tournament
		if latest, err = d.get(ctx, c.ID); err == nil {
			t = latest
		} else if !errors.Is(err, remote.ErrUnreachable) && !errors.Is(err, remote.ErrUnavailable) && ctx.Err() == nil {
			return err
		}
	}
	return d.out.Report(reportOf(t), func(w io.Writer) {
		if c.Watch && d.out.Colour {
			fmt.Fprint(w, clearScreen)
		}
		draw(w, d.out, t)
	})
}

// redraw shows a tournament, and why it may be stale, unless that is what was shown last.
func (d *desk) redraw(t *pb.Tournament, stale error, last string) (shown string) {
	var page strings.Builder
	if draw(&page, d.out, t); stale != nil {
		fmt.Fprintf(&page, "\n%v; trying again\n", stale)
	}
	shown, before, after := page.String(), clearScreen, ""
	if !d.out.Colour { // Pages follow each other, so a countdown's tick is not worth one.
		state, _ := json.Marshal(reportOf(t)) // It holds only numbers and text.
		shown, before, after = fmt.Sprint(string(state), stale != nil), "", "\n"
	}
	if shown != last && !d.out.JSON {
		fmt.Fprint(d.out.Out, before, page.String(), after)
	}
	return shown
}

type listCommand struct{}

func (listCommand) Run(ctx context.Context, d *desk) error {
	list, err := d.ListTournaments(ctx, &pb.ListTournamentsRequest{})
	if err != nil {
		return err
	}
	reports := []report{}
	for _, t := range list.GetTournaments() {
		reports = append(reports, reportOf(t))
	}
	return d.out.Report(map[string]any{"tournaments": reports}, func(w io.Writer) {
		for _, r := range reports {
			fmt.Fprintf(w, "%s  %-12s  %-6s  %2d/%-2d  %s\n", r.ID, r.State, r.Game, len(r.Entrants), r.Size, r.Name)
		}
		if len(reports) == 0 {
			fmt.Fprintln(w, "There are no open tournaments.")
		}
	})
}

type exportCommand struct {
	Event
	Format string `default:"viewer" enum:"viewer,standings,matches" help:"viewer is brackets-viewer's JSON; standings and matches are CSV."`
}

func (c *exportCommand) Run(ctx context.Context, d *desk) error {
	format := map[string]pb.ExportFormat{
		"viewer":    pb.ExportFormat_EXPORT_FORMAT_BRACKETS_VIEWER,
		"standings": pb.ExportFormat_EXPORT_FORMAT_STANDINGS_CSV,
		"matches":   pb.ExportFormat_EXPORT_FORMAT_MATCHES_CSV,
	}[c.Format]
	return d.export(ctx, c.ID, format)
}

func (d *desk) export(ctx context.Context, id string, format pb.ExportFormat) error {
	file, err := d.ExportTournament(ctx, &pb.ExportTournamentRequest{TournamentId: id, Format: format})
	if err != nil {
		return err
	}
	if format == pb.ExportFormat_EXPORT_FORMAT_BRACKETS_VIEWER {
		_, err = d.out.Out.Write(file.GetContent())
		return err
	}
	return d.out.Report(map[string]string{"file_name": file.GetFileName(), "csv": string(file.GetContent())},
		func(w io.Writer) { _, _ = w.Write(file.GetContent()) })
}

type linksCommand struct{ Event }

func (c *linksCommand) Run(ctx context.Context, d *desk) error {
	t, err := d.get(ctx, c.ID)
	if err != nil {
		return err
	}
	d.warnOfLinks(t)
	return d.export(ctx, c.ID, pb.ExportFormat_EXPORT_FORMAT_JOIN_LINKS_CSV)
}

type logCommand struct{ Event }

func (c *logCommand) Run(ctx context.Context, d *desk) error {
	t, err := d.get(ctx, c.ID)
	if err != nil {
		return err
	}
	if t.GetDesk() == nil {
		return errors.New("only an organiser may read the log: give --admin-key or --token")
	}
	type line struct {
		At     time.Time `json:"at"`
		By     string    `json:"by"`
		Action string    `json:"action"`
	}
	var lines []line
	for _, entry := range t.GetDesk().GetLog() {
		lines = append(lines, line{time.UnixMilli(entry.GetAtMs()), entry.GetBy(), entry.GetAction()})
	}
	return d.out.Report(map[string]any{"log": lines}, func(w io.Writer) {
		for _, l := range lines {
			fmt.Fprintf(w, "%s  %s %s\n", l.At.Format(time.DateTime), l.By, l.Action)
		}
	})
}

// A report is a tournament under --json.
type report struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Game     string          `json:"game"`
	Size     uint32          `json:"size"`
	State    string          `json:"state"`
	Paused   bool            `json:"paused"`
	Link     string          `json:"link"`
	Champion *string         `json:"champion"`
	Entrants []entrantReport `json:"entrants"`
	Matches  []matchReport   `json:"matches"`
}

type entrantReport struct {
	Name      string `json:"name"`
	Seed      uint32 `json:"seed"`
	PlayerID  string `json:"player_id"`
	Bot       bool   `json:"bot"`
	CheckedIn bool   `json:"checked_in"`
	JoinLink  string `json:"join_link"`
	Left      string `json:"left"`
	Place     uint32 `json:"place"`
}

type matchReport struct {
	Match      uint32    `json:"match"`
	Round      uint32    `json:"round"`
	BestOf     uint32    `json:"best_of"`
	State      string    `json:"state"`
	Held       bool      `json:"held"`
	Seeds      [2]uint32 `json:"seeds"`
	Wins       [2]uint32 `json:"wins"`
	WinnerSeed uint32    `json:"winner_seed"`
	Decision   string    `json:"decision"`
	RoomID     string    `json:"room_id"`
}

func reportOf(t *pb.Tournament) report {
	s, b := t.GetSettings(), t.GetBracket()
	r := report{
		ID: t.GetId(), Name: s.GetName(), Game: s.GetGame(), Size: s.GetSize(), State: export.Word(t.GetState()),
		Paused: b.GetPaused(), Link: t.GetLink(), Entrants: []entrantReport{}, Matches: []matchReport{},
	}
	if seed := b.GetChampionSeed(); seed != 0 {
		r.Champion = new(export.NameOf(t, seed))
	}
	for i, en := range t.GetEntrants() {
		r.Entrants = append(r.Entrants, entrantReport{
			Name: en.GetName(), Seed: en.GetSeed(), PlayerID: en.GetPlayerId(), Bot: en.GetBot() != "",
			CheckedIn: en.GetCheckedIn(), JoinLink: joinLinkOf(t, en.GetId()),
		})
		if b != nil {
			r.Entrants[i].Left, r.Entrants[i].Place = export.Word(b.GetSeeds()[i].GetDeparture()), b.GetSeeds()[i].GetPlace()
		}
	}
	for _, m := range b.GetMatches() {
		upper, lower := m.GetSides()[0], m.GetSides()[1]
		r.Matches = append(r.Matches, matchReport{
			Match: m.GetNumber(), Round: m.GetRound(), BestOf: m.GetBestOf(), State: export.Word(m.GetState()), Held: m.GetHeld(),
			Seeds: [2]uint32{upper.GetSeed(), lower.GetSeed()}, Wins: [2]uint32{upper.GetWins(), lower.GetWins()},
			WinnerSeed: m.GetWinnerSeed(), Decision: export.Word(m.GetDecision()), RoomID: m.GetRoomId(),
		})
	}
	return r
}

func joinLinkOf(t *pb.Tournament, entrantID uint32) string {
	for _, link := range t.GetDesk().GetJoinLinks() {
		if link.GetEntrantId() == entrantID {
			return link.GetLink()
		}
	}
	return ""
}
