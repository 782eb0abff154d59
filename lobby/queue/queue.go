// Package queue pairs strangers by rating, with a window that widens as they wait.
//
// A player's place holds their ticket, and decides. Each game's ordered set is only an index of the
// tickets that wait, and is mended by whoever finds it wrong.
package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/notice"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// A ticket accepts ratings within closeRatings of its own at once, and widening more each second.
	closeRatings = 100
	widening     = 25
	// offerBotAfter is the wait after which a bot is suggested.
	offerBotAfter = 10 * time.Second
	passEvery     = 250 * time.Millisecond
	statusEvery   = time.Second
	renewEvery    = seating.TicketLife / 3
	// indexPage is how many tickets one read of the index returns.
	indexPage = 2000
	// maxOpening bounds the rooms that one pass opens at a time.
	maxOpening = 16
)

// Queues is a queue for each game.
type Queues struct {
	store     store.Store
	seating   *seating.Seating
	rooms     seating.Rooms
	timeScale float64
	log       *zap.Logger
	lines     map[string]*line
}

// A line is what this node last saw of one game's queue.
type line struct {
	waiting atomic.Int64
	// stalled is why the last pass could open no room, or nil.
	stalled atomic.Pointer[string]
}

// New returns the queues in a store. Nobody is paired until Run is called.
func New(s store.Store, seats *seating.Seating, rooms seating.Rooms, timeScale float64, log *zap.Logger) *Queues {
	q := &Queues{store: s, seating: seats, rooms: rooms, timeScale: timeScale, log: log, lines: map[string]*line{}}
	for _, game := range rooms.Games() {
		q.lines[game.GetName()] = &line{}
	}
	return q
}

// Collectors returns a gauge of each queue's length.
func (q *Queues) Collectors() (gauges []prometheus.Collector) {
	for game, line := range q.lines {
		gauges = append(gauges, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "matchd_tickets", Help: "Tickets waiting in a queue.", ConstLabels: prometheus.Labels{"game": game},
		}, func() float64 { return float64(line.waiting.Load()) }))
	}
	return gauges
}

// A Guard is asked before a player's ticket is replaced or cancelled, and forbids that with an error. The
// change is made only if the ticket is still the one that it saw.
type Guard func(ctx context.Context, held *records.Ticket) error

// AnyTicket is the Guard that forbids nothing.
func AnyTicket(context.Context, *records.Ticket) error { return nil }

// Join gives a player a ticket, in place of any that they hold. One for the same game keeps its wait.
// The ticket expires unless Hold is called.
func (q *Queues) Join(ctx context.Context, game string, entrant *records.Entrant, guard Guard) (*records.Ticket, error) {
	rules, err := q.seating.Enter(ctx, game, entrant)
	if err != nil {
		return nil, err
	}
	var old *records.Ticket
	player := entrant.GetPlayer()
	place, err := q.seating.Update(ctx, player.GetId(), func(place *records.Place) (bool, error) {
		if place.GetRoomId() != "" {
			return false, seating.ErrInMatch(player.GetName())
		}
		if old = place.GetTicket(); old != nil {
			if err := guard(ctx, old); err != nil {
				return false, err
			}
		}
		place.Ticket = &records.Ticket{
			Id: rand.Text(), Game: rules.GetName(), Entrant: entrant, Rating: int64(entrant.GetStake().GetRating().GetValue()),
			SinceMs: time.Now().UnixMilli(),
		}
		if old.GetGame() == rules.GetName() {
			place.Ticket.SinceMs = old.GetSinceMs()
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	ticket := place.GetTicket()
	if old != nil {
		if old.GetGame() != ticket.GetGame() {
			q.unlist(ctx, old)
		}
		notice.Send(ctx, q.store, player.GetId(), nil)
	}
	if err := q.list(ctx, ticket); err != nil {
		return nil, err
	}
	if count, err := q.store.Count(ctx, indexOf(rules.GetName())); err == nil {
		q.lines[rules.GetName()].waiting.Store(int64(count))
	}
	return ticket, nil
}

// Cancel ends a player's ticket. If pairing came first it says so,
// and the player will not be queued again should that match not begin.
func (q *Queues) Cancel(ctx context.Context, player *pb.Player, guard Guard) error {
	var cancelled *records.Ticket
	place, err := q.seating.Update(ctx, player.GetId(), func(place *records.Place) (bool, error) {
		if cancelled = place.GetTicket(); cancelled == nil {
			return false, nil
		}
		place.Ticket = nil
		return true, guard(ctx, cancelled)
	})
	if err != nil {
		return err
	}
	if cancelled != nil {
		q.unlist(ctx, cancelled)
		notice.Send(ctx, q.store, player.GetId(), nil)
	}
	if place.GetRoomId() != "" {
		return seating.ErrInMatch(player.GetName())
	}
	return nil
}

func indexOf(game string) string { return "queue:" + game }

// entryOf is a ticket's id in the index. It holds all that pairing needs beside the rating, which is
// the score, and sorts equal ratings oldest first.
func entryOf(ticket *records.Ticket) string {
	return fmt.Sprintf("%014d:%s", ticket.GetSinceMs(), ticket.GetEntrant().GetPlayer().GetId())
}

func parseEntry(member store.Member) waiter {
	since, playerID, _ := strings.Cut(member.ID, ":")
	sinceMs, _ := strconv.ParseInt(since, 10, 64) // An entry that is not ours has no ticket, and is removed.
	return waiter{entry: member.ID, playerID: playerID, rating: member.Score, sinceMs: sinceMs}
}

func (q *Queues) list(ctx context.Context, ticket *records.Ticket) error {
	return q.store.Add(ctx, indexOf(ticket.GetGame()), store.Member{ID: entryOf(ticket), Score: ticket.GetRating()})
}

// unlist may fail unnoticed: a pass removes an entry that has no ticket.
func (q *Queues) unlist(ctx context.Context, ticket *records.Ticket) {
	_ = q.store.Remove(ctx, indexOf(ticket.GetGame()), entryOf(ticket))
}

// waited is a wait in game time.
func (q *Queues) waited(sinceMs int64, now time.Time) time.Duration {
	return time.Duration(float64(max(now.Sub(time.UnixMilli(sinceMs)), 0)) * q.timeScale)
}
