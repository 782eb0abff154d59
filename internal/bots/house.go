package bots

import (
	"context"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/internal/auth"
	"github.com/matchd/matchd/internal/pipe"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const connectRetry = 250 * time.Millisecond

// A House runs the bots of a server's own rooms, over in-memory pipes.
type House struct {
	auth    *auth.Authority
	http    *http.Client
	log     *zap.Logger
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// NewHouse returns a house whose bots dial the listener that the server serves.
func NewHouse(server *pipe.Listener, authority *auth.Authority, log *zap.Logger) *House {
	ctx, stop := context.WithCancel(context.Background())
	return &House{auth: authority, http: server.Client(), log: log, ctx: ctx, stop: stop}
}

// Seat starts a bot for each of a room's seats that names one. Each stops when the room is gone from
// this node, since its next owner starts bots of its own.
func (h *House) Seat(room *pb.Room, gone <-chan struct{}) {
	for seat, player := range room.GetPlayers() {
		if player.GetBot() == "" {
			continue
		}
		ctx, stop := context.WithCancel(h.ctx)
		h.running.Go(func() {
			defer stop()
			select {
			case <-gone:
			case <-ctx.Done():
			}
		})
		h.running.Go(func() {
			if err := h.play(ctx, room, seat, player); err != nil && ctx.Err() == nil {
				h.log.Warn("a bot left its room", zap.String("room", room.GetId()), zap.Error(err))
			}
		})
	}
}

func (h *House) play(ctx context.Context, room *pb.Room, seat int, player *pb.Player) error {
	handlers, err := Handlers(room.GetGame(), player.GetBot(), seat)
	if err != nil {
		return err
	}
	token, err := h.auth.BotToken(auth.Identity{ID: player.GetId(), Name: player.GetName()})
	if err != nil {
		return err
	}
	var c *client.Client
	for { // A server that is full now may have a connection to spare before the room gives up.
		if c, err = client.Connect(ctx, pipe.URL, client.Options{Token: token, HTTPClient: h.http}); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(connectRetry):
		}
	}
	defer c.Close()
	joined, err := c.Join(ctx, room.GetId(), handlers)
	if err != nil {
		return err
	}
	_, err = joined.Wait(ctx)
	return err
}

// Close stops every bot.
func (h *House) Close() {
	h.stop()
	h.running.Wait()
}
