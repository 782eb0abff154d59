// Package api is the server's request and reply: the Connect services, and replay downloads. It checks
// who is calling and how often, and leaves the rules to the lobby.
package api

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"connectrpc.com/connect"
	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/account"
	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/cluster"
	"github.com/matchd/matchd/internal/refusal"
	"github.com/matchd/matchd/internal/registry"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/throttle"
	"github.com/matchd/matchd/lobby/expedition"
	"github.com/matchd/matchd/lobby/invite"
	"github.com/matchd/matchd/lobby/mode"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/ranking"
	"github.com/matchd/matchd/lobby/season"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/lobby/tournament"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

const (
	maxRequestBytes = 16 << 10
	requestTimeout  = 10 * time.Second
	// Calls are counted by account. Those with no token are counted by address, which a whole venue may share.
	accountPerSecond, accountBurst = 20, 60
	addressPerSecond, addressBurst = 100, 1000
)

// Services is what the handlers call on.
type Services struct {
	Progression
	Auth        *auth.Authority
	Games       *registry.Games
	Node        *cluster.Node
	Seating     *seating.Seating
	Invites     *invite.Invites
	Tournaments *tournament.Tournaments
	Notices     store.Notifications
	// Catalog is the battle's skills and creatures.
	Catalog *pb.GetCatalogResponse
	Log     *zap.Logger
}

// Progression is what players keep between matches.
type Progression struct {
	Accounts    *account.Accounts
	Profiles    *profile.Profiles
	Modes       *mode.Modes
	Expeditions *expedition.Runs
	Boards      *ranking.Boards
	Calendar    *season.Calendar
}

type handlers struct {
	Services
	byAccount, byAddress *throttle.Buckets
	// staging makes spectators who all find the server empty share one bot match.
	staging sync.Mutex
}

// Register adds the routes. A faster game takes calls faster, so timeScale raises their limit.
func Register(mux *http.ServeMux, services Services, timeScale float64) {
	h := &handlers{
		Services:  services,
		byAccount: throttle.New(accountPerSecond*timeScale, accountBurst),
		byAddress: throttle.New(addressPerSecond, addressBurst),
	}
	options := connect.WithHandlerOptions(
		connect.WithReadMaxBytes(maxRequestBytes),
		connect.WithCodec(strictJSON("json")), connect.WithCodec(strictJSON("json; charset=utf-8")),
		connect.WithCompressMinBytes(1<<10), // A compressor's megabyte is wasted on a short reply.
		connect.WithInterceptors(connect.UnaryInterceptorFunc(h.intercept)),
	)
	mux.Handle(matchdv1connect.NewAuthServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewLobbyServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewRoomServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewReplayServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewBattleServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewProfileServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewModeServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewExpeditionServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewRankingServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewAdminServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewOperatorServiceHandler(h, options))
	mux.Handle(matchdv1connect.NewTournamentServiceHandler(h, options, connect.WithReadMaxBytes(maxTournamentRequestBytes)))
	mux.HandleFunc("GET /replays/{room}", h.downloadReplay)
}

func (h *handlers) intercept(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		ctx, err := h.admit(ctx, request.Header(), request.Peer().Addr)
		if err != nil {
			return nil, h.connectError(err)
		}
		response, err := next(ctx, request)
		if err != nil {
			return nil, h.connectError(err)
		}
		if token := h.renewedToken(ctx); token != "" {
			response.Header().Set(RenewedTokenHeader, token)
			response.Header().Set("Cache-Control", "no-store")
		}
		return response, nil
	}
}

// admit notes who is calling, and counts the call against their limit.
func (h *handlers) admit(ctx context.Context, header http.Header, peer string) (context.Context, error) {
	token := BearerToken(header)
	who := &caller{token: token, admin: h.Auth.IsAdmin(token), open: h.Accounts.Open}
	if token == "" || who.admin {
		who.err = pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED, `this call needs a player's "Authorization: Bearer <token>"`)
	} else {
		who.identity, who.err = h.Auth.Verify(token)
	}
	if who.err == nil {
		if !h.byAccount.Allow(who.identity.ID) {
			return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_RATE_LIMITED, "an account may make %d calls a second", accountPerSecond)
		}
	} else if address, limited := throttle.Address(peer); limited && !who.admin && !h.byAddress.Allow(address) {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_RATE_LIMITED, "an address may make %d calls a second without a token", addressPerSecond)
	}
	return context.WithValue(ctx, callerKey{}, who), nil
}

// BearerToken is a request's token, or is empty.
func BearerToken(header http.Header) string {
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

var connectCodes = map[pb.ErrorCode]connect.Code{
	pb.ErrorCode_ERROR_CODE_INTERNAL:         connect.CodeInternal,
	pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT: connect.CodeInvalidArgument,
	pb.ErrorCode_ERROR_CODE_UNAUTHENTICATED:  connect.CodeUnauthenticated,
	pb.ErrorCode_ERROR_CODE_NOT_FOUND:        connect.CodeNotFound,
	pb.ErrorCode_ERROR_CODE_RATE_LIMITED:     connect.CodeResourceExhausted,
	pb.ErrorCode_ERROR_CODE_UNAVAILABLE:      connect.CodeUnavailable,
	pb.ErrorCode_ERROR_CODE_NOT_SEATED:       connect.CodePermissionDenied,
	pb.ErrorCode_ERROR_CODE_ADMIN_ONLY:       connect.CodePermissionDenied,
	pb.ErrorCode_ERROR_CODE_ORGANISER_ONLY:   connect.CodePermissionDenied,
	pb.ErrorCode_ERROR_CODE_BANNED:           connect.CodePermissionDenied,
	pb.ErrorCode_ERROR_CODE_WRONG_SLOT:       connect.CodeInvalidArgument,
	pb.ErrorCode_ERROR_CODE_SELF_ATTACK:      connect.CodeInvalidArgument,
}

// connectError gives a refusal the nearest Connect code, and carries the refusal itself as a detail.
func (h *handlers) connectError(err error) error {
	answer := refusal.Of(err, h.Log)
	code, known := connectCodes[answer.GetCode()]
	if !known {
		code = connect.CodeFailedPrecondition
	}
	failure := connect.NewError(code, errors.New(answer.GetMessage()))
	if detail, err := connect.NewErrorDetail(answer); err == nil {
		failure.AddDetail(detail)
	}
	return failure
}

func invalid(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, format, args...)
}
