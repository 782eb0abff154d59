// Package lockstep is the contract between a game and the server, and the pure machinery around it:
// input windows, stepping, checksums and prediction. It has no clock, socket or store.
//
// A match is its rules, its [Setup] and its accepted inputs. Given those, every machine must reach
// the same bytes, so a game uses integers and the seed: no floats, clock, map order or I/O.
// [Check] tests a game for this.
package lockstep

// A Game is a set of rules with its content. It is shared by every room, so it never changes.
type Game interface {
	Rules() Rules
	// Choose turns what a player named (a fighter, say; empty for the default) into their seat's
	// set-up. Its error is shown to the player.
	Choose(choice string) ([]byte, error)
	// Start returns a match at tick 0.
	Start(setup Setup) (Match, error)
}

// Rules describes a game to the server.
type Rules struct {
	// Name is the game's id in queues, rooms and replays.
	Name string
	// Version changes whenever the same set-up and inputs could give another match.
	Version uint32
	// ContentHash identifies the data that set-ups are made from.
	ContentHash string
	// Choices lists what Choose accepts, the default first.
	Choices        []string
	Seats          int
	TicksPerSecond int
	// Buttons is the mask of the buttons that a seat can hold. A game with none takes commands,
	// and its matches implement [Commanded].
	Buttons uint32
	// PlaysOn means that the game plays for an absent seat, so dropping out is no forfeit, and a
	// bot's seat needs no client.
	PlaysOn bool
	// Paced lets a lone human pause, speed up or skip the match.
	Paced bool
	// Recorded keeps the accepted inputs, for a replay.
	Recorded bool
}

// A Seed is a match's only source of chance. It stays secret while the match is live.
type Seed [16]byte

// A Setup is everything that a match starts from. Its bytes mean something only to the game.
type Setup struct {
	Seed Seed
	// Seats holds what Game.Choose returned for each seat.
	Seats [][]byte
	// Options applies to the whole match. It is empty for an ordinary one.
	Options []byte
}

// An Audience is a seat's index, or [Spectators].
type Audience int

// Spectators is the audience of everyone without a seat.
const Spectators Audience = -1

// A Match is one playing of a game. The server never calls it from two goroutines at once.
//
// The Append methods add to dst and return it, and change nothing that a checksum covers. For a
// fast game, they and Step should not allocate.
type Match interface {
	// Step plays one tick with one input for each seat, and keeps neither the slice nor its commands.
	Step(inputs []Input) Effects
	// AppendIntro encodes what an audience is told once: who is playing, and with what.
	AppendIntro(dst []byte, audience Audience) []byte
	// AppendView encodes what an audience sees now: enough to draw with no sim.
	AppendView(dst []byte, audience Audience) []byte
	// AppendEvents encodes what an audience saw happen in the last step; nothing for a quiet one.
	// Several ticks' events may be joined end to end, as a protobuf message of repeated fields can.
	AppendEvents(dst []byte, audience Audience) []byte
	// AppendState encodes all that the next steps depend on, the same on every machine.
	AppendState(dst []byte) []byte
	// Restore replaces the state with one saved by a match of the same set-up.
	Restore(state []byte) error
}

// An Input is what one seat does on one tick.
type Input struct {
	Buttons uint32
	Command []byte
	Quit    Quit
}

// Quit says why a seat leaves a match. It is given once, on one tick.
type Quit uint8

const (
	// Surrendered is the player's own choice.
	Surrendered Quit = iota + 1
	// Forfeited follows a drop with no return in time.
	Forfeited
)

// Effects is what a match asks of its room.
type Effects struct {
	// Commit has the match stored before anyone sees this tick, so that no crash takes it back.
	Commit bool
	// Result ends the match.
	Result   *Result
	Messages []Message
	Jobs     []Job
}

// A Result is how a match ended.
type Result struct {
	// Winners is empty for a draw.
	Winners []int
	// Detail is the game's own account. It is stored, and public.
	Detail []byte
}

// A Message goes to one seat alone, apart from its snapshots.
type Message struct {
	Seat    int
	Payload []byte
}

// A Job is work done off the tick, on its own copy of what it needs. The function that it returns is
// then called as a method of the match would be, and may change private state only. A job that
// panics, hangs or finds the pool full is dropped, so a match must not depend on one.
type Job func() (finish func() Effects)

// Commanded is a match that takes commands. A seat's latest command is the input of the next tick,
// and nobody else is shown it.
type Commanded interface {
	// CheckCommand refuses a command on arrival, with an error for its sender. Step must still cope
	// with any bytes, since a replay's inputs are not checked.
	CheckCommand(seat int, command []byte) error
}

// Predictable is a game of buttons with no secrets from its players. They get its state and each
// other's buttons, so they can run it ahead of the server.
type Predictable interface {
	// Mirror returns a match for a client to Restore, from a seat's intro.
	Mirror(intro []byte) (Match, error)
}

// Private is a match that keeps something for each seat apart from play. None of it is an input, so
// it reaches no view, checksum or replay.
type Private interface {
	// Receive handles a seat's private message. An error goes to the sender alone.
	Receive(seat int, payload []byte) (Effects, error)
	// Recap returns the payloads that bring a seat up to date after it joins or resumes.
	Recap(seat int) [][]byte
	// Paused reports that the match waits for a private message. No tick is played meanwhile,
	// except one in which a seat quits.
	Paused() bool
	AppendPrivate(dst []byte, seat int) []byte
	RestorePrivate(seat int, state []byte) error
}
