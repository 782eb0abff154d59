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
	room, err := s.Node.Find(ctx, roomID)
	if err != nil {
		return err
	}
	if room == s.seatedIn { // Joining twice is no drop.
		return s.member.Handle(&pb.ClientMessage{Kind: &pb.ClientMessage_Resync{}})
	}
	seat, err := room.SeatOf(s.player.GetId())
	if err != nil {
		return err
	}
	s.leave()
	if s.member, err = room.Join(seat, s.conn); err == nil {
		s.seatedIn = room
	}
	return err
}

func (s *session) watch(ctx context.Context, watch *pb.Watch) error {
	room, err := s.Node.Find(ctx, watch.GetRoomId())
	if err != nil {
		return err
	}
	s.leave()
	s.member, err = room.Watch(watch.GetWatchKey(), s.conn)
	return err
}

func (s *session) leave() {
	if s.member != nil {
		s.member.Leave()
		s.member, s.seatedIn = nil, nil
	}
}
