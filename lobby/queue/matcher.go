package queue

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Run makes a pairing pass over every queue four times a second, until ctx ends. Any number of nodes
// may run at once.
func (q *Queues) Run(ctx context.Context) {
	ticker := time.NewTicker(time.Duration(float64(passEvery) / q.timeScale))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, game := range q.rooms.Games() {
			err := q.pass(ctx, game)
			if ctx.Err() == nil {
				q.report(game.GetName(), err)
			}
		}
	}
}

// report keeps why a pass failed for those who wait, and logs when a queue stalls.
func (q *Queues) report(game string, err error) {
	var reason *string
	switch refusal, refused := errors.AsType[*pb.Error](err); {
	case refused:
		reason = &refusal.Message
	case errors.Is(err, store.ErrUnavailable):
		reason = new("the server's store is unavailable")
	case err != nil:
		reason = new("the server failed; its log has the cause")
	}
	if before := q.lines[game].stalled.Swap(reason); before == nil && reason != nil {
		q.log.Warn("a queue has stalled", zap.String("game", game), zap.Error(err))
	}
}

func (q *Queues) pass(ctx context.Context, game *pb.Game) error {
	var waiters []waiter
	for {
		page, err := q.store.Range(ctx, indexOf(game.GetName()), len(waiters), indexPage)
		if err != nil {
			return err
		}
		for _, member := range page {
			waiters = append(waiters, parseEntry(member))
		}
		if len(page) < indexPage {
			break
		}
	}
	now := time.Now()
	groups := group(waiters, int(game.GetSeats()), func(w waiter) int64 {
		return closeRatings + widening*int64(q.waited(w.sinceMs, now)/time.Second)
	})

	opening, failed := errgroup.WithContext(ctx)
	opening.SetLimit(maxOpening)
	for _, members := range groups {
		if failed.Err() != nil {
			break
		}
		opening.Go(func() error { return q.open(ctx, game.GetName(), members) })
	}
	err := opening.Wait()
	if err == nil {
		waiters = waiters[len(groups)*int(game.GetSeats()):]
	}
	q.lines[game.GetName()].waiting.Store(int64(len(waiters)))
	return err
}

// open gives a group its room. If one of them has left, the others keep their places for the next pass.
func (q *Queues) open(ctx context.Context, game string, members []waiter) error {
	var playerIDs, entries, stale []string
	for _, w := range members {
		playerIDs, entries = append(playerIDs, w.playerID), append(entries, w.entry)
	}
	tickets, err := q.seating.Tickets(ctx, playerIDs)
	if err != nil {
		return err
	}
	request := seating.Request{RoomID: seating.NewRoomID(), Game: game, Origin: pb.Origin_ORIGIN_QUEUE}
	for i, ticket := range tickets {
		if ticket.GetGame() != game || entryOf(ticket) != entries[i] {
			stale = append(stale, entries[i])
		}
		request.Entrants = append(request.Entrants, ticket.GetEntrant())
	}
	if len(stale) > 0 {
		return q.store.Remove(ctx, indexOf(game), stale...)
	}

	switch err := q.seating.Open(ctx, request); {
	case err == nil:
		return q.store.Remove(ctx, indexOf(game), entries...)
	case errors.Is(err, seating.ErrTicketGone):
		return nil
	case pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_ALREADY_IN_MATCH:
		return q.unlistSeated(ctx, game, members)
	default:
		return err
	}
}

// unlistSeated takes out of the index those who are in a live room, so that they block nobody.
func (q *Queues) unlistSeated(ctx context.Context, game string, members []waiter) error {
	for _, w := range members {
		seated, err := q.seating.Seated(ctx, w.playerID)
		if seated {
			err = q.store.Remove(ctx, indexOf(game), w.entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
