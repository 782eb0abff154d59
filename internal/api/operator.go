package api

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/notice"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const maxReasonRunes = 200

func (h *handlers) ListNodes(ctx context.Context, _ *pb.ListNodesRequest) (*pb.ListNodesResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	response := &pb.ListNodesResponse{}
	for _, peer := range h.Node.Nodes() {
		node := &pb.Node{
			Id: peer.ID, Url: peer.GetUrl(), Rooms: peer.GetRooms(), Draining: peer.GetDraining(), Full: peer.GetFull(), Games: peer.GetGames(),
		}
		for _, count := range peer.GetSpectators() {
			node.Spectators += count
		}
		response.Nodes = append(response.Nodes, node)
	}
	return response, nil
}

func (h *handlers) ListNodeRooms(ctx context.Context, request *pb.ListNodeRoomsRequest) (*pb.ListNodeRoomsResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	rank, err := rankOf(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	rooms, next, err := h.Node.ListOwned(ctx, request.GetNodeId(), rank, maxPageSize)
	return &pb.ListNodeRoomsResponse{Rooms: rooms, NextPageToken: pageToken(next)}, err
}

func rankOf(pageToken string) (int, error) {
	rank, err := strconv.ParseUint(cmp.Or(pageToken, "0"), 10, 30)
	if err != nil {
		return 0, invalid("the page token is not one that this call gave")
	}
	return int(rank), nil
}

func pageToken(rank int) string {
	if rank == 0 {
		return ""
	}
	return strconv.Itoa(rank)
}

func (h *handlers) DrainNode(ctx context.Context, request *pb.DrainNodeRequest) (*pb.DrainNodeResponse, error) {
	return &pb.DrainNodeResponse{}, h.operate(ctx, "drained a node", request.GetNodeId(), "", func() error {
		return h.Node.DrainNode(ctx, request.GetNodeId())
	})
}

func (h *handlers) CloseRoom(ctx context.Context, request *pb.CloseRoomRequest) (*pb.CloseRoomResponse, error) {
	return &pb.CloseRoomResponse{}, h.operate(ctx, "closed a room", request.GetRoomId(), request.GetReason(), func() error {
		return h.Node.CloseRoom(ctx, request.GetRoomId(), cmp.Or(request.GetReason(), "an operator closed the room"))
	})
}

func (h *handlers) BanPlayer(ctx context.Context, request *pb.BanPlayerRequest) (*pb.BanPlayerResponse, error) {
	return &pb.BanPlayerResponse{}, h.operate(ctx, "banned a player", request.GetPlayerId(), request.GetReason(), func() error {
		if until := request.GetUntilMs(); until != 0 && until <= time.Now().UnixMilli() {
			return invalid("the ban would already have ended; until_ms is in milliseconds")
		}
		told, err := h.Profiles.SetBan(ctx, request.GetPlayerId(), &records.Ban{Reason: request.GetReason(), UntilMs: request.GetUntilMs()})
		if err == nil && told != nil {
			notice.Send(ctx, h.Notices, request.GetPlayerId(), &pb.ServerMessage{Kind: &pb.ServerMessage_Error{Error: told}})
		}
		return err
	})
}

func (h *handlers) UnbanPlayer(ctx context.Context, request *pb.UnbanPlayerRequest) (*pb.UnbanPlayerResponse, error) {
	return &pb.UnbanPlayerResponse{}, h.operate(ctx, "lifted a ban", request.GetPlayerId(), "", func() error {
		_, err := h.Profiles.SetBan(ctx, request.GetPlayerId(), nil)
		return err
	})
}

// operate checks and logs an operator's change.
func (h *handlers) operate(ctx context.Context, did, id, reason string, do func() error) error {
	if err := requireAdmin(ctx); err != nil {
		return err
	}
	if utf8.RuneCountInString(reason) > maxReasonRunes || strings.ContainsFunc(reason, unicode.IsControl) {
		return invalid("a reason is one line of up to %d characters", maxReasonRunes)
	}
	if err := do(); err != nil {
		return err
	}
	h.Log.Info("an operator "+did, zap.String("id", id), zap.String("reason", reason))
	return nil
}
