// Package replayfile is `matchd replay verify` and `matchd replay show`.
package replayfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/internal/commands/battlelog"
	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/replay"
	sim "github.com/matchd/matchd/sim/battle"
)

// Commands is the two subcommands.
type Commands struct {
	Verify verify `cmd:"" help:"Play a replay again, and compare every turn with its recording."`
	Show   show   `cmd:"" help:"Print a replay's log."`
}

type verify struct {
	File string `arg:"" help:"A replay file, as /replays/<room id> gives it."`
}

type show struct {
	File string `arg:"" help:"A replay file, as /replays/<room id> gives it."`
}

// A summary is what both commands print under --json.
type summary struct {
	Room         string   `json:"room"`
	Game         string   `json:"game"`
	RulesVersion uint32   `json:"rules_version"`
	ContentHash  string   `json:"content_hash"`
	Players      []string `json:"players"`
	Winner       *int     `json:"winner"`
	Winners      []int    `json:"winners"`
	Turns        uint32   `json:"turns"`
	Verified     bool     `json:"verified"`
	Events       any      `json:"events,omitempty"`
}

func (c *verify) Run(out *console.Console, games []lockstep.Game) error {
	_, s, err := load(c.File, games)
	if err != nil {
		return err
	}
	return out.Report(s, func(w io.Writer) {
		fmt.Fprintf(w, "%s: all %d turns and the result are as recorded.\n%s\n", out.Paint(console.Green, "Verified"), s.Turns, s.headline())
	})
}

func (c *show) Run(out *console.Console, games []lockstep.Game) error {
	playback, s, err := load(c.File, games)
	if err != nil {
		return err
	}
	if s.Game != battle.Name {
		return showStudioGame(out, playback, s)
	}
	var events []byte
	for _, snapshot := range playback.GetSnapshots() {
		events = append(events, snapshot.GetEvents()...)
	}
	log, err := battlelog.Decode(playback.GetIntro(), events, playback.GetResult().GetDetail())
	if err != nil {
		return err
	}
	s.Events = log.Account().Events
	return out.Report(s, func(w io.Writer) {
		fmt.Fprintln(w, s.headline())
		log.Print(w, out)
	})
}

func load(path string, games []lockstep.Game) (*pb.Playback, summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, summary{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, replay.MaxBytes+1))
	if err != nil {
		return nil, summary{}, err
	}
	// A replay holds its own skills, so any catalog will do.
	playback, err := replay.Verify(data, append([]lockstep.Game{battle.New(sim.DefaultCatalog())}, games...)...)
	if err != nil {
		return nil, summary{}, fmt.Errorf("%s: %w", path, err)
	}

	room := playback.GetRoom()
	s := summary{
		Room: room.GetId(), Game: room.GetGame(), RulesVersion: room.GetRulesVersion(), ContentHash: room.GetContentHash(),
		Turns: playback.GetResult().GetTicks(), Verified: true, Winners: []int{},
	}
	for _, player := range room.GetPlayers() {
		s.Players = append(s.Players, player.GetName())
	}
	for seat, result := range playback.GetResult().GetSeats() {
		if result.GetWon() {
			s.Winners = append(s.Winners, seat)
		}
	}
	if len(s.Winners) == 1 {
		s.Winner = &s.Winners[0]
	}
	return playback, s, nil
}

// headline quotes the file's own text, so that none of it can steer a terminal.
func (s summary) headline() string {
	var players []string
	for _, name := range s.Players {
		players = append(players, fmt.Sprintf("%q", name))
	}
	return fmt.Sprintf("%s in room %q (%s rules version %d, content %q)", strings.Join(players, " against "), s.Room, s.Game, s.RulesVersion, s.ContentHash)
}
