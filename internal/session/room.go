package session

import (
	"context"
	"sync/atomic"

	"github.com/matchd/matchd/internal/socket"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

var resync = &pb.ClientMessage{Kind: &pb.ClientMessage_Resync{Resync: &pb.Resync{}}}

func (s *session) toRoom(message *pb.ClientMessage) error {
	if s.member == nil {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER, "this connection is in no room: send Join first")
	}
	return s.member.Handle(message)
}

func (s *session) join(ctx context.Context, roomID string) error {
	if s.member != nil && roomID == s.seatedIn { // Joining twice is no drop.
		return s.member.Handle(resync)
	}
	member, err := s.Node.Join(ctx, roomID, s.player.GetId(), s.conn, s.leave)
	if err == nil {
		s.member, s.seatedIn = member, roomID
	}
	return err
}

// watch leaves the connection's room only once the next has let it in, and is welcomed after that.
func (s *session) watch(ctx context.Context, watch *pb.Watch) error {
	link, moving := &heldLink{Conn: s.conn}, s.member != nil
	link.held.Store(moving)
	member, err := s.Node.Watch(ctx, watch, link)
	if err != nil {
		return err
	}
	s.leave()
	if s.member = member; moving {
		link.held.Store(false)
		return member.Handle(resync)
	}
	return nil
}

// A heldLink counts as behind while it is held, so a room puts off its welcome.
type heldLink struct {
	*socket.Conn
	held atomic.Bool
}

func (l *heldLink) Behind() bool { return l.held.Load() || l.Conn.Behind() }

func (s *session) leave() {
	if s.member != nil {
		s.member.Leave()
		s.member, s.seatedIn = nil, ""
	}
}
