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
	// first and last are the ends of the measured play, with gaps snapshots after the first.
	first, last time.Time
	gaps        int
}

// setClock starts the schedule anew, as the room does. What the room lost before it still counts
// against its rate.
func (t *timing) setClock(status *pb.RoomStatus) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interval, t.due = time.Duration(status.GetTickIntervalNs()), time.Time{}
}

func (t *timing) add(arrival time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	scheduled := !t.due.IsZero()
	if !scheduled || arrival.Before(t.due) {
		t.due = arrival
	}
	lateness := arrival.Sub(t.due)
	t.due = t.due.Add(t.interval)
	if !t.tally.measuring.Load() {
		return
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
