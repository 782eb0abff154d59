package lockstep

import (
	"errors"
	"fmt"
	"slices"
)

// A Run is a match together with its tick and the inputs on their way in. It never waits and never
// rolls back.
type Run struct {
	match   Match
	rules   Rules
	tick    uint32
	windows []window
	// next holds the commands and quits for the coming tick, and last what the latest tick was given.
	next, last []Input
	quits      []Quit
	log        []Entry
}

// An Entry is a line of a match's input log: a seat's input on a tick when it had a command, quit or
// changed its buttons.
type Entry struct {
	Tick  uint32
	Seat  int
	Input Input
}

// A Checkpoint is all that a Run needs, beside its set-up, to carry on.
type Checkpoint struct {
	Tick  uint32
	State []byte
	// Private and Quits have an element for each seat.
	Private [][]byte
	Quits   []Quit
	// Log is empty unless the game is recorded.
	Log []Entry
}

// NewRun starts a match.
func NewRun(game Game, setup Setup) (*Run, error) {
	match, err := game.Start(setup)
	if err != nil {
		return nil, err
	}
	seats := len(setup.Seats)
	return &Run{
		match: match, rules: game.Rules(), windows: make([]window, seats),
		next: make([]Input, seats), last: make([]Input, seats), quits: make([]Quit, seats),
	}, nil
}

// Match is the match, to look at. Only the Run may step it.
func (r *Run) Match() Match { return r.match }

// Tick is the last tick played. The first is 1.
func (r *Run) Tick() uint32 { return r.tick }

// Inputs is what the last tick was played with. It is valid until the next Step.
func (r *Run) Inputs() []Input { return r.last }

// Press offers the buttons that a seat holds from a tick on. They last until the next press, or
// until half a second passes without one.
func (r *Run) Press(seat int, tick, buttons uint32) error {
	if buttons&^r.rules.Buttons != 0 {
		return ErrUnknownButton
	}
	return r.windows[seat].offer(press{tick, buttons}, r.tick+1)
}

// Reconnect drops the presses that a seat's previous connection sent ahead.
func (r *Run) Reconnect(seat int) { r.windows[seat].restart(r.tick) }

// Command makes a command the seat's input for the next tick, in place of any before it.
func (r *Run) Command(seat int, command []byte) error {
	commanded, ok := r.match.(Commanded)
	if !ok {
		return fmt.Errorf("%s takes no commands", r.rules.Name)
	}
	if len(command) == 0 {
		return errors.New("the command is empty")
	}
	if err := commanded.CheckCommand(seat, command); err != nil {
		return err
	}
	r.next[seat].Command = slices.Clone(command)
	return nil
}

// Quit takes a seat out of the match on the next tick. Only a seat's first quit counts.
func (r *Run) Quit(seat int, why Quit) {
	if r.quits[seat] == 0 && r.next[seat].Quit == 0 {
		r.next[seat].Quit = why
	}
}

// Quitting reports whether the next tick holds a quit.
func (r *Run) Quitting() bool {
	return slices.ContainsFunc(r.next, func(in Input) bool { return in.Quit != 0 })
}

// QuitOf says why a seat has left the match, or is zero.
func (r *Run) QuitOf(seat int) Quit { return r.quits[seat] }

// Step plays the next tick.
func (r *Run) Step() Effects {
	r.tick++
	silenceTicks := uint32(max(r.rules.TicksPerSecond/2, 2*MaxLateTicks))
	for seat, in := range r.next {
		in.Buttons = r.windows[seat].take(r.tick, silenceTicks)
		if r.rules.Recorded && (in.Buttons != r.last[seat].Buttons || in.Command != nil || in.Quit != 0) {
			r.log = append(r.log, Entry{Tick: r.tick, Seat: seat, Input: in})
		}
		if in.Quit != 0 {
			r.quits[seat] = in.Quit
		}
		r.last[seat], r.next[seat] = in, Input{}
	}
	return r.match.Step(r.last)
}

// Checkpoint saves the run. Inputs that have not been played are left out.
func (r *Run) Checkpoint() Checkpoint {
	c := Checkpoint{
		Tick: r.tick, State: r.match.AppendState(nil), Private: make([][]byte, len(r.quits)),
		Quits: slices.Clone(r.quits), Log: slices.Clip(r.log),
	}
	if private, ok := r.match.(Private); ok {
		for seat := range c.Private {
			c.Private[seat] = private.AppendPrivate(nil, seat)
		}
	}
	return c
}

// Restore brings a new run to a checkpoint made with the same set-up.
func (r *Run) Restore(c Checkpoint) error {
	if len(c.Private) != len(r.quits) || len(c.Quits) != len(r.quits) {
		return fmt.Errorf("the checkpoint is for %d seats, not %d", len(c.Quits), len(r.quits))
	}
	if err := r.match.Restore(c.State); err != nil {
		return err
	}
	if private, ok := r.match.(Private); ok {
		for seat, state := range c.Private {
			if err := private.RestorePrivate(seat, state); err != nil {
				return fmt.Errorf("seat %d: %w", seat, err)
			}
		}
	}
	for _, entry := range c.Log {
		if entry.Seat < 0 || entry.Seat >= len(r.last) {
			return fmt.Errorf("the input log names seat %d", entry.Seat)
		}
		r.last[entry.Seat].Buttons = entry.Input.Buttons // So that their release is logged.
	}
	r.tick, r.quits, r.log = c.Tick, slices.Clone(c.Quits), slices.Clip(c.Log)
	return nil
}
