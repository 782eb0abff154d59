package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// A lease outlives two missed renewals. It only triggers adoption: versions do the fencing.
	leaseLife  = 3 * time.Second
	renewEvery = time.Second
	// setPage is how many nodes, or rooms of one node, a look takes in. The next look takes the rest.
	setPage = 1000
)

func (n *Node) renewLease(ctx context.Context) error {
	_, version, err := n.leases.Get(ctx, n.id)
	if err != nil {
		return err
	}
	write, err := n.leases.Encode(n.id, &records.Lease{}, version)
	if err != nil {
		return err
	}
	if err := n.store.Write(ctx, write)[0].Err; err != nil {
		return err
	}
	// Another node strikes this one off if it once finds the lease gone.
	if _, listed, err := n.store.Rank(ctx, nodesSet, n.id); err != nil || listed {
		return err
	}
	return n.store.Add(ctx, nodesSet, store.Member{ID: n.id})
}

func (n *Node) keepLease(ctx context.Context) {
	failing := false
	every(ctx, renewEvery, func() {
		err := n.renewLease(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			n.log.Error("cannot renew this node's lease", zap.Error(err))
		case err == nil && failing:
			n.log.Info("this node's lease is renewed")
		}
		failing = err != nil
	})
}

// watchNodes takes over from every node whose lease is gone. After the store has failed, it first
// gives the others one lease's time to renew theirs.
func (n *Node) watchNodes(ctx context.Context) {
	var waitUntil time.Time
	every(ctx, renewEvery, func() {
		dead, err := n.deadNodes(ctx)
		if err != nil {
			waitUntil = time.Now().Add(renewEvery + leaseLife)
		}
		if time.Now().Before(waitUntil) {
			return
		}
		for _, id := range dead {
			n.warn(ctx, "cannot take over from a node yet", n.takeOver(ctx, id), zap.String("node", id))
		}
	})
}

func (n *Node) deadNodes(ctx context.Context) (dead []string, err error) {
	nodes, err := n.store.Range(ctx, nodesSet, 0, setPage)
	if err != nil {
		return nil, err
	}
	var keys []store.Key
	for _, node := range nodes {
		if node.ID != n.id {
			keys = append(keys, n.leases.Key(node.ID))
		}
	}
	leases, err := n.store.Get(ctx, keys...)
	for _, lease := range leases {
		if lease.Version == store.Absent {
			dead = append(dead, lease.Key.ID)
		}
	}
	return dead, err
}

func (n *Node) takeOver(ctx context.Context, dead string) error {
	pending, err := n.store.Range(ctx, pendingSet(dead), 0, setPage)
	if err != nil {
		return err
	}
	if len(pending) == 0 {
		return n.store.Remove(ctx, nodesSet, dead)
	}
	var group errgroup.Group
	group.SetLimit(maxSettling)
	for _, room := range pending {
		group.Go(func() error { return n.adopt(ctx, dead, room.ID) })
	}
	return group.Wait()
}

// adopt does what a dead node left undone for one room. The room stays in that node's pending set
// until it runs here, so a failure part of the way is tried again.
func (n *Node) adopt(ctx context.Context, dead, id string) error {
	record, version, err := n.rooms.Get(ctx, id)
	switch {
	case err != nil:
		return err
	case record.GetResult() != nil:
		return n.settle(ctx, dead, record)
	case version == store.Absent, n.host.Room(id) != nil, record.GetOwner() != dead && record.GetOwner() != n.id:
		return n.store.Remove(ctx, pendingSet(dead), id)
	}

	if err := n.store.Add(ctx, pendingSet(n.id), store.Member{ID: id}); err != nil {
		return err
	}
	record.Owner, record.Generation = n.id, record.GetGeneration()+1
	if version, err = n.write(ctx, record, version); err != nil {
		return err
	}
	err = n.resume(ctx, record, version)
	if errors.Is(err, store.ErrUnavailable) || pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_UNAVAILABLE || ctx.Err() != nil {
		return err
	}
	if err != nil {
		n.log.Warn("a room cannot be taken up, and is no contest", zap.String("room", id), zap.Error(err))
		closeRecord(record, noContest(record, err))
		if _, err := n.write(ctx, record, version); err != nil {
			return err
		}
		n.queueSettling(record)
	} else {
		n.log.Debug("room taken up", zap.String("room", id))
	}
	return n.store.Remove(ctx, pendingSet(dead), id)
}

func (n *Node) resume(ctx context.Context, record *records.Room, version store.Version) error {
	room := record.GetRoom()
	game, err := n.games.Find(room.GetGame())
	if err != nil {
		return err
	}
	if rules := game.Rules(); rules.Version != room.GetRulesVersion() || rules.ContentHash != room.GetContentHash() {
		return fmt.Errorf("the server now has other rules or content for %s", rules.Name)
	}
	return n.run(ctx, game, record, version)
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
