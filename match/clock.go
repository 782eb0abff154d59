package match

import (
	"container/heap"
	"sync"
	"time"
)

// A clock is one goroutine that wakes its share of the rooms, each when it is due.
type clock struct {
	host    *Host
	agenda  agenda
	encoder encoder
	gauge   gauge

	booked chan struct{}
	mu     sync.Mutex
	// bookings have yet to go on the agenda.
	bookings []appointment
}

func newClock(h *Host) *clock { return &clock{host: h, booked: make(chan struct{}, 1)} }

// book has a room woken at a time, in place of its last appointment. The room is locked.
func (c *clock) book(r *Room, due time.Duration) {
	r.wakeAt = due
	r.appointments++
	c.mu.Lock()
	c.bookings = append(c.bookings, appointment{due, r, r.appointments})
	c.mu.Unlock()
	signal(c.booked)
}

func (c *clock) run() {
	timer := time.NewTimer(nap)
	defer timer.Stop()
	for {
		var wake <-chan time.Time
		if c.serve(); len(c.agenda) > 0 {
			timer.Reset(c.agenda[0].due - c.host.now())
			wake = timer.C
		} else {
			c.gauge.reset()
		}
		select {
		case <-wake:
		case <-c.booked:
			c.takeBookings()
		case <-c.host.ctx.Done():
			return
		}
	}
}

func (c *clock) takeBookings() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, a := range c.bookings {
		heap.Push(&c.agenda, a)
	}
	clear(c.bookings)
	c.bookings = c.bookings[:0]
}

// serve wakes the rooms that are due, each about once, so that an overloaded clock still hears of
// bookings and of its end.
func (c *clock) serve() {
	now := c.host.now()
	for range len(c.agenda) {
		first := &c.agenda[0]
		if first.due > now {
			return
		}
		began, lateness := now, now-first.due
		if next, keep := first.room.advance(first.number, now); keep {
			first.due = next
			heap.Fix(&c.agenda, 0)
		} else {
			heap.Pop(&c.agenda)
		}
		now = c.host.now()
		c.gauge.note(now, lateness, now-began, c.host.ticksPerSecond.Load())
	}
}

// onGrid is the first moment of the phase grid that is not before t.
func onGrid(t time.Duration) time.Duration { return (t + phaseGrid - 1).Truncate(phaseGrid) }

type appointment struct {
	due  time.Duration
	room *Room
	// number tells an appointment from a later one of its room, which voids it.
	number uint32
}

// An agenda is a heap, with the room that is due first on top.
type agenda []appointment

func (a *agenda) Len() int           { return len(*a) }
func (a *agenda) Less(i, j int) bool { return (*a)[i].due < (*a)[j].due }
func (a *agenda) Swap(i, j int)      { (*a)[i], (*a)[j] = (*a)[j], (*a)[i] }
func (a *agenda) Push(x any)         { *a = append(*a, x.(appointment)) }

func (a *agenda) Pop() any {
	n := len(*a) - 1
	(*a)[n] = appointment{}
	*a = (*a)[:n]
	return nil
}
