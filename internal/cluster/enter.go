package cluster

import (
	"context"
	"crypto/subtle"
	"errors"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/match"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Member is a client's presence in a room, on this node or another.
type Member interface {
	Handle(*pb.ClientMessage) error
	Leave()
}

// A way leads to a room: here, or on the node at url.
type way struct {
	here     *match.Room
	url      string
	room     *pb.Room
	watchKey string
}

func (n *Node) find(ctx context.Context, id string, insider Insider) (way, error) {
	if n.cutOff.Load() {
		return way{}, pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "this server has lost its store")
	}
	if room := n.host.Room(id); room != nil {
		return way{here: room, room: room.Spec().Room, watchKey: room.Spec().WatchKey}, nil
	}
	record, err := n.Lookup(ctx, id)
	if err != nil {
		return way{}, err
	}
	if record == nil {
		return way{}, errNoRoom(id)
	}
	// A room with a delay stays open to spectators until their picture has reached its end.
	if !endedFor(record, insider) {
		url, err := n.urlOf(ctx, record.GetOwner())
		if err != nil || url != "" {
			return way{url: url, room: record.GetRoom(), watchKey: record.GetWatchKey()}, err
		}
	}
	if endedFor(record, insider) {
		return way{}, pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_ENDED, "the room has ended")
	}
	if record.GetResult() == nil && record.GetOwner() != n.id {
		n.relist(ctx, record)
	}
	return way{}, errBetweenOwners()
}

func errBetweenOwners() error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "the room is between servers; try again")
}

func errNotSeated() error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_SEATED, "you have no seat in this room; watch it instead")
}

// Join takes a player's seat, wherever the room runs. Leave is called first, once it looks possible.
func (n *Node) Join(ctx context.Context, roomID, playerID string, link match.Link, leave func()) (Member, error) {
	w, err := n.find(ctx, roomID, seatedAs(playerID))
	if errors.Is(err, store.ErrUnavailable) {
		// Rounds play on without the store, so a player who drops must be able to get back to theirs.
		leave()
		for _, peer := range n.reachablePeers() {
			if proxy, err := n.links.Join(ctx, peer.GetUrl(), roomID, playerID, link); err == nil {
				return proxy, nil
			}
		}
	}
	if err != nil {
		return nil, err
	}
	seat := seating.SeatOf(w.room, playerID)
	if seat < 0 {
		return nil, errNotSeated()
	}
	if leave(); w.here != nil {
		return member(w.here.Join(seat, link))
	}
	return member(n.links.Join(ctx, w.url, roomID, playerID, link))
}

// Watch adds a spectator, wherever the room runs. Leave is called first, once it looks possible.
func (n *Node) Watch(ctx context.Context, watch *pb.Watch, link match.Link, leave func()) (Member, error) {
	w, err := n.find(ctx, watch.GetRoomId(), outsider)
	if err != nil {
		return nil, err
	}
	if w.watchKey != "" && subtle.ConstantTimeCompare([]byte(watch.GetWatchKey()), []byte(w.watchKey)) != 1 {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "this room is private: ask its player for the watch key")
	}
	if leave(); w.here != nil {
		return member(w.here.Watch(link))
	}
	return member(n.relays.Watch(w.url, watch.GetRoomId(), link))
}

// member keeps a nil pointer from passing for a Member.
func member(m Member, err error) (Member, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}

// spectators counts a room's spectators on every node. The others' counts are up to two seconds old.
func (n *Node) spectators(roomID string) (count uint32) {
	if room := n.host.Room(roomID); room != nil {
		count = uint32(room.Spectators())
	}
	for _, peer := range *n.peers.Load() {
		count += peer.GetSpectators()[roomID]
	}
	return count + n.relays.Spectators()[roomID]
}
