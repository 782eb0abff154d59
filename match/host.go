// Package match runs live rooms of any lockstep game: their clock, seats, spectators, resumes and
// checkpoints. It knows no queue, bracket or reward, and nothing on a tick waits for a socket, the
// store, a log or a job.
package match

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// Config is a Host's settings. Every field is required.
type Config struct {
	Store Store
	// MaxRooms bounds the host, and MaxSpectators each room.
	MaxRooms, MaxSpectators int
	// TimeScale speeds every game clock and deadline. It is 1 outside tests.
	TimeScale float64
	Log       *zap.Logger
	Metrics   prometheus.Registerer
}

// A Link is the way to one client. None of its methods may wait.
type Link interface {
	// Send queues a copy of an encoded ServerMessage.
	Send(message []byte)
	// Behind reports that the client is not keeping up. It is then sent nothing until it has caught
	// up, and starts again from a welcome.
	Behind() bool
	Close(code pb.CloseCode, reason string)
}

// A Host is the rooms of one node.
type Host struct {
	config  Config
	started time.Time
	metrics metrics
	clocks  []*clock
	saver   *saver
	jobs    chan job
	ctx     context.Context // Ends when the host has stopped.
	stop    context.CancelFunc
	running sync.WaitGroup
	// ticksPerSecond is the sum of the rooms' rates.
	ticksPerSecond atomic.Int64

	mu       sync.Mutex
	rooms    map[string]*Room
	opened   int
	load     int
	draining bool
}

// NewHost starts a host with no rooms. Stop it with Shutdown.
func NewHost(config Config) *Host { return newHost(runtime.GOMAXPROCS(0), config) }

// newHost gives each core a clock and a job worker.
func newHost(cores int, config Config) *Host {
	h := &Host{
		config: config, started: time.Now(), metrics: newMetrics(config.Metrics),
		jobs: make(chan job, maxQueuedJobs), rooms: map[string]*Room{},
	}
	h.ctx, h.stop = context.WithCancel(context.Background())
	promauto.With(config.Metrics).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "matchd_strain_seconds", Help: "Sustained lateness of the busiest clock, by which load is shed.",
	}, func() float64 { return h.strain().Seconds() })
	promauto.With(config.Metrics).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "matchd_occupancy_ratio", Help: "The share of the cores that the open rooms take, or 0 with too few to tell.",
	}, h.occupancy)
	h.saver = newSaver(h)
	h.running.Go(h.saver.run)
	for range cores {
		c := newClock(h)
		h.clocks = append(h.clocks, c)
		h.running.Go(c.run)
		go h.work() // Not waited for: a job may hang.
	}
	return h
}

// Admit says why a new room would be refused now, or returns nil.
func (h *Host) Admit() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch err := h.admitLocked(true); {
	case err != nil:
		return err
	case h.full():
		return unavailable("the server is full: its processors have no time for another room")
	case h.Overloaded():
		return unavailable("the server is overloaded: its ticks are running late")
	}
	return nil
}

// admitLocked holds only a new room to the limits: one taken up from the store has players in it. It leaves
// out the measured ones, which may tip between a room's being admitted and its being stored.
func (h *Host) admitLocked(isNew bool) error {
	switch {
	case h.ctx.Err() != nil, isNew && h.draining:
		return unavailable("the server is shutting down")
	case isNew && len(h.rooms) >= h.config.MaxRooms:
		return unavailable("the server is at its limit of %d rooms", h.config.MaxRooms)
	}
	return nil
}

// Overloaded reports that ticks are running very late. A host that is only full is not overloaded.
func (h *Host) Overloaded() bool { return h.strain() > refuseLateness }

// Weight is what a room adds to a host's load: its ticks a second, and a few more for its checkpoints.
func Weight(rules lockstep.Rules) int { return rules.TicksPerSecond + 4 }

// Load is the sum of the rooms' weights.
func (h *Host) Load() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.load
}

// Open starts a room from its stored record: a new one at generation 1, or else one taken up from
// another owner, at its checkpoint.
func (h *Host) Open(game lockstep.Game, record Record) (*Room, error) {
	r, err := newRoom(h, game, record)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	if err := h.admitLocked(record.Generation == 1); err != nil {
		h.mu.Unlock()
		return nil, err
	}
	if h.rooms[r.id()] != nil {
		h.mu.Unlock()
		return nil, fmt.Errorf("room %s is already open", r.id())
	}
	h.rooms[r.id()] = r
	h.opened++
	h.load += Weight(r.rules)
	r.clock = h.clocks[h.opened%len(h.clocks)]
	h.mu.Unlock()

	h.metrics.rooms.WithLabelValues(r.rules.Name).Inc()
	r.locked(func(now time.Duration) { r.clock.book(r, now) })
	return r, nil
}

// Room finds a room that is open here, or returns nil.
func (h *Host) Room(id string) *Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.rooms[id]
}

// Rooms lists the rooms that are open here.
func (h *Host) Rooms() []*Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

// Drain refuses new rooms from now on.
func (h *Host) Drain() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.draining = true
}

// Shutdown drains the host and suspends every room. It returns when all are stored, or with an error
// when ctx ends first.
func (h *Host) Shutdown(ctx context.Context) error {
	h.Drain()
	defer h.running.Wait()
	defer h.stop()
	rooms := h.Rooms()
	for _, r := range rooms {
		r.Suspend()
	}
	for _, r := range rooms {
		select {
		case <-r.gone:
		case <-h.ctx.Done(): // An earlier Shutdown has given up.
		case <-ctx.Done():
			return errors.New("the store did not take every room's last state in time")
		}
	}
	return nil
}

func (h *Host) remove(r *Room) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms[r.id()] == r {
		delete(h.rooms, r.id())
		h.load -= Weight(r.rules)
		h.metrics.rooms.WithLabelValues(r.rules.Name).Dec()
		close(r.gone)
	}
}

// now is monotonic time since the host started.
func (h *Host) now() time.Duration { return time.Since(h.started) }

// scaled is a game deadline in real time.
func (h *Host) scaled(d time.Duration) time.Duration {
	return time.Duration(float64(d) / h.config.TimeScale)
}

func unavailable(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_UNAVAILABLE, format, args...)
}
