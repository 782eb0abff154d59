package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// lookEvery is how often the other nodes' leases are read. With leaseLife, it bounds a failover.
	lookEvery = 500 * time.Millisecond
	// callTimeout bounds a call to another node. The caller then does without it.
	callTimeout = 1500 * time.Millisecond
	// setPage is how many nodes, or rooms of one node, a look takes in. The next look takes the rest.
	setPage = 1000
)

// A Peer is a live node, as its lease last showed it.
type Peer struct {
	ID string
	*records.Lease
	// sent is the load that this node has sent it since, and unresponsive that a call to it has failed.
	sent         atomic.Int64
	unresponsive atomic.Bool
}

// edition names rules and content. Only a node with the same one can run a room.
func edition(game string, rulesVersion uint32, contentHash string) string {
	return fmt.Sprintf("%s/%d/%s", game, rulesVersion, contentHash)
}

func (p *Peer) canRun(room *pb.Room) bool {
	return !p.GetDraining() && slices.Contains(p.GetGames(), edition(room.GetGame(), room.GetRulesVersion(), room.GetContentHash()))
}

// canRun is whether this node would take a room over.
func (n *Node) canRun(room *pb.Room) bool {
	return (&Peer{Lease: &records.Lease{Draining: n.draining.Load(), Games: n.editions}}).canRun(room)
}

func (p *Peer) load() int64 { return int64(p.GetLoad()) + p.sent.Load() }

// look reads every other node's lease, and returns the nodes whose lease is gone.
func (n *Node) look(ctx context.Context) (dead []string, err error) {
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
	if err != nil {
		return nil, err
	}
	var peers []*Peer
	for _, stored := range leases {
		if stored.Version == store.Absent {
			dead = append(dead, stored.Key.ID)
			continue
		}
		// A lease that this build cannot read is of a live node that it can give nothing to.
		lease, _ := n.leases.Decode(stored)
		peers = append(peers, &Peer{ID: stored.Key.ID, Lease: lease})
	}
	n.peers.Store(&peers)
	return dead, nil
}

// Nodes lists the live nodes, this one first.
func (n *Node) Nodes() []*Peer {
	return append([]*Peer{{ID: n.id, Lease: n.lease()}}, *n.peers.Load()...)
}

// reachablePeers leaves out any at this node's own address: that is the process before this one.
func (n *Node) reachablePeers() []*Peer {
	return slices.DeleteFunc(slices.Clone(*n.peers.Load()), func(p *Peer) bool { return p.GetUrl() == "" || p.GetUrl() == n.url })
}

// heirs lists the other nodes that a room could be given to, the least loaded first.
func (n *Node) heirs(room *pb.Room) []*Peer {
	heirs := slices.DeleteFunc(n.reachablePeers(), func(p *Peer) bool { return !p.canRun(room) || p.unresponsive.Load() })
	slices.SortFunc(heirs, func(a, b *Peer) int { return cmp.Compare(a.load(), b.load()) })
	return heirs
}

// urlOf is where another live node is reached, or is empty. It reads the lease of one that is new.
func (n *Node) urlOf(ctx context.Context, id string) (string, error) {
	peers := n.reachablePeers()
	if at := slices.IndexFunc(peers, func(p *Peer) bool { return p.ID == id }); at >= 0 {
		return peers[at].GetUrl(), nil
	}
	lease, _, err := n.leases.Get(ctx, id)
	if err != nil || lease.GetUrl() == n.url {
		return "", err
	}
	return lease.GetUrl(), nil
}
