package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/lobby/displayname"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func (h *handlers) GetProfile(ctx context.Context, _ *pb.GetProfileRequest) (*pb.GetProfileResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	described, err := h.Profiles.Describe(ctx, p)
	return &pb.GetProfileResponse{Profile: described}, err
}

func (h *handlers) SetName(ctx context.Context, request *pb.SetNameRequest) (*pb.SetNameResponse, error) {
	described, err := h.edit(ctx, func(p *records.Profile) (err error) {
		p.Named = true
		p.Player.Name, err = displayname.Chosen(request.GetName())
		return err
	})
	return &pb.SetNameResponse{Profile: described}, err
}

func (h *handlers) SaveDeck(ctx context.Context, request *pb.SaveDeckRequest) (*pb.SaveDeckResponse, error) {
	described, err := h.edit(ctx, func(p *records.Profile) (err error) {
		if request.GetDeck() == nil {
			return invalid("the request has no deck")
		}
		if request.Deck.Name, err = displayname.Chosen(request.GetDeck().GetName()); err != nil {
			return err
		}
		return profile.SaveDeck(p, request)
	})
	return &pb.SaveDeckResponse{Profile: described}, err
}

func (h *handlers) DeleteDeck(ctx context.Context, request *pb.DeleteDeckRequest) (*pb.DeleteDeckResponse, error) {
	described, err := h.edit(ctx, func(p *records.Profile) error { return profile.DeleteDeck(p, request.GetName()) })
	return &pb.DeleteDeckResponse{Profile: described}, err
}

func (h *handlers) ReleaseCreature(ctx context.Context, request *pb.ReleaseCreatureRequest) (*pb.ReleaseCreatureResponse, error) {
	described, err := h.edit(ctx, func(p *records.Profile) error { return profile.Release(p, request.GetCreatureId()) })
	return &pb.ReleaseCreatureResponse{Profile: described}, err
}

func (h *handlers) MarkDefencesSeen(ctx context.Context, _ *pb.MarkDefencesSeenRequest) (*pb.MarkDefencesSeenResponse, error) {
	described, err := h.edit(ctx, func(p *records.Profile) error {
		p.UnseenDefences = 0
		return nil
	})
	return &pb.MarkDefencesSeenResponse{Profile: described}, err
}

func (h *handlers) BuyTickets(ctx context.Context, request *pb.BuyTicketsRequest) (*pb.BuyTicketsResponse, error) {
	described, _, err := h.spend(ctx, request, func(p *records.Profile) (*records.Creature, error) {
		return nil, profile.BuyTickets(p, request.GetCount())
	})
	return &pb.BuyTicketsResponse{Profile: described}, err
}

func (h *handlers) OpenBox(ctx context.Context, request *pb.OpenBoxRequest) (*pb.OpenBoxResponse, error) {
	described, creature, err := h.spend(ctx, request, h.Profiles.OpenBox)
	return &pb.OpenBoxResponse{Profile: described, Creature: creature}, err
}

func (h *handlers) ListMatches(ctx context.Context, request *pb.ListMatchesRequest) (*pb.ListMatchesResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	if request.GetPageSize() > maxPageSize {
		return nil, invalid("a page holds %d matches at most", maxPageSize)
	}
	size := int(cmp.Or(request.GetPageSize(), defaultPageSize))
	matches, next, err := h.Profiles.Matches(ctx, player.GetId(), request.GetLog(), request.GetPageToken(), size)
	return &pb.ListMatchesResponse{Matches: matches, NextPageToken: next}, err
}

func (h *handlers) GetSettlement(ctx context.Context, request *pb.GetSettlementRequest) (*pb.GetSettlementResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	settlement, err := h.Profiles.Settlement(ctx, player.GetId(), request.GetRoomId())
	return &pb.GetSettlementResponse{Settlement: settlement}, err
}

// edit makes a change to the caller's profile that is harmless to repeat.
func (h *handlers) edit(ctx context.Context, change func(*records.Profile) error) (*pb.Profile, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	p, err := h.Profiles.Update(ctx, player.GetId(), change)
	if err != nil {
		return nil, err
	}
	return h.Profiles.Describe(ctx, p)
}

type keyedRequest interface {
	proto.Message
	GetIdempotencyKey() string
}

// A keyedChange returns the creature that it is about, if any.
type keyedChange func(*records.Profile) (*records.Creature, error)

// spend makes a change to the caller's profile once for the request's key.
func (h *handlers) spend(ctx context.Context, request keyedRequest, change keyedChange) (*pb.Profile, *pb.Creature, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, nil, err
	}
	return h.once(ctx, "player", player.GetId(), request, change)
}

func (h *handlers) once(ctx context.Context, scope, playerID string, request keyedRequest, change keyedChange) (*pb.Profile, *pb.Creature, error) {
	key, err := profile.RequestKey(scope, request.GetIdempotencyKey(), request)
	if err != nil {
		return nil, nil, err
	}
	p, receipt, err := h.Profiles.Once(ctx, playerID, key, func(p *records.Profile, receipt *records.Receipt) error {
		creature, err := change(p)
		receipt.Creature = h.Profiles.DescribeCreature(creature)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	described, err := h.Profiles.Describe(ctx, p)
	return described, receipt.GetCreature(), err
}
