package cluster

import (
	"cmp"
	"context"
	"net/http"

	"github.com/matchd/matchd/internal/nodelink"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/records/recordsconnect"
	"github.com/matchd/matchd/internal/refusal"
	"github.com/matchd/matchd/internal/socket"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Register adds the routes that other nodes use.
func (n *Node) Register(mux *http.ServeMux, hub *socket.Hub) {
	path, calls := recordsconnect.NewNodeServiceHandler(service{n})
	mux.Handle("POST "+nodelink.Prefix+path, n.links.Guard(http.StripPrefix(nodelink.Prefix, calls)))
	mux.Handle("GET "+nodelink.RoomPath, n.links.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		roomID, playerID := r.PathValue("room"), r.URL.Query().Get("player")
		hub.Accept(w, r, func(conn *socket.Conn) { n.serveLink(conn, roomID, playerID) })
	})))
}

// serveLink serves another node's proxy for a player or, with no player, its relay.
func (n *Node) serveLink(conn *socket.Conn, roomID, playerID string) {
	conn.SignedIn()
	m, err := n.enterHere(roomID, playerID, conn)
	if err != nil {
		conn.SendMessage(refusal.Message(err, 0, n.log))
		conn.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, "the room cannot be entered")
		return
	}
	defer m.Leave()
	conn.SendMessage(nodelink.Admitted())
	for message := (&pb.ClientMessage{}); conn.Read(message) == nil; {
		if err := m.Handle(message); err != nil {
			conn.SendMessage(refusal.Message(err, message.GetRequestId(), n.log))
		}
	}
}

func (n *Node) enterHere(roomID, playerID string, conn *socket.Conn) (Member, error) {
	room := n.roomHere(n.ctx, roomID)
	if room == nil {
		room = n.awaitStart(n.ctx, roomID)
	}
	if room == nil || n.cutOff.Load() {
		return nil, errBetweenOwners()
	}
	if playerID == "" {
		return member(room.Feed(conn))
	}
	seat := seating.SeatOf(room.Spec().Room, playerID)
	if seat < 0 {
		return nil, errNotSeated()
	}
	return takeSeat(n.ctx, room, seat, conn)
}

type service struct{ n *Node }

func (s service) OpenRoom(ctx context.Context, request *records.OpenRoomRequest) (*records.OpenRoomResponse, error) {
	if err := s.n.host.Admit(); err != nil {
		return nil, err
	}
	if !s.n.canRun(request.GetRoom().GetRoom()) {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "this node has other rules or content")
	}
	return &records.OpenRoomResponse{}, s.n.create(ctx, request.GetRoom())
}

func (s service) TakeRoom(ctx context.Context, request *records.TakeRoomRequest) (*records.TakeRoomResponse, error) {
	var refused error
	// Once begun, this must not stop for a caller that has given up: the room would have an idle owner.
	err := s.n.adoptUntilDone(request.GetOwner(), request.GetRoomId(), func(room *pb.Room) bool {
		if ctx.Err() != nil || !s.n.canRun(room) {
			refused = pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "this node is draining, or has other rules or content")
		}
		return refused == nil
	})
	return &records.TakeRoomResponse{}, cmp.Or(err, refused)
}

func (s service) CloseRoom(_ context.Context, request *records.CloseRoomRequest) (*records.CloseRoomResponse, error) {
	room := s.n.host.Room(request.GetRoomId())
	if room == nil {
		return nil, errBetweenOwners()
	}
	room.Abandon(request.GetReason())
	return &records.CloseRoomResponse{}, nil
}

func (s service) Drain(_ context.Context, request *records.DrainRequest) (*records.DrainResponse, error) {
	if request.GetNodeId() != s.n.id {
		return nil, errNoNode(request.GetNodeId())
	}
	s.n.Drain()
	return &records.DrainResponse{}, nil
}

func (s service) CheckLease(context.Context, *records.CheckLeaseRequest) (*records.CheckLeaseResponse, error) {
	return &records.CheckLeaseResponse{Renewed: s.n.renewing.Load()}, nil
}

// CloseRoom ends a live room as no contest, on whichever node runs it.
func (n *Node) CloseRoom(ctx context.Context, id, reason string) error {
	w, err := n.find(ctx, id, outsider)
	if err != nil {
		return err
	}
	if w.here != nil {
		w.here.Abandon(reason)
	} else if _, err := n.links.Call(w.url).CloseRoom(ctx, &records.CloseRoomRequest{RoomId: id, Reason: reason}); err != nil {
		return errBetweenOwners()
	}
	return nil
}

// DrainNode has any live node Drain.
func (n *Node) DrainNode(ctx context.Context, id string) error {
	if id == n.id {
		n.Drain()
		return nil
	}
	url, err := n.urlOf(ctx, id)
	if err != nil || url == "" {
		return cmp.Or(err, errNoNode(id))
	}
	if _, err := n.links.Call(url).Drain(ctx, &records.DrainRequest{NodeId: id}); err != nil {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, "node %s did not answer at %s: %v", id, url, err)
	}
	return nil
}

func errNoNode(id string) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "there is no live node %.40q", id)
}
