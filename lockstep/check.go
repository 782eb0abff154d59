package lockstep

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// Check plays a match to its result, or for maxTicks, and reports the first sign that the game is not
// deterministic. Before every tick it saves the match; a new match and one that has run ahead are
// both restored from that, and must step to the same state, views, events and result. Then the whole
// match is replayed from its inputs alone.
//
// The checksum that it returns covers every tick's state, and makes a good golden value.
func Check(game Game, setup Setup, maxTicks int, inputs func(tick int) []Input) (uint32, error) {
	live, err := game.Start(setup)
	if err != nil {
		return 0, err
	}
	rewound, err := game.Start(setup)
	if err != nil {
		return 0, err
	}
	var (
		played [][]Input
		seen   []outcome
		trail  []byte
	)
	for tick := 1; tick <= maxTicks; tick++ {
		saved, in := live.AppendState(nil), slices.Clone(inputs(tick))
		want := stepAndObserve(live, in)
		fresh, err := game.Start(setup)
		if err != nil {
			return 0, err
		}
		// The rewound match goes twice, so that it is restored from both the past and the future.
		for _, match := range []Match{fresh, rewound, rewound} {
			if err := match.Restore(saved); err != nil {
				return 0, fmt.Errorf("tick %d: restore: %w", tick, err)
			}
			if part := want.differs(stepAndObserve(match, in)); part != "" {
				return 0, fmt.Errorf("tick %d: the %s differs after a save and restore", tick, part)
			}
		}
		played, seen = append(played, in), append(seen, want)
		trail = binary.BigEndian.AppendUint32(trail, Checksum(want.state))
		if want.result != nil {
			break
		}
	}

	replayed, err := game.Start(setup)
	if err != nil {
		return 0, err
	}
	for i, in := range played {
		if part := seen[i].differs(stepAndObserve(replayed, in)); part != "" {
			return 0, fmt.Errorf("tick %d: the %s differs in a replay", i+1, part)
		}
	}
	return Checksum(trail), nil
}

// An outcome is all that can be observed of one step.
type outcome struct {
	state, views, events []byte
	result               *Result
}

func stepAndObserve(match Match, inputs []Input) outcome {
	o := outcome{result: match.Step(inputs).Result}
	for audience := Spectators; int(audience) < len(inputs); audience++ {
		o.views = match.AppendView(o.views, audience)
		o.events = match.AppendEvents(o.events, audience)
	}
	o.state = match.AppendState(nil)
	return o
}

func (o outcome) differs(other outcome) (part string) {
	switch a, b := o.result, other.result; {
	case !bytes.Equal(o.state, other.state):
		return "state"
	case !bytes.Equal(o.views, other.views):
		return "view"
	case !bytes.Equal(o.events, other.events):
		return "list of events"
	case (a == nil) != (b == nil),
		a != nil && (!slices.Equal(a.Winners, b.Winners) || !bytes.Equal(a.Detail, b.Detail)):
		return "result"
	}
	return ""
}
