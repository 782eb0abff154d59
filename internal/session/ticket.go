package session

import (
	"context"
	"errors"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (s *session) enqueue(ctx context.Context, enqueue *pb.Enqueue) error {
	s.releaseTicket() // Or it would report the old ticket as cancelled.
	defer s.holdTicket()
	ticket, err := s.Queues.Join(ctx, enqueue.GetGame(), &records.Entrant{Player: s.player, Choice: enqueue.GetChoice()}, s.guardTicket)
	if err == nil {
		s.ticket = ticket
		s.tell(s.Queues.Status(ticket))
	}
	return err
}

func (s *session) dequeue(ctx context.Context) error {
	s.releaseTicket()
	defer s.holdTicket()
	if err := s.Queues.Cancel(ctx, s.player, s.guardTicket); err != nil {
		return err
	}
	s.tell(&pb.ServerMessage{Kind: &pb.ServerMessage_QueueStatus{QueueStatus: &pb.QueueStatus{Game: s.ticket.GetGame()}}})
	s.ticket = nil
	return nil
}

// guardTicket lets a request end another connection's ticket only if its sender is still here. One that
// a stall has held up would end the ticket that its sender has since taken on a new connection.
func (s *session) guardTicket(ctx context.Context, held *records.Ticket) error {
	if held.GetId() == s.ticket.GetId() {
		return nil
	}
	return s.conn.Confirm(ctx)
}

// dropTicket ends the session's own ticket, and no other. Should it fail, the ticket expires.
func (s *session) dropTicket() {
	if s.releaseTicket(); s.ticket == nil {
		return
	}
	_ = withTimeout(requestTimeout, func(ctx context.Context) error {
		return s.Queues.Cancel(ctx, s.player, func(_ context.Context, held *records.Ticket) error {
			if held.GetId() != s.ticket.GetId() {
				return errors.New("the ticket is another connection's")
			}
			return nil
		})
	})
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
