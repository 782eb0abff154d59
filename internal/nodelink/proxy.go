package nodelink

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/match"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// behindPoll is how often a proxy looks whether its player has caught up.
const behindPoll = 50 * time.Millisecond

var (
	serverKinds   = (&pb.ServerMessage{}).ProtoReflect().Descriptor().Fields()
	heartbeatKind = serverKinds.ByName("heartbeat").Number()
	pongKind      = serverKinds.ByName("pong").Number()
	errorKind     = serverKinds.ByName("error").Number()
	endedKind     = serverKinds.ByName("ended").Number()
)

// kindOf reads a ServerMessage's kind from its first bytes, so that snapshots pass through undecoded.
func kindOf(data []byte) protowire.Number {
	number, _, _ := protowire.ConsumeTag(data)
	return number
}

// Admitted is how a node says on a link that there is no refusal, since the welcome may be waiting for
// the store. No Ping crosses a link, so a Pong can mean nothing else.
func Admitted() *pb.ServerMessage {
	return &pb.ServerMessage{Kind: &pb.ServerMessage_Pong{Pong: &pb.Pong{}}}
}

// A Player is the way to a client that wants its seat.
type Player interface {
	match.Link
	// Confirm returns nil once the client has shown that it is still on this link.
	Confirm(context.Context) error
}

// A Proxy is a player's seat in a room on another node. If the way there fails, the player is told to
// redial, and so finds the room's next owner.
type Proxy struct {
	stream *stream
	player match.Link

	mu          sync.Mutex
	left, ended bool
}

// Join takes a player's seat in a room on the node at a URL.
func (l *Links) Join(ctx context.Context, nodeURL, roomID, playerID string, player Player) (*Proxy, error) {
	// Until it has answered, the other node pings only to confirm the player, so that is who must reply.
	answered := false
	s, err := l.open(ctx, nodeURL, roomID, playerID, func(context.Context, []byte) bool { return answered || player.Confirm(ctx) == nil })
	if err != nil {
		return nil, err
	}
	first, err := s.next()
	for err == nil && kindOf(first) == heartbeatKind {
		first, err = s.next()
	}
	answered = true
	if answer := (&pb.ServerMessage{}); err != nil || kindOf(first) == errorKind {
		s.close()
		if err != nil || proto.Unmarshal(first, answer) != nil {
			return nil, errUnreachable()
		}
		return nil, answer.GetError()
	}
	p := &Proxy{stream: s, player: player}
	go p.carry(first)
	return p, nil
}

func (p *Proxy) carry(data []byte) {
	defer p.stream.close()
	for err := error(nil); p.deliver(data, err); data, err = p.stream.next() {
		// Not reading makes the owner see a slow reader, and treat it as it would its own.
		for p.player.Behind() && p.deliver(nil, nil) {
			time.Sleep(behindPoll)
		}
	}
}

// deliver passes on a message, or the stream's end, and reports whether more is wanted.
func (p *Proxy) deliver(data []byte, err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	closed, _ := errors.AsType[websocket.CloseError](err)
	switch {
	case p.left:
		return false
	case pb.CloseCode(closed.Code) == pb.CloseCode_CLOSE_CODE_REPLACED:
		p.player.Close(pb.CloseCode_CLOSE_CODE_REPLACED, closed.Reason)
	case err != nil:
		p.player.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, "the room's server has gone")
	case len(data) > 0 && kindOf(data) != heartbeatKind && kindOf(data) != pongKind:
		p.player.Send(data)
		p.ended = kindOf(data) == endedKind
	}
	return err == nil && !p.ended
}

// Handle passes a message to the room. A refusal comes back as a message.
func (p *Proxy) Handle(message *pb.ClientMessage) error {
	p.mu.Lock()
	ended := p.ended
	p.mu.Unlock()
	if ended && message.GetInput() == nil {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_ENDED, "the room has ended")
	}
	data, err := proto.Marshal(message)
	if err == nil {
		_ = p.stream.ws.Write(context.Background(), websocket.MessageBinary, data) // The reading side reports a failure.
	}
	return err
}

// Leave drops out of the room, which sends the player nothing more.
func (p *Proxy) Leave() {
	p.mu.Lock()
	p.left = true
	p.mu.Unlock()
	p.stream.close()
}
