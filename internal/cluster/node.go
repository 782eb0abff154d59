// Package cluster ties a node's live rooms to the store: each room's record, the node's lease, and
// taking up the rooms of a node that has gone. It plays no tick and pairs no player.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/registry"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/match"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// retention is how long a room's result and replay are kept.
	retention = 30 * 24 * time.Hour

	// nodesSet names every node that may own rooms. listedSet is the live rooms that anyone may watch.
	nodesSet  = "nodes"
	listedSet = "rooms"
)

// pendingSet holds a node's rooms from before they are stored until their results are settled, so that
// whoever takes over from the node finds all that it left undone.
func pendingSet(nodeID string) string { return "rooms:" + nodeID }

// Hooks is how the rest of the server hears of rooms.
type Hooks struct {
	// SeatBots starts the clients for a room's bots, when it is opened or taken up here. It must not wait.
	SeatBots func(*pb.Room)
	// Settle applies a stored result. It is called until it succeeds, perhaps by more than one node.
	Settle func(context.Context, *records.Room) error
}

// A Node is one server's share of the rooms.
type Node struct {
	id     string
	store  store.Store
	rooms  store.Table[*records.Room]
	leases store.Table[*records.Lease]
	games  *registry.Games
	host   *match.Host
	hooks  Hooks
	log    *zap.Logger

	stop    context.CancelFunc
	running sync.WaitGroup
	ended   chan struct{}

	mu        sync.Mutex
	owned     map[string]*ownership
	unsettled []*records.Room
}

// An ownership is what this node last wrote of a room. After the room opens, only Save touches it.
type ownership struct {
	record  *records.Room
	version store.Version
}

// New makes a node with a host of its own, for which it is the store. Call Start before opening rooms.
func New(s store.Store, games *registry.Games, host match.Config) *Node {
	n := &Node{
		id: rand.Text()[:12], store: s, games: games, log: host.Log,
		rooms:  store.Table[*records.Room]{Records: s, Kind: "room", Format: 1, Retention: store.Keep[*records.Room](retention)},
		leases: store.Table[*records.Lease]{Records: s, Kind: "lease", Format: 1, Retention: store.Keep[*records.Lease](leaseLife)},
		owned:  map[string]*ownership{}, ended: make(chan struct{}, 1), stop: func() {},
	}
	host.Store = n
	n.host = match.NewHost(host)
	return n
}

// Start takes the node's lease, and begins to settle results and take up rooms that have no owner.
func (n *Node) Start(ctx context.Context, hooks Hooks) error {
	n.hooks = hooks
	if err := n.renewLease(ctx); err != nil {
		return err
	}
	ctx, n.stop = context.WithCancel(context.WithoutCancel(ctx))
	n.running.Go(func() { n.keepLease(ctx) })
	n.running.Go(func() { n.watchNodes(ctx) })
	n.running.Go(func() { n.settleResults(ctx) })
	return nil
}

// Shutdown stores every room where it stands, and gives up the lease so that the next node to start
// takes them up at once.
func (n *Node) Shutdown(ctx context.Context) error {
	err := n.host.Shutdown(ctx)
	n.stop()
	n.running.Wait()
	if err != nil {
		return err
	}
	_ = n.settleAll(ctx) // What is left stays pending, for the next node.
	_, err = n.leases.Update(ctx, n.id, func(*records.Lease) (store.Action, error) { return store.Delete, nil })
	return err
}

// Lookup returns a room's record, or nil if there is none.
func (n *Node) Lookup(ctx context.Context, id string) (*records.Room, error) {
	record, version, err := n.rooms.Get(ctx, id)
	if err != nil || version == store.Absent {
		return nil, err
	}
	return record, nil
}

// Find returns a room that this node runs, or says why it cannot be entered.
func (n *Node) Find(ctx context.Context, id string) (*match.Room, error) {
	if room := n.host.Room(id); room != nil {
		return room, nil
	}
	switch record, err := n.Lookup(ctx, id); {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, errNoRoom(id)
	case record.GetResult() != nil:
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_ENDED, "the room has ended")
	}
	return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the room is not running on this server yet; try again")
}

// Ended returns the record of a room that has its result, or says why there is none.
func (n *Node) Ended(ctx context.Context, id string) (*records.Room, error) {
	switch record, err := n.Lookup(ctx, id); {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, errNoRoom(id)
	case record.GetResult() == nil:
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "the room is still live")
	default:
		return record, nil
	}
}

func errNoRoom(id string) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no room %.40q; results are kept for %.0f days", id, retention.Hours()/24)
}

// write replaces a version of a room's record.
func (n *Node) write(ctx context.Context, record *records.Room, replaces store.Version) (store.Version, error) {
	write, err := n.rooms.Encode(record.GetRoom().GetId(), record, replaces)
	if err != nil {
		return store.Absent, err
	}
	written := n.store.Write(ctx, write)[0]
	return written.Version, written.Err
}

// every calls f now and at each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, f func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		f()
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

// warn logs a failure that will be tried again. An outage of the store is logged once, by the lease.
func (n *Node) warn(ctx context.Context, message string, err error, fields ...zap.Field) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) {
		n.log.Warn(message, append(fields, zap.Error(err))...)
	}
}
