package session

import (
	"context"
	"sync"

	"github.com/matchd/matchd/internal/cluster"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/refusal"
	"github.com/matchd/matchd/internal/socket"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A session belongs to the goroutine that reads its connection, except for tell and changed.
type session struct {
	*Services
	all    *Sessions
	conn   *socket.Conn
	player *pb.Player

	member cluster.Member
	// seatedIn names the room in which member is a player, if it is one.
	seatedIn string

	ticket *records.Ticket
	// changed wakes the goroutine that holds the ticket, and stopHolding ends it.
	changed     chan struct{}
	stopHolding func()
	// stopFollowing is set while the connection follows a tournament.
	stopFollowing func()

	mu sync.Mutex
	// early keeps the notices that came before SignedIn went out.
	early    []*pb.ServerMessage
	greeted  bool
	calledTo string
}

// greet answers the Hello. The session is already listening, so no match falls between the two.
func (s *session) greet(signedIn *pb.SignedIn) {
	_ = withTimeout(liveRoomTimeout, func(ctx context.Context) (err error) {
		signedIn.LiveRoomId, err = s.Seating.LiveRoom(ctx, s.player.GetId())
		return err // GetLiveRoom reports it, for a client that needs to know.
	})
	s.conn.SendMessage(&pb.ServerMessage{Kind: &pb.ServerMessage_SignedIn{SignedIn: signedIn}})
	s.mu.Lock()
	early := s.early
	s.greeted, s.early = true, nil
	s.mu.Unlock()
	for _, message := range early {
		s.tell(message)
	}
}

// closingNotices end every connection of an account that is banned or deleted.
var closingNotices = map[pb.ErrorCode]pb.CloseCode{
	pb.ErrorCode_ERROR_CODE_BANNED:          pb.CloseCode_CLOSE_CODE_BANNED,
	pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED: pb.CloseCode_CLOSE_CODE_UNAUTHENTICATED,
}

// tell sends a notice. The call to a room can come both as a notice and from the ticket, and goes once.
func (s *session) tell(message *pb.ServerMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.greeted {
		s.early = append(s.early, message)
		return
	}
	if code, closes := closingNotices[message.GetError().GetCode()]; closes {
		s.conn.Close(code, message.GetError().GetMessage())
		return
	}
	if matched := message.GetMatched(); matched != nil {
		if matched.GetRoomId() == s.calledTo {
			return
		}
		s.calledTo = matched.GetRoomId()
	}
	s.conn.SendMessage(message)
}

func (s *session) receive(message *pb.ClientMessage) {
	if err := s.route(message); err != nil {
		s.conn.SendMessage(refusal.Message(err, message.GetRequestId(), s.Log))
	}
}

func (s *session) route(message *pb.ClientMessage) error {
	switch kind := message.GetKind().(type) {
	case *pb.ClientMessage_Input, *pb.ClientMessage_Command, *pb.ClientMessage_Surrender:
		return s.toRoom(message)
	case *pb.ClientMessage_Ping:
		s.conn.SendMessage(&pb.ServerMessage{Kind: &pb.ServerMessage_Pong{Pong: &pb.Pong{Id: kind.Ping.GetId()}}})
		return nil
	case *pb.ClientMessage_Leave:
		s.leave()
		return nil
	case *pb.ClientMessage_Hello:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER, "this connection is already signed in")
	case nil:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "the message is of no kind that this server knows")
	}
	if !s.all.requests.Allow(s.player.GetId()) {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_RATE_LIMITED, "an account may make %d requests a second", requestsPerSecond)
	}
	return withTimeout(requestTimeout, func(ctx context.Context) error { return s.request(ctx, message) })
}

func (s *session) request(ctx context.Context, message *pb.ClientMessage) error {
	switch kind := message.GetKind().(type) {
	case *pb.ClientMessage_Enqueue:
		return s.enqueue(ctx, kind.Enqueue)
	case *pb.ClientMessage_Dequeue:
		return s.dequeue(ctx)
	case *pb.ClientMessage_Join:
		return s.join(ctx, kind.Join.GetRoomId())
	case *pb.ClientMessage_FollowTournament:
		return s.follow(ctx, kind.FollowTournament)
	case *pb.ClientMessage_Watch:
		return s.watch(ctx, kind.Watch)
	default:
		return s.toRoom(message)
	}
}

func (s *session) end() {
	s.unfollow()
	s.leave()
	s.dropTicket()
}
