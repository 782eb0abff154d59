package tournament

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/lobby/bracket"
	"github.com/matchd/matchd/lobby/tournament/export"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A side's line is its seed, its name and a mark. Four rounds of them fit 100 columns.
const (
	nameColumns = 14
	sideColumns = len("16 ") + nameColumns + len(" 2")
)

// draw writes the entrants or, after the start, the bracket.
func draw(w io.Writer, out *console.Console, t *pb.Tournament) {
	s, b := t.GetSettings(), bracket.Bracket{Bracket: t.GetBracket()}
	state := export.Word(t.GetState())
	if b.GetPaused() && t.GetState() != pb.TournamentState_TOURNAMENT_STATE_CANCELLED {
		state = "paused"
	}
	if t.GetDelayed() {
		state += fmt.Sprintf(", as it was %d s ago", s.GetSpectatorDelaySeconds())
	}
	fmt.Fprintf(w, "%s: %s, %d of %d seats, %s\n%s\n\n", out.Paint(console.Bold, s.GetName()), s.GetGame(), len(t.GetEntrants()), s.GetSize(), state, t.GetLink())
	if b.Bracket == nil {
		drawEntrants(w, t)
		return
	}
	drawBracket(w, out, t)
	if b.GetFinishedAtMs() != 0 {
		fmt.Fprintf(w, "\nChampion: %s\n", out.Paint(console.Green, cmp.Or(export.NameOf(t, b.GetChampionSeed()), "none")))
	}
	if at := t.GetConfirmsAtMs(); at != 0 {
		fmt.Fprintf(w, "The standings become final in %s.\n", clock(at-t.GetAsOfMs()))
	}
}

func drawEntrants(w io.Writer, t *pb.Tournament) {
	widest := 0
	for _, en := range t.GetEntrants() {
		widest = max(widest, columns(en.GetName()))
	}
	for _, en := range t.GetEntrants() {
		note := "joined"
		switch {
		case en.GetBot() != "":
			note = "bot"
		case en.GetPlayerId() == "":
			note = "join link not used"
		case t.GetSettings().GetCheckIn() && !en.GetCheckedIn():
			note = "not checked in"
		}
		fmt.Fprintf(w, "%2d %s  %s\n", en.GetSeed(), fit(en.GetName(), widest), note)
	}
	if at := t.GetSettings().GetStartsAtMs(); at != 0 {
		fmt.Fprintf(w, "It starts at %s.\n", time.UnixMilli(at).Format(time.RFC3339))
	}
}

// drawBracket gives each round a column. A match's sides lie level with the middles of its feeders, and
// its number and state lie between them.
func drawBracket(w io.Writer, out *console.Console, t *pb.Tournament) {
	b := bracket.Bracket{Bracket: t.GetBracket()}
	rounds, blank := bracket.Rounds(b.Size()), strings.Repeat(" ", sideColumns)
	lines := make([]string, 2*b.Size()-1)
	var heading strings.Builder
	for round := 1; round <= rounds; round++ {
		column := make([]string, len(lines))
		span, top := 1<<round, 1<<(round-1)-1
		for _, m := range b.Matches {
			if int(m.GetRound()) != round {
				continue
			}
			for row := top + 1; row < top+span; row++ {
				column[row] = blank + " │ "
			}
			column[top], column[top+span] = drawSide(out, t, m, 0)+" ┐ ", drawSide(out, t, m, 1)+" ┘ "
			joint := " ├ "
			if round == rounds {
				joint = " │ "
			}
			column[top+span/2] = drawState(out, t, m) + joint
			if top < span {
				heading.WriteString(fit(b.RoundName(uint32(round))+bestOf(m), sideColumns+len(" | ")))
			}
			top += 2 * span
		}
		for row := range lines {
			lines[row] += cmp.Or(column[row], blank+"   ")
		}
	}
	fmt.Fprintln(w, out.Paint(console.Bold, strings.TrimRight(heading.String(), " ")))
	for _, line := range lines {
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

func bestOf(m *pb.BracketMatch) string {
	if m.GetBestOf() == 1 {
		return ""
	}
	return fmt.Sprintf(" Bo%d", m.GetBestOf())
}

func drawSide(out *console.Console, t *pb.Tournament, m *pb.BracketMatch, i int) string {
	side := m.GetSides()[i]
	switch {
	case side.GetBye():
		return out.Paint(console.Dim, fit("   (bye)", sideColumns))
	case side.GetSeed() == 0:
		return out.Paint(console.Dim, fit("   ...", sideColumns))
	}
	mark := " "
	switch {
	case side.GetReady() && m.GetState() == pb.MatchState_MATCH_STATE_CALLED:
		mark = "✓"
	case len(m.GetGames()) > 0 || m.GetDecision() == pb.Decision_DECISION_ORGANISER:
		mark = fmt.Sprint(side.GetWins())
	}
	line := fmt.Sprintf("%2d %s %s", side.GetSeed(), fit(export.NameOf(t, side.GetSeed()), nameColumns), mark)
	switch {
	case m.GetState() != pb.MatchState_MATCH_STATE_DECIDED:
		return line
	case side.GetSeed() == m.GetWinnerSeed():
		return out.Paint(console.Bold, line)
	default:
		return out.Paint(console.Dim, line)
	}
}

func drawState(out *console.Console, t *pb.Tournament, m *pb.BracketMatch) string {
	state, colour := "", console.Dim
	switch {
	case m.GetState() == pb.MatchState_MATCH_STATE_PLAYING:
		state, colour = "live", console.Green
	case m.GetHeld():
		state, colour = "held", console.Yellow
	case m.GetState() == pb.MatchState_MATCH_STATE_CALLED:
		state, colour = "called "+clock(max(m.GetDeadlineAtMs()-t.GetAsOfMs(), m.GetDeadlineLeftMs())), console.Yellow
	case m.GetDecision() != pb.Decision_DECISION_PLAYED:
		state = strings.ReplaceAll(export.Word(m.GetDecision()), "_", " ")
	}
	return out.Paint(colour, fit(fmt.Sprintf("   #%d %s", m.GetNumber(), state), sideColumns))
}

func clock(ms int64) string {
	seconds := max(ms+999, 0) / 1000
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// fit pads or cuts text to a number of a terminal's columns.
func fit(text string, to int) string {
	if columns(text) > to {
		runes := []rune(text)
		for columns(string(runes)) >= to {
			runes = runes[:len(runes)-1]
		}
		text = string(runes) + "…"
	}
	return text + strings.Repeat(" ", to-columns(text))
}

// columns counts Hangul, other East Asian characters and emoji as two, and combining marks as none.
func columns(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
