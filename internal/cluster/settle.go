package cluster

import (
	"context"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/internal/records"
)

const (
	settleRetry = time.Second
	// maxSettling bounds the rooms that are settled, or taken up, at a time.
	maxSettling = 16
)

// queueSettling takes a room that has its result stored.
// The queue needs no bound of its own: while the store fails, no room opens.
func (n *Node) queueSettling(record *records.Room) {
	n.mu.Lock()
	n.unsettled = append(n.unsettled, record)
	n.mu.Unlock()
	select {
	case n.ended <- struct{}{}:
	default:
	}
}

func (n *Node) settleResults(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.ended:
		}
		if n.settleAll(ctx) != nil {
			sleep(ctx, settleRetry)
		}
	}
}

// settleAll tries every queued room once, and queues again those that fail.
func (n *Node) settleAll(ctx context.Context) error {
	n.mu.Lock()
	batch := n.unsettled
	n.unsettled = nil
	n.mu.Unlock()
	var group errgroup.Group
	group.SetLimit(maxSettling)
	for _, record := range batch {
		group.Go(func() error {
			err := n.settle(ctx, n.id, record)
			if err != nil {
				n.warn(ctx, "a result is not settled yet", err, zap.String("room", record.GetRoom().GetId()))
				n.queueSettling(record)
			}
			return err
		})
	}
	return group.Wait()
}

// settle applies a room's result, and only then takes the room off its owner's pending set.
func (n *Node) settle(ctx context.Context, owner string, record *records.Room) error {
	room, result := record.GetRoom(), record.GetResult()
	if err := n.hooks.Settle(ctx, record); err != nil {
		return err
	}
	if wait := untilResultIsPublic(record); wait > 0 { // It stays listed, and pending, as long as its picture runs.
		if owner == n.id {
			time.AfterFunc(wait, func() { n.queueSettling(record) })
		}
		return nil
	}
	if err := n.store.Remove(ctx, listedSet, listing(room)); err != nil {
		return err
	}
	if err := n.store.Remove(ctx, pendingSet(owner), room.GetId()); err != nil {
		return err
	}
	n.log.Debug("room ended", zap.String("room", room.GetId()), zap.String("game", room.GetGame()),
		zap.Stringer("outcome", result.GetOutcome()), zap.Uint32("ticks", result.GetTicks()), zap.String("reason", result.GetReason()))
	return nil
}
