package queue

import (
	"context"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Hold keeps a ticket alive and tells its player how it stands, until ctx ends or the ticket is spent
// or gone, which it reports. Changed says that the player's place may have changed; without it, Hold
// finds out at its next renewal. A ticket whose match never begins waits on, with its wait kept.
func (q *Queues) Hold(
	ctx context.Context, ticket *records.Ticket, changed <-chan struct{}, tell func(*pb.ServerMessage),
) (gone bool) {
	status, renewal := time.NewTicker(statusEvery), time.NewTicker(renewEvery)
	defer status.Stop()
	defer renewal.Stop()
	pairedIn, renewedAt, failing := "", time.Now(), false
	for {
		select {
		case <-ctx.Done():
			return false
		case <-status.C:
			if pairedIn == "" {
				tell(q.Status(ticket))
			}
			if !failing {
				continue
			}
		case <-renewal.C:
		case <-changed:
		}

		// A missing ticket was not cancelled if it expired while the store was down, or went on a match
		// that its player was never told of.
		place, err := q.renew(ctx, ticket, func(place *records.Place) bool {
			return pairedIn == "" &&
				(time.Since(renewedAt) >= seating.TicketLife-statusEvery || place.GetMissedTicketId() == ticket.GetId())
		})
		if failing = err != nil; failing {
			continue
		}
		renewedAt = time.Now()
		held, roomID := place.GetTicket().GetId() == ticket.GetId(), place.GetRoomId()
		switch {
		case roomID != "" && roomID != pairedIn:
			q.unlist(ctx, ticket)
			tell(seating.Matched(roomID))
		case roomID == "" && pairedIn == "" && !held:
			tell(&pb.ServerMessage{Kind: &pb.ServerMessage_QueueStatus{QueueStatus: &pb.QueueStatus{Game: ticket.GetGame()}}})
		case roomID == "" && pairedIn != "" && held:
			tell(q.Status(ticket))
		}
		if !held {
			return true
		}
		pairedIn = roomID
	}
}

// renew extends a waiting ticket's life, makes sure that it is in the index, and returns the place.
func (q *Queues) renew(ctx context.Context, ticket *records.Ticket, restore func(*records.Place) bool) (*records.Place, error) {
	waits := func(place *records.Place) bool {
		return place.GetTicket().GetId() == ticket.GetId() && place.GetRoomId() == ""
	}
	place, err := q.seating.Update(ctx, ticket.GetEntrant().GetPlayer().GetId(), func(place *records.Place) (bool, error) {
		if place.GetTicket() == nil && place.GetRoomId() == "" && restore(place) {
			place.Ticket, place.MissedTicketId = ticket, ""
		}
		return waits(place), nil
	})
	if err == nil && waits(place) {
		err = q.list(ctx, ticket)
	}
	return place, err
}

// Status is the QueueStatus of a ticket that waits.
func (q *Queues) Status(ticket *records.Ticket) *pb.ServerMessage {
	waited, line := q.waited(ticket.GetSinceMs(), time.Now()), q.lines[ticket.GetGame()]
	status := &pb.QueueStatus{
		Game: ticket.GetGame(), Waiting: true, WaitedMs: uint32(waited.Milliseconds()),
		Others: uint32(max(line.waiting.Load()-1, 0)), OfferBot: waited >= offerBotAfter,
	}
	if reason := line.stalled.Load(); reason != nil {
		status.Stalled = *reason
	}
	return &pb.ServerMessage{Kind: &pb.ServerMessage_QueueStatus{QueueStatus: status}}
}
