package cluster

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// warnEvery is how often a take-over that keeps failing is logged.
const warnEvery = 30 * time.Second

// watchNodes takes over from every node whose lease is gone. After the store has failed, it first
// gives the others one lease's time to renew theirs.
func (n *Node) watchNodes(ctx context.Context) {
	var waitUntil, warnedAt time.Time
	lookedAt := time.Now()
	every(ctx, lookEvery, func() {
		dead, err := n.look(ctx)
		// A look that comes late was held up by the store or by a stall, and the others may have been too.
		if err != nil || time.Since(lookedAt) > leaseLife {
			waitUntil = time.Now().Add(lookEvery + leaseLife)
		}
		if time.Now().After(waitUntil) && !n.draining.Load() {
			for _, id := range dead {
				// A record that this build cannot read stays, and would be logged at every look.
				if err := n.takeOver(ctx, id); err != nil && time.Since(warnedAt) >= warnEvery {
					n.warn(ctx, "cannot take over from a node yet", err, zap.String("node", id))
					warnedAt = time.Now()
				}
			}
		}
		if err == nil {
			n.finishClaims(ctx)
		}
		lookedAt = time.Now()
	})
}

// finishClaims runs each room that an opening or an adoption which failed has left in this node's name.
// If the old owner had only stalled, it is no longer dead, and no take-over would come back to the room.
func (n *Node) finishClaims(ctx context.Context) {
	n.claims.Range(func(id, from any) bool {
		err := n.adopt(ctx, from.(string), id.(string), func(*pb.Room) bool { return false })
		n.warn(ctx, "cannot take up a room yet", err, zap.Any("room", id))
		return !errors.Is(err, store.ErrUnavailable)
	})
}

func (n *Node) takeOver(ctx context.Context, dead string) error {
	nodes := n.Nodes()
	var group errgroup.Group
	group.SetLimit(maxSettling)
	// Rooms leave the set as they are adopted, so this can pass some over. The next look finds them.
	for rank := 0; ; rank += setPage {
		pending, err := n.store.Range(ctx, pendingSet(dead), rank, setPage)
		if err == nil && rank == 0 && len(pending) == 0 {
			return n.store.Remove(ctx, nodesSet, dead)
		}
		for _, room := range pending {
			group.Go(func() error {
				return n.adopt(ctx, dead, room.ID, func(room *pb.Room) bool { return fallsTo(nodes, room, n.id) })
			})
		}
		if len(pending) < setPage {
			return errors.Join(err, group.Wait())
		}
	}
}

// fallsTo shares a dead node's rooms among the nodes that can run them, with no word between them. A
// room that none can run falls to all, and the first ends it.
func fallsTo(nodes []*Peer, room *pb.Room, id string) bool {
	var able []string
	for _, node := range nodes {
		if node.canRun(room) {
			able = append(able, node.ID)
		}
	}
	slices.Sort(able)
	return len(able) == 0 || able[crc32.ChecksumIEEE([]byte(room.GetId()))%uint32(len(able))] == id
}

// adopt does what another node left undone for one room, if the room is wanted. The room stays in that
// node's pending set until it runs here, so a failure part of the way is tried again.
func (n *Node) adopt(ctx context.Context, from, id string, wanted func(*pb.Room) bool) (err error) {
	if !n.starting.begin(id) {
		return errStarting
	}
	defer func() {
		if err == nil {
			n.claims.Delete(id)
		}
		n.starting.end(id)
	}()
	here := n.host.Room(id) // Before the record, which then shows the result of a room that has just gone.
	record, version, err := n.rooms.Get(ctx, id)
	if _, claimed := n.claims.Load(id); claimed && err == nil && record.GetOwner() != n.id {
		err = n.store.Remove(ctx, pendingSet(n.id), id) // The claim's write never took effect.
	}
	switch owner := record.GetOwner(); {
	case err != nil:
		return err
	case record.GetResult() != nil:
		return n.settle(ctx, from, record)
	case version == store.Absent, owner == n.id && here != nil:
		return n.strikeOff(ctx, from, id)
	case owner != from && owner != n.id:
		return nil // Its new owner strikes it off once it runs there, or else dies with it pending.
	case owner != n.id && !wanted(record.GetRoom()):
		return nil
	case here != nil:
		here.Checkpoint() // It is left over from before a stall, and this write will dislodge it.
		return nil
	}

	n.claims.Store(id, from)
	if err := n.store.Add(ctx, pendingSet(n.id), store.Member{ID: id}); err != nil {
		return err
	}
	record.Owner, record.Generation = n.id, record.GetGeneration()+1
	if version, err = n.write(ctx, record, version); errors.Is(err, store.ErrConflict) {
		return n.store.Remove(ctx, pendingSet(n.id), id) // Another node was quicker.
	} else if err != nil {
		return err
	}
	if err := n.resume(ctx, record, version); err != nil {
		return err
	}
	return n.strikeOff(ctx, from, id)
}

// relist makes sure that a live room is where adoption will find it. A restored backup, or a Redis that
// lost its last writes, can hold a room's record without its listings. The next Join tries again.
func (n *Node) relist(ctx context.Context, record *records.Room) {
	if n.store.Add(ctx, pendingSet(record.GetOwner()), store.Member{ID: record.GetRoom().GetId()}) == nil {
		_ = n.store.Add(ctx, nodesSet, store.Member{ID: record.GetOwner()})
	}
}

var errStarting = errors.New("the room is already being started here")

// adoptUntilDone is for a hand-over, where no dead node's pending set will bring the room up again.
func (n *Node) adoptUntilDone(from, id string, wanted func(*pb.Room) bool) error {
	for {
		err := n.adopt(n.ctx, from, id, wanted)
		if err == nil || !sleep(n.ctx, lookEvery) {
			return err
		}
	}
}

func (n *Node) strikeOff(ctx context.Context, from, id string) error {
	if from == n.id {
		return nil
	}
	return n.store.Remove(ctx, pendingSet(from), id)
}

// resume runs a room that this node has just made its own, or ends it if it can never run.
func (n *Node) resume(ctx context.Context, record *records.Room, version store.Version) error {
	room := record.GetRoom()
	game, err := n.games.Find(room.GetGame())
	if err == nil {
		if rules := game.Rules(); rules.Version != room.GetRulesVersion() || rules.ContentHash != room.GetContentHash() {
			err = fmt.Errorf("the server now has other rules or content for %s", rules.Name)
		} else {
			err = n.run(ctx, game, record, version)
		}
	}
	switch {
	case err == nil:
		n.adoptions.Inc()
		n.log.Debug("room taken up", zap.String("room", room.GetId()), zap.Uint32("generation", record.GetGeneration()))
		return nil
	case errors.Is(err, store.ErrUnavailable), pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_UNAVAILABLE, ctx.Err() != nil:
		return err
	}
	n.log.Warn("a room cannot be taken up, and is no contest", zap.String("room", room.GetId()), zap.Error(err))
	closeRecord(record, noContest(record, err))
	if _, err := n.write(ctx, record, version); err != nil {
		return err
	}
	n.queueSettling(record)
	return nil
}

func noContest(record *records.Room, cause error) *pb.Result {
	result := &pb.Result{
		Outcome: pb.Outcome_OUTCOME_NO_CONTEST, Reason: cause.Error(),
		Ticks: record.GetCheckpoint().GetTick(), EndedAtMs: time.Now().UnixMilli(),
	}
	for range record.GetRoom().GetPlayers() {
		result.Seats = append(result.Seats, &pb.SeatResult{})
	}
	return result
}
