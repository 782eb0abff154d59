package bench

import (
	"sync"
	"time"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// minTimedSpan is the least play over which a room's rate means something.
const minTimedSpan = 5 * time.Second

// A timing follows one player's snapshots through one match: how late each comes, and how many a second.
type timing struct {
	tally *tally

	mu       sync.Mutex
	interval time.Duration
	// due is when the next snapshot would come by the quickest trip so far. It is zero until one has come.
	due time.Time
	// reset is set when the room's clock has been set anew since the last snapshot.
	reset bool
	// first and last are the ends of the measured play, with gaps snapshots after the first.
	first, last time.Time
	gaps        int
	closed      bool
}

// setClock starts the schedule anew, as the room does. A room also does that when it has fallen behind or
// waits for the store, so unless play has stopped or changed pace, the next snapshot is held to the old one.
func (t *timing) setClock(status *pb.RoomStatus) {
	t.mu.Lock()
	defer t.mu.Unlock()
	interval, phase := time.Duration(status.GetTickIntervalNs()), status.GetPhase()
	if interval != t.interval || phase != pb.RoomPhase_ROOM_PHASE_PLAYING && phase != pb.RoomPhase_ROOM_PHASE_SAVING {
		t.due = time.Time{}
	}
	t.interval, t.reset = interval, true
}

func (t *timing) add(arrival time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	scheduled := !t.due.IsZero()
	if !scheduled || arrival.Before(t.due) {
		t.due = arrival
	}
	lateness := arrival.Sub(t.due)
	if t.reset {
		t.due, t.reset = arrival, false
	}
	t.due = t.due.Add(t.interval)
	if !t.tally.measuring.Load() {
		// One snapshot after the window counts, or a stall at its end would go unseen.
		if t.first.IsZero() || t.closed {
			return
		}
		t.closed = true
	}
	if scheduled {
		t.tally.snapshotLateness.add(lateness)
	}
	if t.first.IsZero() {
		t.first = arrival
	} else {
		t.last, t.gaps = arrival, t.gaps+1
	}
}

func (t *timing) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if span := t.last.Sub(t.first); t.gaps > 0 && span >= minTimedSpan {
		t.tally.noteRate(float64(t.gaps) / span.Seconds())
	}
}
