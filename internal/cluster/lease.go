package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
)

const (
	// A lease outlives two missed renewals. It only triggers adoption: versions do the fencing.
	leaseLife  = 3 * time.Second
	renewEvery = time.Second
)

// lease is this node as the others should see it.
func (n *Node) lease() *records.Lease {
	rooms := n.host.Rooms()
	lease := &records.Lease{
		Url: n.url, Games: n.editions, Rooms: uint32(len(rooms)), Load: uint32(n.host.Load()),
		Draining: n.draining.Load(), Full: n.host.Admit() != nil, Spectators: n.relays.Spectators(),
	}
	for _, room := range rooms {
		if count := room.Spectators(); count > 0 {
			lease.Spectators[room.Spec().Room.GetId()] = uint32(count)
		}
	}
	return lease
}

func (n *Node) renewLease(ctx context.Context) error {
	lapsed := false
	_, err := n.leases.Update(ctx, n.id, func(lease *records.Lease) (store.Action, error) {
		lapsed = len(lease.GetGames()) == 0
		proto.Reset(lease)
		proto.Merge(lease, n.lease())
		return store.Save, nil
	})
	if err != nil {
		return err
	}
	if lapsed { // Any room may have a new owner by now, and one that is paused would not find out.
		for _, room := range n.host.Rooms() {
			room.Checkpoint()
		}
	}
	// Another node strikes this one off if it once finds the lease gone.
	if _, listed, err := n.store.Rank(ctx, nodesSet, n.id); err != nil || listed {
		return err
	}
	return n.store.Add(ctx, nodesSet, store.Member{ID: n.id})
}

func (n *Node) keepLease(ctx context.Context) {
	renewedAt, warned := time.Now(), false
	every(ctx, renewEvery, func() {
		err := n.renewLease(ctx)
		switch was := n.renewing.Swap(err == nil); {
		case ctx.Err() != nil:
			return
		case err != nil && was:
			n.log.Error("cannot renew this node's lease", zap.Error(err))
		case err == nil && !was:
			n.log.Info("this node's lease is renewed")
		}
		if err == nil {
			renewedAt, warned = time.Now(), false
			n.cutOff.Store(false)
		} else if time.Since(renewedAt) >= leaseLife {
			n.askPeers(ctx, !warned)
			warned = true
		}
	})
}

// askPeers is for a node whose lease has ended. If the others have lost the store too, nobody can
// adopt, and rounds play on. If one has not, this node's rooms are being taken up there, so its clients
// must go and find them. If none answers it cannot tell, and sends them to look once.
func (n *Node) askPeers(ctx context.Context, first bool) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var (
		asking            sync.WaitGroup
		answered, renewed atomic.Bool
	)
	peers := n.reachablePeers()
	for _, p := range peers {
		asking.Go(func() {
			if reply, err := n.links.Call(p.GetUrl()).CheckLease(ctx, &records.CheckLeaseRequest{}); err == nil {
				answered.Store(true)
				renewed.CompareAndSwap(false, reply.GetRenewed())
			}
		})
	}
	asking.Wait()
	if n.cutOff.Store(renewed.Load()); renewed.Load() || first && len(peers) > 0 && !answered.Load() {
		n.hooks.SendAway("this server has lost its store")
	}
}
