package api

import (
	"context"
	"errors"

	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/ranking"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// maxGrant is far above any prize, and catches a figure in the wrong unit.
const maxGrant = 1_000_000

var errNoKey = invalid("this call needs an idempotency key, such as an order's number, so that it is safe to repeat")

func (h *handlers) GetPlayer(ctx context.Context, request *pb.GetPlayerRequest) (*pb.GetPlayerResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	p, err := h.Profiles.Get(ctx, request.GetPlayerId())
	if err != nil {
		return nil, err
	}
	described, err := h.Profiles.Describe(ctx, p)
	return &pb.GetPlayerResponse{Profile: described}, err
}

func (h *handlers) GrantCreature(ctx context.Context, request *pb.GrantCreatureRequest) (*pb.GrantCreatureResponse, error) {
	_, creature, err := h.administer(ctx, request, func(p *records.Profile) (*records.Creature, error) {
		return h.Profiles.Grant(p, request.GetCreature())
	})
	return &pb.GrantCreatureResponse{Creature: creature}, err
}

func (h *handlers) EditCreature(ctx context.Context, request *pb.EditCreatureRequest) (*pb.EditCreatureResponse, error) {
	_, creature, err := h.administer(ctx, request, func(p *records.Profile) (*records.Creature, error) {
		c, err := profile.Owned(p, request.GetCreatureId())
		if err != nil {
			return nil, err
		}
		return c, h.Profiles.Edit(c, request.GetCreature())
	})
	return &pb.EditCreatureResponse{Creature: creature}, err
}

func (h *handlers) GrantFunds(ctx context.Context, request *pb.GrantFundsRequest) (*pb.GrantFundsResponse, error) {
	described, _, err := h.administer(ctx, request, func(p *records.Profile) (*records.Creature, error) {
		if most := max(request.GetBp(), request.GetTickets()); most == 0 || most > maxGrant {
			return nil, invalid("grant some BP or tickets, up to %d of each", maxGrant)
		}
		profile.Credit(p, request.GetBp(), request.GetTickets())
		return nil, nil
	})
	return &pb.GrantFundsResponse{Profile: described}, err
}

func (h *handlers) SetSeasonEnd(ctx context.Context, request *pb.SetSeasonEndRequest) (*pb.SetSeasonEndResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	current, err := h.Calendar.SetEnd(ctx, request.GetEndsAtMs())
	return &pb.SetSeasonEndResponse{Season: ranking.Describe(current)}, err
}

func (h *handlers) CloseSeason(ctx context.Context, request *pb.CloseSeasonRequest) (*pb.CloseSeasonResponse, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	current, err := h.Boards.Close(ctx, request.GetNumber())
	return &pb.CloseSeasonResponse{Season: ranking.Describe(current)}, err
}

type adminRequest interface {
	keyedRequest
	GetPlayerId() string
}

// administer makes an admin's change to a player's profile, once for the request's key.
func (h *handlers) administer(ctx context.Context, request adminRequest, change keyedChange) (*pb.Profile, *pb.Creature, error) {
	if err := requireAdmin(ctx); err != nil {
		return nil, nil, err
	}
	if request.GetIdempotencyKey() == "" {
		return nil, nil, errNoKey
	}
	id := request.GetPlayerId()
	_, missing := h.Profiles.Get(ctx, id)
	if identity, studios := auth.StudioPlayer(id); studios && pb.CodeOf(missing) == pb.ErrorCode_ERROR_CODE_NOT_FOUND {
		player := &pb.Player{Id: identity.ID, Name: identity.Name}
		if _, err := change(h.Profiles.Starting(player)); err != nil { // A refused request makes no profile.
			return nil, nil, err
		}
		if _, err := h.Profiles.Open(ctx, player); err != nil && !errors.Is(err, profile.ErrDeleted) {
			return nil, nil, err
		}
	}
	return h.once(ctx, "admin", id, request, change)
}
