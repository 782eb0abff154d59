package replayfile

import (
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/matchd/matchd/internal/commands/console"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// showStudioGame prints each tick's events as spectators got them, since only the game knows their
// meaning. Under --json they are base64.
func showStudioGame(out *console.Console, playback *pb.Playback, s summary) error {
	type turn struct {
		Turn   uint32 `json:"turn"`
		Events []byte `json:"events"`
	}
	turns := []turn{}
	for _, snapshot := range playback.GetSnapshots() {
		if len(snapshot.GetEvents()) > 0 {
			turns = append(turns, turn{snapshot.GetTick(), snapshot.GetEvents()})
		}
	}
	s.Events = turns
	return out.Report(s, func(w io.Writer) {
		fmt.Fprintln(w, s.headline())
		for _, t := range turns {
			fmt.Fprintf(w, "%6d  %s\n", t.Turn, printable(t.Events))
		}
		for seat, result := range playback.GetResult().GetSeats() {
			if result.GetWon() && seat < len(s.Players) {
				fmt.Fprintf(w, "%q won.\n", s.Players[seat])
			}
		}
	})
}

// printable is a game's bytes as they are if they are plain text, and otherwise in hex.
func printable(data []byte) string {
	text := strings.Join(strings.Fields(string(data)), " ")
	if !utf8.Valid(data) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return hex.EncodeToString(data)
	}
	return text
}
