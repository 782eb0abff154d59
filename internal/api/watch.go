package api

import (
	"context"
	"math/rand/v2"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) FindMatchToWatch(ctx context.Context, request *pb.FindMatchToWatchRequest) (*pb.FindMatchToWatchResponse, error) {
	if _, err := playerOf(ctx); err != nil {
		return nil, err
	}
	game, err := h.Games.Check(request.GetGame(), "")
	if err != nil {
		return nil, err
	}
	h.staging.Lock()
	defer h.staging.Unlock()
	live, _, err := h.Node.List(ctx, game.GetName(), 0, 1)
	if err != nil {
		return nil, err
	}
	if len(live) > 0 {
		return &pb.FindMatchToWatchResponse{RoomId: live[0].GetRoom().GetId()}, nil
	}

	levels, choices := game.GetBots(), game.GetChoices()
	if len(levels) == 0 {
		return nil, invalid("%s has no bots", game.GetName())
	}
	open := seating.Request{RoomID: seating.NewRoomID(), Game: game.GetName(), Origin: pb.Origin_ORIGIN_BOT}
	level, order := levels[len(levels)-1], rand.Perm(len(choices))
	for seat := range int(game.GetSeats()) {
		bot := &records.Entrant{Player: &pb.Player{Name: "Bot (" + level + ")", Bot: level}}
		if len(choices) > 0 {
			bot.Choice = choices[order[seat%len(order)]]
		}
		open.Entrants = append(open.Entrants, bot)
	}
	return &pb.FindMatchToWatchResponse{RoomId: open.RoomID}, h.Seating.Open(ctx, open)
}
