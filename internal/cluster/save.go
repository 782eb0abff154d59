package cluster

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/match"
	"github.com/matchd/matchd/replay"
)

// Save writes the host's rooms. Each write names the version before it, so that once another node has
// taken a room, this one can write it no more.
func (n *Node) Save(ctx context.Context, batch []match.Record) []error {
	errs := make([]error, len(batch))
	var (
		writes  []store.Write
		owners  []*ownership
		indexes []int
	)
	for i, live := range batch {
		n.mu.Lock()
		o := n.owned[live.Room.GetId()]
		n.mu.Unlock()
		if o == nil { // Its result is already stored, or it has passed to another node.
			if live.Result == nil {
				errs[i] = match.ErrReplaced
			}
			continue
		}
		n.update(o.record, live)
		write, err := n.rooms.Encode(live.Room.GetId(), o.record, o.version)
		if errs[i] = err; err == nil {
			writes, owners, indexes = append(writes, write), append(owners, o), append(indexes, i)
		}
	}
	for j, written := range n.store.Write(ctx, writes...) {
		errs[indexes[j]] = n.afterWrite(ctx, owners[j], written)
	}
	return errs
}

func (n *Node) update(record *records.Room, live match.Record) {
	checkpoint := storedCheckpoint(live.Checkpoint)
	if live.Result == nil {
		record.Checkpoint = checkpoint
		return
	}
	closeRecord(record, live.Result)
	game, err := n.games.Find(live.Room.GetGame())
	if err == nil && game.Rules().Recorded {
		record.Setup = &records.Setup{Seats: live.Setup.Seats} // For settling. Its replay makes them public anyway.
	}
	if err == nil && game.Rules().Recorded && checkpoint != nil && record.GetReplay() == nil {
		record.Replay, err = replay.Record(game, live.Room, live.Setup, checkpoint.GetLog(), live.Result)
	}
	if err != nil {
		n.log.Error("a match has no replay", zap.String("room", live.Room.GetId()), zap.Error(err))
	}
}

func (n *Node) afterWrite(ctx context.Context, o *ownership, written store.Written) error {
	id := o.record.GetRoom().GetId()
	if written.Err == nil {
		if o.version = written.Version; o.record.GetResult() != nil {
			n.setOwnership(id, nil)
			n.queueSettling(o.record)
		}
		return nil
	}
	if !errors.Is(written.Err, store.ErrConflict) {
		return written.Err
	}
	// Either the room has a new owner, or an earlier write took effect unseen, or the store lost it.
	// A store that loses a write can give one generation to two nodes, and then the stored one has it.
	stored, version, err := n.rooms.Get(ctx, id)
	ours := o.record.GetGeneration()
	switch {
	case err != nil:
		return err
	case stored.GetGeneration() > ours, stored.GetGeneration() == ours && stored.GetOwner() != n.id:
		n.setOwnership(id, nil)
		n.log.Warn("a room has passed to another node", zap.String("room", id))
		return match.ErrReplaced
	}
	o.version = version
	return written.Err
}
