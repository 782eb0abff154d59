package api

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/displayname"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) OpenRoom(ctx context.Context, request *pb.OpenRoomRequest) (*pb.OpenRoomResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	if request.GetIdempotencyKey() == "" {
		return nil, errNoKey
	}
	key, err := profile.RequestKey("room", request.GetIdempotencyKey(), request)
	if err != nil {
		return nil, err
	}
	game, err := h.Games.Check(request.GetGame(), "")
	if err != nil {
		return nil, err
	}
	seats := request.GetSeats()
	if len(seats) != int(game.GetSeats()) {
		return nil, invalid("%s has %d seats, and the request names %d", game.GetName(), game.GetSeats(), len(seats))
	}
	for i, seat := range seats {
		if slices.ContainsFunc(seats[:i], func(other *pb.NamedSeat) bool { return other.GetPlayerId() == seat.GetPlayerId() }) {
			return nil, invalid("the player %.60q is named twice", seat.GetPlayerId())
		}
	}
	roomID, err := h.Seating.Once(ctx, "", key, func(roomID string) error {
		room := seating.Request{RoomID: roomID, Game: game.GetName(), Origin: pb.Origin_ORIGIN_BACKEND}
		for i, seat := range seats {
			entrant, err := h.enterNamed(ctx, game.GetName(), seat)
			if refusal, ok := errors.AsType[*pb.Error](err); ok {
				return pb.Errorf(refusal.GetCode(), "seat %d: %s", i, refusal.GetMessage())
			} else if err != nil {
				return err
			}
			room.Entrants = append(room.Entrants, entrant)
		}
		return h.Seating.Open(ctx, room)
	})
	return &pb.OpenRoomResponse{RoomId: roomID}, err
}

// enterNamed readies a player who is not the caller. A studio's player gets a profile if they have none.
func (h *handlers) enterNamed(ctx context.Context, game string, seat *pb.NamedSeat) (*records.Entrant, error) {
	name, err := displayname.Check(seat.GetName())
	if err != nil {
		return nil, err
	}
	p, missing := h.Profiles.Get(ctx, seat.GetPlayerId())
	entrant := &records.Entrant{Player: p.GetPlayer(), Choice: seat.GetChoice()}
	if missing != nil {
		identity, studios := auth.StudioPlayer(seat.GetPlayerId())
		if !studios || p.GetDeleted() || pb.CodeOf(missing) != pb.ErrorCode_ERROR_CODE_NOT_FOUND {
			return nil, missing
		}
		entrant.Player = &pb.Player{Id: identity.ID, Name: cmp.Or(name, identity.Name)}
	}
	_, err = h.Seating.Enter(ctx, game, entrant)
	return entrant, err
}
