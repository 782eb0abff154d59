package session

import (
	"context"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (s *session) enqueue(ctx context.Context, enqueue *pb.Enqueue) error {
	s.releaseTicket() // Or it would report the old ticket as cancelled.
	defer s.holdTicket()
	ticket, err := s.Queues.Join(ctx, enqueue.GetGame(), &records.Entrant{Player: s.player, Choice: enqueue.GetChoice()})
	if err == nil {
		s.ticket = ticket
		s.tell(s.Queues.Status(ticket))
	}
	return err
}

func (s *session) dequeue(ctx context.Context) error {
	s.releaseTicket()
	defer s.holdTicket()
	if err := s.Queues.Cancel(ctx, s.player, ""); err != nil {
		return err
	}
	s.tell(&pb.ServerMessage{Kind: &pb.ServerMessage_QueueStatus{QueueStatus: &pb.QueueStatus{Game: s.ticket.GetGame()}}})
	s.ticket = nil
	return nil
}

// holdTicket keeps the session's ticket alive, if it has one, until releaseTicket.
func (s *session) holdTicket() {
	if s.ticket == nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	ticket, gone := s.ticket, make(chan bool, 1)
	go func() { gone <- s.Queues.Hold(ctx, ticket, s.changed, s.tell) }()
	s.stopHolding = func() {
		if cancel(); <-gone {
			s.ticket = nil
		}
	}
}

func (s *session) releaseTicket() {
	if s.stopHolding != nil {
		s.stopHolding()
		s.stopHolding = nil
	}
}
