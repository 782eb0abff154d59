package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"connectrpc.com/connect"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/replay"
)

const defaultPageSize, maxPageSize = 50, 200

func (h *handlers) ListRooms(ctx context.Context, request *pb.ListRoomsRequest) (*pb.ListRoomsResponse, error) {
	if request.GetGame() != "" {
		if _, err := h.Games.Find(request.GetGame()); err != nil {
			return nil, err
		}
	}
	if request.GetPageSize() > maxPageSize {
		return nil, invalid("a page holds %d rooms at most", maxPageSize)
	}
	rank, err := rankOf(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	rooms, next, err := h.Node.List(ctx, request.GetGame(), rank, int(cmp.Or(request.GetPageSize(), defaultPageSize)))
	return &pb.ListRoomsResponse{Rooms: rooms, NextPageToken: pageToken(next)}, err
}

func (h *handlers) GetResult(ctx context.Context, request *pb.GetResultRequest) (*pb.GetResultResponse, error) {
	record, err := h.Node.Ended(ctx, request.GetRoomId(), h.insider(ctx))
	return &pb.GetResultResponse{Room: record.GetRoom(), Result: record.GetResult()}, err
}

func (h *handlers) GetReplay(ctx context.Context, request *pb.GetReplayRequest) (*pb.GetReplayResponse, error) {
	record, err := h.recorded(ctx, request.GetRoomId())
	if err != nil {
		return nil, err
	}
	game, err := h.Games.Find(record.GetRoom().GetGame())
	if err != nil {
		return nil, err
	}
	playback, err := replay.Verify(record.GetReplay(), game)
	if err != nil {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "%v", err)
	}
	return &pb.GetReplayResponse{Playback: playback}, nil
}

func (h *handlers) downloadReplay(w http.ResponseWriter, r *http.Request) {
	var record *records.Room
	ctx, err := h.admit(r.Context(), r.Header, r.RemoteAddr)
	if err == nil {
		record, err = h.recorded(ctx, r.PathValue("room"))
	}
	if err != nil {
		_ = connect.NewErrorWriter().Write(w, r, h.connectError(err)) // It fails only if the caller has gone.
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.replay"`, record.GetRoom().GetId()))
	_, _ = w.Write(record.GetReplay())
}

// recorded returns the record of a room that has a replay.
func (h *handlers) recorded(ctx context.Context, roomID string) (*records.Room, error) {
	record, err := h.Node.Ended(ctx, roomID, h.insider(ctx))
	if err == nil && len(record.GetReplay()) == 0 {
		err = pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
			"this %s has no replay: only a battle that was played to its result is recorded", record.GetRoom().GetGame())
	}
	return record, err
}
