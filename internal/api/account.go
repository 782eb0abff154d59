package api

import (
	"context"

	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/refusal"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/profile"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// RenewedTokenHeader carries a guest's new token on a reply.
const RenewedTokenHeader = "Renewed-Token"

type callerKey struct{}

// A caller is who made a call. Only a call that needs a player reads their profile, or fails for err.
type caller struct {
	token    string
	identity auth.Identity
	err      error
	admin    bool
	open     func(context.Context, auth.Identity) (*records.Profile, error)
	profile  *records.Profile
}

func callerOf(ctx context.Context) *caller { return ctx.Value(callerKey{}).(*caller) }

// profileOf returns the caller's profile as it was when the call first asked for it.
func profileOf(ctx context.Context) (*records.Profile, error) {
	who := callerOf(ctx)
	if who.err == nil && who.profile == nil {
		who.profile, who.err = who.open(ctx, who.identity)
	}
	return who.profile, who.err
}

func playerOf(ctx context.Context) (*pb.Player, error) {
	p, err := profileOf(ctx)
	return p.GetPlayer(), err
}

// requireAdmin refuses a call that does not bear the admin key.
func requireAdmin(ctx context.Context) error {
	if !callerOf(ctx).admin {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_ADMIN_ONLY, `this call needs "Authorization: Bearer <admin key>"`)
	}
	return nil
}

// renewedToken is empty unless the call found its account standing, and its token is due.
func (h *handlers) renewedToken(ctx context.Context) string {
	if who := callerOf(ctx); who.profile != nil && who.err == nil {
		return h.Auth.Renew(who.identity)
	}
	return ""
}

func (h *handlers) CreateRecoveryCode(ctx context.Context, _ *pb.CreateRecoveryCodeRequest) (*pb.CreateRecoveryCodeResponse, error) {
	player, err := playerOf(ctx)
	if err != nil {
		return nil, err
	}
	code, err := h.Accounts.NewRecoveryCode(ctx, player.GetId())
	return &pb.CreateRecoveryCodeResponse{Code: code}, err
}

func (h *handlers) Recover(ctx context.Context, request *pb.RecoverRequest) (*pb.RecoverResponse, error) {
	player, token, err := h.Accounts.Recover(ctx, request.GetCode())
	return &pb.RecoverResponse{Token: token, Player: player}, err
}

func (h *handlers) DeleteAccount(ctx context.Context, _ *pb.DeleteAccountRequest) (*pb.DeleteAccountResponse, error) {
	p, err := profileOf(ctx)
	if err != nil {
		return nil, err
	}
	callerOf(ctx).profile = nil // So that the reply renews no token.
	if err := h.Accounts.Delete(ctx, p); err != nil {
		return nil, err
	}
	notice.Send(ctx, h.Notices, p.GetPlayer().GetId(), refusal.Message(profile.ErrDeleted, 0, h.Log))
	return &pb.DeleteAccountResponse{}, nil
}
