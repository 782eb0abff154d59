// Package cluster ties a node's live rooms to the store and to the other nodes: each room's record, the
// node's lease, where a room opens, the way to it, and its passing to another owner. It plays no tick
// and pairs no player. The store alone decides who owns a room.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/nodelink"
	"github.com/matchd/matchd/internal/periodic"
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

// Hooks is how the rest of the server hears from the node.
type Hooks struct {
	// SeatBots starts the clients for a room's bots, which must stop when it is gone. It must not wait.
	SeatBots func(room *pb.Room, gone <-chan struct{})
	// Settle applies a stored result. It is called until it succeeds, perhaps by more than one node.
	Settle func(context.Context, *records.Room) error
	// SendAway tells every client of this node to redial.
	SendAway func(reason string)
}

// A Node is one server's share of the rooms.
type Node struct {
	id, url   string
	store     store.Store
	rooms     store.Table[*records.Room]
	leases    store.Table[*records.Lease]
	games     *registry.Games
	editions  []string
	host      *match.Host
	links     *nodelink.Links
	relays    *nodelink.Relays
	hooks     Hooks
	log       *zap.Logger
	adoptions prometheus.Counter

	ctx     context.Context // Ends when the node stops.
	stop    context.CancelFunc
	running sync.WaitGroup
	ended   chan struct{}

	peers atomic.Pointer[[]*Peer]
	// starting is the rooms that are being created or taken up here, and leaving those being handed over.
	starting, leaving transit
	// claims maps the id of each room whose opening or adoption was cut short to the node that it came from.
	claims sync.Map
	// renewing is whether the last renewal of the lease worked. CutOff is set while only other nodes' do.
	renewing, cutOff atomic.Bool

	draining                   atomic.Bool
	drainBegun, drainAnnounced chan struct{}

	mu        sync.Mutex
	owned     map[string]*ownership
	unsettled []*records.Room
	// opening counts the new rooms that are being stored. They count towards maxRooms.
	opening, maxRooms int
}

// An ownership is what this node last wrote of a room. After the room opens, only Save touches it.
type ownership struct {
	record  *records.Room
	version store.Version
}

// New makes a node with a host of its own, for which it is the store. Other nodes reach it at url, if
// that is set. Call Start before opening rooms.
func New(s store.Store, games *registry.Games, links *nodelink.Links, url string, host match.Config) *Node {
	n := &Node{
		id: strings.ToLower(rand.Text()[:8]), url: url, store: s, games: games, links: links, log: host.Log,
		rooms:  store.Table[*records.Room]{Records: s, Kind: "room", Format: 1, Retention: store.Keep[*records.Room](retention)},
		leases: store.Table[*records.Lease]{Records: s, Kind: "lease", Format: 1, Retention: store.Keep[*records.Lease](leaseLife)},
		owned:  map[string]*ownership{}, ended: make(chan struct{}, 1), maxRooms: host.MaxRooms,
		drainBegun: make(chan struct{}), drainAnnounced: make(chan struct{}),
	}
	for _, game := range games.Described() {
		n.editions = append(n.editions, edition(game.GetName(), game.GetRulesVersion(), game.GetContentHash()))
	}
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.peers.Store(&[]*Peer{})
	host.Store = n
	n.host = match.NewHost(host)
	n.relays = nodelink.NewRelays(links, n.host)
	n.measure(host.Metrics)
	return n
}

// ID names this run of the server.
func (n *Node) ID() string { return n.id }

// Start takes the node's lease, and begins to settle results and take up rooms that have no owner.
func (n *Node) Start(ctx context.Context, hooks Hooks) error {
	n.hooks = hooks
	if err := n.renewLease(ctx); err != nil {
		return err
	}
	n.renewing.Store(true)
	for _, work := range []func(context.Context){n.keepLease, n.watchNodes, n.settleResults, n.keepDraining} {
		n.running.Go(func() { work(n.ctx) })
	}
	return nil
}

// Shutdown stores every room where it stands, and gives up the lease so that the next node to start
// takes them up at once.
func (n *Node) Shutdown(ctx context.Context) error {
	err := n.host.Shutdown(ctx)
	n.stop()
	n.running.Wait()
	n.links.Close()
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

// Ended returns the record of a room that has its result, or says why there is none.
func (n *Node) Ended(ctx context.Context, id string, insider Insider) (*records.Room, error) {
	switch record, err := n.Lookup(ctx, id); {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, errNoRoom(id)
	case !endedFor(record, insider):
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
	if ctx.Err() == nil {
		f()
		periodic.Run(ctx, interval, f)
	}
}

// sleep is false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// warn logs a failure that will be tried again. An outage of the store is logged once, by the lease.
func (n *Node) warn(ctx context.Context, message string, err error, fields ...zap.Field) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) && !errors.Is(err, errStarting) {
		n.log.Warn(message, append(fields, zap.Error(err))...)
	}
}
