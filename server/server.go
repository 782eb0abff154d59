// Package server is matchd as a library: what the command runs, and what a studio embeds to host a
// game of its own. It only wires the other packages together.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"go.uber.org/zap"

	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/games/duel"
	"github.com/matchd/matchd/internal/api"
	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/bots"
	"github.com/matchd/matchd/internal/cluster"
	"github.com/matchd/matchd/internal/nodelink"
	"github.com/matchd/matchd/internal/pipe"
	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/registry"
	"github.com/matchd/matchd/internal/session"
	"github.com/matchd/matchd/internal/socket"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/backup"
	"github.com/matchd/matchd/internal/store/boltstore"
	"github.com/matchd/matchd/internal/store/redisstore"
	"github.com/matchd/matchd/internal/webhook"
	"github.com/matchd/matchd/lobby/invite"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/queue"
	"github.com/matchd/matchd/lobby/seating"
	"github.com/matchd/matchd/lobby/tournament"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/match"
)

// Bounds on a plain HTTP request. A WebSocket has its own, from the upgrade on.
const (
	readTimeout    = 10 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = time.Minute
	maxHeaderBytes = 32 << 10
)

// A Server is one node.
type Server struct {
	store        store.Store
	auth         *auth.Authority
	adminKeyFile string
	metrics      *prometheus.Registry
	node         *cluster.Node
	progress     progression
	tournaments  *tournament.Tournaments
	webhooks     *webhook.Outbox
	hub          *socket.Hub
	house        *bots.House
	http         *http.Server

	stopNotices, stopQueues func()
	running                 sync.WaitGroup
	stopping                atomic.Bool
}

// New opens the store and starts everything but listening, which is Serve. The context bounds only
// this call. Stop the server with Shutdown.
func New(ctx context.Context, config Config) (*Server, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	var (
		s   store.Store
		err error
	)
	if config.RedisURL != "" {
		s, err = redisstore.Open(ctx, config.RedisURL, config.Log)
	} else {
		s, err = boltstore.Open(config.DataDir)
	}
	if err != nil {
		return nil, err
	}
	return start(ctx, config, s)
}

// start runs a server on an open store, which is then the server's to close.
func start(ctx context.Context, config Config, st store.Store) (*Server, error) {
	s := &Server{store: st, metrics: prometheus.NewRegistry(), stopNotices: func() {}, stopQueues: func() {}}
	games, err := registry.New(append([]lockstep.Game{duel.New(), battle.New(config.Catalog)}, config.Games...), bots.Levels)
	if err == nil {
		err = backup.CheckWhole(ctx, st)
	}
	if err == nil {
		err = s.openAuth(ctx, config)
	}
	if err != nil {
		return nil, errors.Join(err, st.Close())
	}

	log, scale := config.Log, config.TimeScale
	s.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.node = cluster.New(st, games, nodelink.New(s.auth.NodeKey(), config.nodeTransport), config.AdvertiseURL, match.Config{
		MaxRooms: config.MaxRooms, MaxSpectators: config.MaxSpectators, TimeScale: scale, Log: log, Metrics: s.metrics,
	})
	seats := seating.New(st, s.node)
	s.progress = s.newProgression(config, seats)
	queues := queue.New(st, seats, s.node, scale, log)
	s.metrics.MustRegister(queues.Collectors()...)
	s.webhooks = webhook.New(st, config.receiver, log, s.metrics)
	s.tournaments = tournament.New(tournament.Config{
		Store: st, Rooms: s.node, Seating: seats, Queues: queues, Profiles: s.progress.Profiles,
		PlayerID: auth.PlayerID, IsLoopback: auth.IsLoopback,
		Ended: s.webhooks.TournamentEnded, PublicURL: config.PublicURL, TimeScale: scale, Log: log,
	})
	sessions := session.New(session.Services{
		Auth: s.auth, Accounts: s.progress.Accounts, Node: s.node, Seating: seats, Queues: queues, Tournaments: s.tournaments, Log: log,
	}, scale)

	mux, origins := http.NewServeMux(), newOrigins(config.Origins)
	s.hub = socket.NewHub(socket.Config{
		AllowsOrigin: origins.allow, MaxConnections: config.MaxConnections, TimeScale: scale, Metrics: s.metrics,
	})
	api.Register(mux, api.Services{
		Progression: s.progress.Progression, Tournaments: s.tournaments, Notices: st,
		Auth: s.auth, Games: games, Node: s.node, Seating: seats, Invites: invite.New(st, seats, s.node),
		Catalog: battle.DescribeCatalog(config.Catalog), Log: log,
	}, scale)
	s.http = &http.Server{
		Handler: config.proxies.Handler(origins.cors.Handler(mux)), ErrorLog: zap.NewStdLog(log), MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	s.route(mux, sessions)

	botListener := pipe.Listen()
	s.house = bots.NewHouse(botListener, s.auth, log)
	s.running.Go(func() { _ = s.Serve(botListener) }) // A pipe fails only by being closed.

	if err := s.join(ctx, seats, queues, sessions); err != nil {
		return nil, errors.Join(err, s.Shutdown(ctx))
	}
	return s, nil
}

func (s *Server) openAuth(ctx context.Context, config Config) (err error) {
	s.auth, err = auth.Open(ctx, s.store, auth.Config{
		AdminKey: config.AdminKey, StudioKeyPEM: config.JWTPublicKey, StudioIssuer: config.JWTIssuer, StudioAudience: config.JWTAudience,
	})
	if err == nil && config.AdminKey == "" {
		s.adminKeyFile, err = auth.WriteAdminKey(config.DataDir, s.auth.AdminKey())
	}
	return err
}

// join starts the work that this node shares with any others on its store.
func (s *Server) join(ctx context.Context, seats *seating.Seating, queues *queue.Queues, sessions *session.Sessions) error {
	stopNotices, err := notice.Subscribe(ctx, s.store, sessions.Notify)
	if err != nil {
		return fmt.Errorf("subscribe to notices: %w", err)
	}
	s.stopNotices = stopNotices
	err = s.node.Start(ctx, cluster.Hooks{
		SeatBots: s.house.Seat, SendAway: s.hub.SendAway,
		Settle: func(ctx context.Context, ended *records.Room) error {
			// The bracket goes first, as its next room waits for it.
			return errors.Join(s.tournaments.Settle(ctx, ended), seats.Release(ctx, ended.GetRoom()),
				s.progress.settler.Settle(ctx, ended), s.progress.Expeditions.Settle(ctx, ended), s.webhooks.RoomEnded(ctx, ended))
		},
	})
	if err != nil {
		return fmt.Errorf("take this node's lease: %w", err)
	}
	if err := s.tournaments.Start(ctx); err != nil {
		return fmt.Errorf("take up the tournaments: %w", err)
	}
	pairing, stop := context.WithCancel(context.WithoutCancel(ctx))
	var paired sync.WaitGroup
	paired.Go(func() { queues.Run(pairing) })
	paired.Go(func() { s.progress.tidy(pairing) })
	paired.Go(func() { s.webhooks.Run(pairing) })
	s.stopQueues = func() {
		stop()
		paired.Wait()
	}
	return nil
}

// AdminKeyFile is where the generated admin key was written. It is empty if Config.AdminKey was set.
func (s *Server) AdminKeyFile() string { return s.adminKeyFile }

// Serve accepts clients until Shutdown, and then returns nil.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Drain turns the server unready, hands its rooms to other nodes, and lets those that none can run play
// out here. It returns 1.5 s after the last has gone or when ctx ends, and at once if there is no other node.
func (s *Server) Drain(ctx context.Context) {
	s.node.Drain()
	s.node.Drained(ctx)
}

// Shutdown stores every live match for its next owner, tells clients to redial, and closes the
// store. If ctx ends first, matches fall back to their last checkpoints.
func (s *Server) Shutdown(ctx context.Context) error {
	if s.stopping.Swap(true) {
		return nil
	}
	// A store that hangs would otherwise cost each part of the server its own timeout in turn.
	closeStore := sync.OnceValue(s.store.Close)
	defer context.AfterFunc(ctx, func() { _ = closeStore() })()
	s.stopQueues()
	s.tournaments.Stop()
	stored := s.node.Shutdown(ctx)
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // Requests that are still running lose their connections.
	}
	s.house.Close()
	s.hub.Shutdown()
	s.stopNotices()
	s.running.Wait()
	return errors.Join(stored, closeStore())
}
