package api

import (
	"context"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// asPlayer runs a step of the caller's expedition.
func asPlayer[Request, Reply any](
	ctx context.Context, request Request, step func(context.Context, *records.Profile, Request) (*Reply, error),
) (*Reply, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	return step(ctx, p, request)
}

func (h *handlers) GetExpeditionContent(context.Context, *pb.GetExpeditionContentRequest) (*pb.GetExpeditionContentResponse, error) {
	return h.Expeditions.Content(), nil
}

func (h *handlers) GetExpedition(ctx context.Context, _ *pb.GetExpeditionRequest) (*pb.GetExpeditionResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	run, err := h.Expeditions.Get(ctx, p)
	return &pb.GetExpeditionResponse{Run: run}, err
}

func (h *handlers) StartExpedition(ctx context.Context, request *pb.StartExpeditionRequest) (*pb.StartExpeditionResponse, error) {
	run, err := asPlayer(ctx, request, h.Expeditions.Start)
	return &pb.StartExpeditionResponse{Run: run}, err
}

func (h *handlers) NextBattle(ctx context.Context, request *pb.NextBattleRequest) (*pb.NextBattleResponse, error) {
	return asPlayer(ctx, request, h.Expeditions.NextBattle)
}

func (h *handlers) PickUpgrade(ctx context.Context, request *pb.PickUpgradeRequest) (*pb.PickUpgradeResponse, error) {
	run, err := asPlayer(ctx, request, h.Expeditions.Pick)
	return &pb.PickUpgradeResponse{Run: run}, err
}

func (h *handlers) SkipUpgrade(ctx context.Context, request *pb.SkipUpgradeRequest) (*pb.SkipUpgradeResponse, error) {
	run, err := asPlayer(ctx, request, h.Expeditions.Skip)
	return &pb.SkipUpgradeResponse{Run: run}, err
}

func (h *handlers) AbandonExpedition(ctx context.Context, request *pb.AbandonExpeditionRequest) (*pb.AbandonExpeditionResponse, error) {
	run, err := asPlayer(ctx, request, h.Expeditions.Abandon)
	return &pb.AbandonExpeditionResponse{Run: run}, err
}

func (h *handlers) GetPlayerExpedition(ctx context.Context, request *pb.GetPlayerExpeditionRequest) (*pb.GetPlayerExpeditionResponse, error) {
	p, err := h.profileForAdmin(ctx, request.GetPlayerId())
	if err != nil {
		return nil, err
	}
	run, err := h.Expeditions.Get(ctx, p)
	return &pb.GetPlayerExpeditionResponse{Run: run}, err
}

func (h *handlers) GrantModule(ctx context.Context, request *pb.GrantModuleRequest) (*pb.GrantModuleResponse, error) {
	p, err := h.profileForAdmin(ctx, request.GetPlayerId())
	if err != nil {
		return nil, err
	}
	run, err := h.Expeditions.Grant(ctx, p, request)
	return &pb.GrantModuleResponse{Run: run}, err
}

func (h *handlers) profileForAdmin(ctx context.Context, playerID string) (*records.Profile, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	return h.Profiles.Get(ctx, playerID)
}
