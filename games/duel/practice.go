package duel

import (
	"errors"

	"google.golang.org/protobuf/proto"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/duel"
)

// PracticeOptions returns the [lockstep.Setup] options of a practice room, whose learner must take
// seat 0. The drill is empty against an ordinary bot. The error is fit to show to the player.
func PracticeOptions(drill string) ([]byte, error) {
	options := &matchdv1.DuelOptions{Practice: true, Drill: drill}
	if _, err := formatOf(options); err != nil {
		return nil, err
	}
	return proto.Marshal(options)
}

func formatOf(options *matchdv1.DuelOptions) (duel.Format, error) {
	format := duel.Online()
	if options.GetPractice() {
		// The prompt has had its own time, so only a countdown is left of the break.
		format.BreakFrames = duel.ReadyFrames
	}
	if options.GetDrill() == "" {
		return format, nil
	}
	if !options.GetPractice() {
		return format, errors.New("a drill is for practice only")
	}
	drill, err := duel.FindDrill(options.GetDrill())
	format.StartDistance = drill.Distance
	return format, err
}
