package lockstep

import (
	"errors"
	"fmt"
)

const (
	// MaxLateTicks is how long after its tick an input still counts.
	MaxLateTicks = 15
	// MaxLeadTicks is how far ahead an input may be stamped. It bounds a window's queue.
	MaxLeadTicks = 60
)

// Why an input was dropped.
var (
	ErrTooLate       = errors.New("the input is more than 15 ticks late")
	ErrTooEarly      = errors.New("the input is stamped more than 60 ticks ahead")
	ErrOutOfOrder    = errors.New("the input's stamp is not above the previous one")
	ErrUnknownButton = errors.New("the input holds a button that this game does not have")
)

// A press is the buttons held from a tick on.
type press struct{ tick, buttons uint32 }

// A window turns one seat's stamped inputs into buttons for every tick.
type window struct {
	// changes holds only inputs that differ from the one before, so a late run of repeats costs no ticks.
	changes []press
	newest  press
	held    uint32
	// heardAt is the last tick that the seat has vouched for.
	heardAt uint32
}

// offer takes an input when next is the tick about to be played.
func (w *window) offer(p press, next uint32) error {
	switch lead := int64(p.tick) - int64(next); {
	case lead < -MaxLateTicks:
		return ErrTooLate
	case lead > MaxLeadTicks:
		return ErrTooEarly
	case p == w.newest:
		return nil
	case p.tick <= w.newest.tick:
		return fmt.Errorf("%w, which was %d", ErrOutOfOrder, w.newest.tick)
	}
	if p.buttons != w.newest.buttons {
		w.changes = append(w.changes, p)
	}
	w.newest, w.heardAt = p, max(p.tick, next)
	return nil
}

// take returns the buttons of a tick. Late changes apply one a tick, so none is merged away.
func (w *window) take(tick, silenceTicks uint32) uint32 {
	switch {
	case len(w.changes) > 0 && w.changes[0].tick <= tick:
		w.held = w.changes[0].buttons
		w.changes = w.changes[:copy(w.changes, w.changes[1:])]
	case len(w.changes) == 0 && tick >= w.heardAt+silenceTicks:
		w.held, w.newest.buttons = 0, 0
	}
	return w.held
}

// restart forgets the inputs that have not been played, and lets stamps begin again.
func (w *window) restart(tick uint32) {
	w.changes, w.newest, w.heardAt = w.changes[:0], press{buttons: w.held}, min(w.heardAt, tick)
}
