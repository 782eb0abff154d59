package match

import (
	"container/heap"
	"sync/atomic"
	"time"
)

// A clock is one goroutine that wakes its share of the rooms, each when it is due.
type clock struct {
	host     *Host
	arrivals chan *Room
	agenda   agenda

	// strain is the lesser mean lateness of the last two windows, so that one stall does not count.
	strain              atomic.Int64
	windowEnds          time.Duration
	lateness, priorMean time.Duration
	wakes               int64
}

func newClock(h *Host) *clock { return &clock{host: h, arrivals: make(chan *Room, 1)} }

func (c *clock) add(r *Room) {
	select {
	case c.arrivals <- r:
	case <-c.host.ctx.Done():
	}
}

func (c *clock) run() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		var wake <-chan time.Time
		if c.serve(); len(c.agenda) > 0 {
			timer.Reset(c.agenda[0].due - c.host.now())
			wake = timer.C
		} else {
			c.strain.Store(0)
		}
		select {
		case <-wake:
		case r := <-c.arrivals:
			heap.Push(&c.agenda, appointment{due: c.host.now(), room: r})
		case <-c.host.ctx.Done():
			return
		}
	}
}

// serve wakes the rooms that are due, each about once, so that an overloaded clock still hears of
// arrivals and of its end.
func (c *clock) serve() {
	for range len(c.agenda) {
		first, now := &c.agenda[0], c.host.now()
		if first.due > now {
			return
		}
		c.measure(now, now-first.due)
		if next, open := first.room.advance(now); open {
			first.due = next
			heap.Fix(&c.agenda, 0)
		} else {
			c.host.remove(heap.Pop(&c.agenda).(appointment).room)
		}
	}
}

func (c *clock) measure(now, lateness time.Duration) {
	c.lateness += lateness
	c.wakes++
	if now >= c.windowEnds {
		mean := c.lateness / time.Duration(c.wakes)
		c.strain.Store(int64(min(mean, c.priorMean)))
		c.priorMean, c.lateness, c.wakes, c.windowEnds = mean, 0, 0, now+strainWindow
	}
}

// onGrid is the first moment of the phase grid that is not before t.
func onGrid(t time.Duration) time.Duration { return (t + phaseGrid - 1).Truncate(phaseGrid) }

type appointment struct {
	due  time.Duration
	room *Room
}

// An agenda is a heap, with the room that is due first on top.
type agenda []appointment

func (a *agenda) Len() int           { return len(*a) }
func (a *agenda) Less(i, j int) bool { return (*a)[i].due < (*a)[j].due }
func (a *agenda) Swap(i, j int)      { (*a)[i], (*a)[j] = (*a)[j], (*a)[i] }
func (a *agenda) Push(x any)         { *a = append(*a, x.(appointment)) }

func (a *agenda) Pop() any {
	n := len(*a) - 1
	last := (*a)[n]
	(*a)[n] = appointment{}
	*a = (*a)[:n]
	return last
}
