package client

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Handlers is how a program follows a room. Any may be nil. They are called one at a time and in
// order, and must return promptly. They may call the Room's methods, except Wait.
type Handlers struct {
	// Welcome replaces all that is known of the room. It comes first, and again after a resume or a gap.
	Welcome func(*Room, *pb.Welcome)
	// Snapshot is each tick that the server sends, once its checksum has been checked.
	Snapshot func(*Room, *pb.Snapshot)
	Status   func(*Room, *pb.RoomStatus)
	Private  func(room *Room, payload []byte)
	// Refusal is an input, a command or a private message that the server turned down.
	Refusal func(*Room, *pb.Error)

	// Frame drives a player in a game of buttons. It is called for each tick, ahead of the server, and
	// returns the buttons to hold InputDelayTicks later. For a predictable game, predicted is the match
	// at that tick, to draw or to decide from, and is valid during the call.
	Frame func(tick uint32, predicted lockstep.Match) (buttons uint32)
	// InputsPerSecond, for load tests, sends buttons at this steady rate rather than on each change.
	InputsPerSecond float64
}

// Stats counts what has happened to a client in a room.
type Stats struct {
	// Desyncs is checksums that could not be reproduced. Each is followed by a new Welcome.
	Desyncs int
	// Resumes is the times that the room was entered again after a lost connection.
	Resumes int
	Inputs  int
}

// ErrLeft is Wait's error for a room that the client left, by Leave or by entering another.
var ErrLeft = errors.New("the client left the room")

// A Room is the client's presence in a room, as a player or a spectator.
type Room struct {
	client   *Client
	id       string
	entry    *pb.ClientMessage // The Join or the Watch, which is sent again to resume.
	handlers Handlers
	welcomed chan struct{}
	// ctx ends with the room. Unless there is a result, its cause is why.
	ctx    context.Context
	stop   context.CancelCauseFunc
	result atomic.Pointer[pb.Result]

	desyncs, resumes, inputs atomic.Int32
	// inside is set from a welcome to the next drop.
	inside atomic.Bool

	// mu guards the rest, and is held over handlers.
	mu sync.Mutex
	// entered is set by the first welcome, and resuming by a drop after it. While synced is unset,
	// messages are skipped until the next welcome.
	entered, resuming, synced bool
	playing                   bool
	prediction                *lockstep.Prediction
	tick                      uint32
	confirmed                 []lockstep.Input
	pacer                     pacer
	sender                    sender
}

// Join takes the player's seat in a room, and returns once welcomed. The context bounds only that.
func (c *Client) Join(ctx context.Context, roomID string, handlers Handlers) (*Room, error) {
	c.mu.Lock()
	c.joinedID = roomID
	c.mu.Unlock()
	return c.enter(ctx, roomID, handlers, &pb.ClientMessage{Kind: &pb.ClientMessage_Join{Join: &pb.Join{RoomId: roomID}}})
}

// Watch enters a room as a spectator, and returns once welcomed. The key is empty, except for a
// practice room.
func (c *Client) Watch(ctx context.Context, roomID, watchKey string, handlers Handlers) (*Room, error) {
	watch := &pb.Watch{RoomId: roomID, WatchKey: watchKey}
	return c.enter(ctx, roomID, handlers, &pb.ClientMessage{Kind: &pb.ClientMessage_Watch{Watch: watch}})
}

func (c *Client) enter(ctx context.Context, roomID string, handlers Handlers, entry *pb.ClientMessage) (*Room, error) {
	entry.RequestId = c.requestIDs.Add(1)
	r := &Room{client: c, id: roomID, entry: entry, handlers: handlers, welcomed: make(chan struct{})}
	r.ctx, r.stop = context.WithCancelCause(c.ctx)
	if old := c.room.Load(); old != nil {
		old.Leave()
	}
	c.room.Store(r)
	r.enter()
	select {
	case <-r.welcomed:
		return r, nil
	case <-r.ctx.Done():
		if r.result.Load() != nil {
			return r, nil
		}
		return nil, context.Cause(r.ctx)
	case <-ctx.Done():
		r.Leave()
		return nil, context.Cause(ctx)
	}
}

// enter asks to be let in. If that cannot be sent, the next connection asks.
func (r *Room) enter() { _ = r.send(r.entry) }

// ID is the room's id.
func (r *Room) ID() string { return r.id }

// Wait returns the room's result, once it is stored.
func (r *Room) Wait(ctx context.Context) (*pb.Result, error) {
	select {
	case <-r.ctx.Done():
		if result := r.result.Load(); result != nil {
			return result, nil
		}
		return nil, context.Cause(r.ctx)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Stats returns the counts so far.
func (r *Room) Stats() Stats {
	return Stats{Desyncs: int(r.desyncs.Load()), Resumes: int(r.resumes.Load()), Inputs: int(r.inputs.Load())}
}

// Command sends a move in a game of commands, such as a BattleCommand.
func (r *Room) Command(command proto.Message) error {
	payload, err := proto.Marshal(command)
	if err != nil {
		return err
	}
	return r.RawCommand(payload)
}

// RawCommand is Command for a game whose commands are not protobuf.
func (r *Room) RawCommand(payload []byte) error {
	return r.act(&pb.ClientMessage{Kind: &pb.ClientMessage_Command{Command: &pb.Command{Payload: payload}}})
}

// SendPrivate sends the game a message that is no part of play.
func (r *Room) SendPrivate(message proto.Message) error {
	payload, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	return r.act(&pb.ClientMessage{Kind: &pb.ClientMessage_Private{Private: &pb.Private{Payload: payload}}})
}

// SetPace pauses, speeds up or skips a solo match.
func (r *Room) SetPace(pace pb.Pace) error {
	return r.act(&pb.ClientMessage{Kind: &pb.ClientMessage_SetPace{SetPace: &pb.SetPace{Pace: pace}}})
}

// Surrender gives up the match. Wait then has the result.
func (r *Room) Surrender() error {
	return r.act(&pb.ClientMessage{Kind: &pb.ClientMessage_Surrender{}})
}

// Leave exits the room. For a player it is a drop: the match goes on, and Join resumes it.
func (r *Room) Leave() { r.leave(ErrLeft) }

func (r *Room) leave(cause error) {
	_ = r.send(&pb.ClientMessage{Kind: &pb.ClientMessage_Leave{}}) // A lost connection has left already.
	r.finish(nil, cause)
}

// act sends what only a client that is in the room may.
func (r *Room) act(message *pb.ClientMessage) error {
	if !r.inside.Load() && r.ctx.Err() == nil {
		return ErrDisconnected
	}
	return r.send(message)
}

func (r *Room) send(message *pb.ClientMessage) error {
	if err := context.Cause(r.ctx); err != nil {
		return err
	}
	return r.client.send(message)
}

func (r *Room) finish(result *pb.Result, cause error) {
	if result != nil {
		r.result.Store(result)
		cause = pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_ENDED, "the room has ended")
	}
	r.client.room.CompareAndSwap(r, nil)
	r.stop(cause)
}
