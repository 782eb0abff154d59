package api

import (
	"context"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) ListStory(ctx context.Context, request *pb.ListStoryRequest) (*pb.ListStoryResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	chapters, err := h.Modes.Chapters(p, request.GetDifficulty())
	return &pb.ListStoryResponse{Chapters: chapters}, err
}

func (h *handlers) StartStory(ctx context.Context, request *pb.StartStoryRequest) (*pb.StartStoryResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Modes.StartStory(ctx, p, request)
	return &pb.StartStoryResponse{RoomId: roomID}, err
}

func (h *handlers) StartRandom(ctx context.Context, request *pb.StartRandomRequest) (*pb.StartRandomResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Modes.StartRandom(ctx, p, request)
	return &pb.StartRandomResponse{RoomId: roomID}, err
}

func (h *handlers) SaveEnemy(ctx context.Context, request *pb.SaveEnemyRequest) (*pb.SaveEnemyResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	p, err = h.Modes.SaveEnemy(ctx, p.GetPlayer().GetId(), request.GetRoomId())
	return &pb.SaveEnemyResponse{Enemies: p.GetSavedEnemies()}, err
}

func (h *handlers) ForgetEnemy(ctx context.Context, request *pb.ForgetEnemyRequest) (*pb.ForgetEnemyResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	p, err = h.Modes.ForgetEnemy(ctx, p.GetPlayer().GetId(), request.GetEnemyId())
	return &pb.ForgetEnemyResponse{Enemies: p.GetSavedEnemies()}, err
}

func (h *handlers) ListSavedEnemies(ctx context.Context, _ *pb.ListSavedEnemiesRequest) (*pb.ListSavedEnemiesResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	return &pb.ListSavedEnemiesResponse{Enemies: p.GetSavedEnemies()}, nil
}

func (h *handlers) StartSavedEnemy(ctx context.Context, request *pb.StartSavedEnemyRequest) (*pb.StartSavedEnemyResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Modes.StartSavedEnemy(ctx, p, request)
	return &pb.StartSavedEnemyResponse{RoomId: roomID}, err
}

func (h *handlers) ListEvents(ctx context.Context, _ *pb.ListEventsRequest) (*pb.ListEventsResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	return &pb.ListEventsResponse{Events: h.Modes.Events(p)}, nil
}

func (h *handlers) StartEvent(ctx context.Context, request *pb.StartEventRequest) (*pb.StartEventResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Modes.StartEvent(ctx, p, request)
	return &pb.StartEventResponse{RoomId: roomID}, err
}

func (h *handlers) SuggestOpponents(ctx context.Context, _ *pb.SuggestOpponentsRequest) (*pb.SuggestOpponentsResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	opponents, err := h.Modes.Suggest(ctx, p)
	return &pb.SuggestOpponentsResponse{Opponents: opponents}, err
}

func (h *handlers) Attack(ctx context.Context, request *pb.AttackRequest) (*pb.AttackResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	roomID, err := h.Modes.Attack(ctx, p, request)
	return &pb.AttackResponse{RoomId: roomID}, err
}
