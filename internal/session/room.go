package session

import (
	"context"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (s *session) toRoom(message *pb.ClientMessage) error {
	if s.member == nil {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER, "this connection is in no room: send Join first")
	}
	return s.member.Handle(message)
}

func (s *session) join(ctx context.Context, roomID string) error {
	if s.member != nil && roomID == s.seatedIn { // Joining twice is no drop.
		return s.member.Handle(&pb.ClientMessage{Kind: &pb.ClientMessage_Resync{}})
	}
	member, err := s.Node.Join(ctx, roomID, s.player.GetId(), s.conn, s.leave)
	if err == nil {
		s.member, s.seatedIn = member, roomID
	}
	return err
}

func (s *session) watch(ctx context.Context, watch *pb.Watch) error {
	member, err := s.Node.Watch(ctx, watch, s.conn, s.leave)
	if err == nil {
		s.member = member
	}
	return err
}

func (s *session) leave() {
	if s.member != nil {
		s.member.Leave()
		s.member, s.seatedIn = nil, ""
	}
}
