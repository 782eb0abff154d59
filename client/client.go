// Package client is the Go SDK. It signs in, queues, plays and watches. In a room it keeps its clock
// ahead of the server's, predicts and rolls back, checks every checksum, and resumes after a drop by
// itself. It draws nothing and decides no move.
//
// A refusal from the server is a *matchdv1.Error: branch on [matchdv1.CodeOf].
package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"
	"github.com/coder/websocket"

	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

// Options configures a Client. The zero value signs in as a new guest.
type Options struct {
	// Token is an earlier Client's, or a studio's JWT. Without one, a guest account is made.
	Token string
	// RecoveryCode opens a guest's account, in place of a token.
	RecoveryCode string
	// Name is the new guest's.
	Name string
	// AdminKey is needed only for Client.Admin.
	AdminKey string
	// HTTPClient makes the calls and dials the socket. The default is http.DefaultClient.
	HTTPClient *http.Client
	// Games adds a studio's own predictable games to the duel.
	Games []lockstep.Game
	// OnNotice is called with each QueueStatus, Matched, RematchOffered, Settled, Attacked, ExpeditionChanged,
	// MatchCall and Tournament. It must return promptly.
	OnNotice func(*pb.ServerMessage)
}

// A Client is one signed-in connection. It is safe for concurrent use.
type Client struct {
	// The server's calls, made as this player.
	Auth       matchdv1connect.AuthServiceClient
	Lobby      matchdv1connect.LobbyServiceClient
	Rooms      matchdv1connect.RoomServiceClient
	Replays    matchdv1connect.ReplayServiceClient
	Battle     matchdv1connect.BattleServiceClient
	Profile    matchdv1connect.ProfileServiceClient
	Modes      matchdv1connect.ModeServiceClient
	Expedition matchdv1connect.ExpeditionServiceClient
	Ranking    matchdv1connect.RankingServiceClient
	// Tournaments calls a player with a MatchCall notice, which ReadyUp answers.
	Tournaments matchdv1connect.TournamentServiceClient
	// Admin makes its calls with Options.AdminKey. See also [NewAdmin].
	Admin matchdv1connect.AdminServiceClient

	url     string
	options Options
	player  *pb.Player
	started time.Time
	// ctx ends with the client, and its cause is why.
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	token       atomic.Pointer[string]
	ws          atomic.Pointer[websocket.Conn]
	room        atomic.Pointer[Room]
	following   atomic.Pointer[pb.FollowTournament]
	roundTripNs atomic.Int64
	requestIDs  atomic.Uint32
	// matched holds the latest room that the player was called to.
	matched chan string

	mu       sync.Mutex
	ticket   *ticket
	joinedID string
}

// Connect signs in to the server at an http:// or https:// URL. The context bounds only this call.
func Connect(ctx context.Context, serverURL string, options Options) (*Client, error) {
	if parsed, err := url.Parse(serverURL); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("the server's URL must look like http://127.0.0.1:8080, not %q", serverURL)
	}
	if options.HTTPClient == nil {
		options.HTTPClient = http.DefaultClient
	}
	options.Games = append(slices.Clip(options.Games), duel.New())
	c := &Client{url: strings.TrimRight(serverURL, "/"), options: options, started: time.Now(), matched: make(chan string, 1)}
	calls := connect.WithInterceptors(connect.UnaryInterceptorFunc(c.intercept))
	c.token.Store(&options.Token)
	c.Auth = matchdv1connect.NewAuthServiceClient(options.HTTPClient, c.url, calls)
	c.Lobby = matchdv1connect.NewLobbyServiceClient(options.HTTPClient, c.url, calls)
	c.Rooms = matchdv1connect.NewRoomServiceClient(options.HTTPClient, c.url, calls)
	c.Replays = matchdv1connect.NewReplayServiceClient(options.HTTPClient, c.url, calls)
	c.Battle = matchdv1connect.NewBattleServiceClient(options.HTTPClient, c.url, calls)
	c.Profile = matchdv1connect.NewProfileServiceClient(options.HTTPClient, c.url, calls)
	c.Modes = matchdv1connect.NewModeServiceClient(options.HTTPClient, c.url, calls)
	c.Expedition = matchdv1connect.NewExpeditionServiceClient(options.HTTPClient, c.url, calls)
	c.Ranking = matchdv1connect.NewRankingServiceClient(options.HTTPClient, c.url, calls)
	c.Tournaments = matchdv1connect.NewTournamentServiceClient(options.HTTPClient, c.url, calls)
	c.Admin = NewAdmin(c.url, options.AdminKey, options.HTTPClient)

	if err := c.signIn(ctx); err != nil {
		return nil, fmt.Errorf("sign in: %w", err)
	}
	ws, signedIn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	c.player = signedIn.GetPlayer()
	c.ctx, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	c.ws.Store(ws)
	c.callTo(signedIn.GetLiveRoomId())
	c.running.Go(func() { c.stop(c.stayConnected(ws)) })
	return c, nil
}

// intercept signs a call, and keeps a renewed token.
func (c *Client) intercept(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		response, err := callAs(ctx, c.Token(), next, request)
		if err == nil {
			c.keepToken(response.Header().Get("Renewed-Token"))
		}
		return response, err
	}
}

// Player is who the client is signed in as.
func (c *Client) Player() *pb.Player { return c.player }

// Token signs the same player in again. A guest's is renewed with use, so save it at the end of each run.
func (c *Client) Token() string { return *c.token.Load() }

// RoundTrip is the latest measured time to the server and back.
func (c *Client) RoundTrip() time.Duration { return time.Duration(c.roundTripNs.Load()) }

// ErrClosed is the error of whatever was waiting when Close was called.
var ErrClosed = errors.New("the client is closed")

// Close hangs up, which cancels a ticket and drops out of a room. Do not call it from a handler.
func (c *Client) Close() {
	c.stop(ErrClosed)
	c.running.Wait()
}

// A CloseError is the server's reason for hanging up.
type CloseError struct {
	Code   pb.CloseCode
	Reason string
}

func (e *CloseError) Error() string {
	return fmt.Sprintf("the server hung up (%v): %s", e.Code, e.Reason)
}
