// Package tournament runs events: who is entered, who may change what, when rooms open and who sees a
// result when. Each event is one versioned record that any node may move on. The rules of the bracket
// are in lobby/bracket, and it never runs a room.
package tournament

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/matchd/matchd/internal/records"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/queue"
	"github.com/matchd/matchd/lobby/seating"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// retention runs from an event's last change, and is as long as its rooms' results are kept.
	retention = 30 * 24 * time.Hour
	// openSet lists the events that still need looking after, newest first.
	openSet = "tournaments"
	// changesTopic carries the id of each event that changes.
	changesTopic = "tournaments"
)

// Rooms is what an event needs of whoever runs its rooms.
type Rooms interface {
	seating.Rooms
	// CloseRoom ends a live room as no contest, on whichever node runs it.
	CloseRoom(ctx context.Context, id, reason string) error
}

// Config is what Tournaments is made of. Every field but PublicURL is required.
type Config struct {
	Store    store.Store
	Rooms    Rooms
	Seating  *seating.Seating
	Queues   *queue.Queues
	Profiles *profile.Profiles
	// Ended hears of each event that is confirmed or cancelled, at least once, and until it succeeds.
	Ended func(context.Context, *pb.Tournament) error
	// PlayerID reads an id that a person typed, and IsLoopback says that a host is only its own machine's.
	PlayerID   func(typed string) (string, error)
	IsLoopback func(host string) bool
	// PublicURL is the base of every link, with no slash at its end.
	PublicURL string
	// TimeScale speeds every deadline and delay.
	TimeScale float64
	Log       *zap.Logger
}

// Tournaments is one node's part in running every event.
type Tournaments struct {
	config Config
	events store.Table[*records.Tournament]
	// graceEndsMs is when this node may forfeit players again, after it or its store was down.
	graceEndsMs atomic.Int64

	ctx         context.Context // Ends with Stop.
	stop        context.CancelFunc
	unsubscribe func()
	running     sync.WaitGroup

	mu     sync.Mutex
	alarms map[string]*time.Timer
	feeds  map[string]*feed
}

// New returns the events in a store. Nothing moves by itself until Start.
func New(config Config) *Tournaments {
	ts := &Tournaments{
		config: config, alarms: map[string]*time.Timer{}, feeds: map[string]*feed{}, unsubscribe: func() {},
		events: store.Table[*records.Tournament]{
			Records: config.Store, Kind: "tournament", Format: 1, Retention: store.Keep[*records.Tournament](retention),
		},
	}
	ts.ctx, ts.stop = context.WithCancel(context.Background())
	return ts
}

// A Caller is whoever makes a call. The zero value is the public.
type Caller struct {
	Player *pb.Player
	Admin  bool
	// Token is a secret that is neither a player's nor the admin's, and so must be the event's.
	Token string
}

// load reads an event.
func (ts *Tournaments) load(ctx context.Context, id string) (*event, error) {
	record, _, err := ts.events.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return ts.eventOf(id, record)
}

func (ts *Tournaments) eventOf(id string, record *records.Tournament) (*event, error) {
	if record.GetId() == "" {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND,
			"there is no tournament %.40q; one is kept for %.0f days after its last change", id, retention.Hours()/24)
	}
	return &event{Tournament: record, Config: &ts.config, nowMs: time.Now().UnixMilli()}, nil
}

// update is the one way that an event changes. The change, and all that is then due, are stored in one
// write, and only the node whose write it was acts on it.
func (ts *Tournaments) update(ctx context.Context, id string, change func(*event) error) (*event, error) {
	var (
		e       *event
		before  *records.Tournament
		changed bool
	)
	_, err := ts.events.Update(ctx, id, func(record *records.Tournament) (_ store.Action, err error) {
		if e, err = ts.eventOf(id, record); err != nil {
			return store.Leave, err
		}
		before = proto.CloneOf(record)
		graceEndsMs := ts.graceEndsMs.Load()
		if e.running() && e.nowMs < graceEndsMs { // So that a pause or an extension counts from the grace.
			e.bracket().Postpone(graceEndsMs)
		}
		if err := change(e); err != nil {
			return store.Leave, err
		}
		if err := e.proceed(ctx, graceEndsMs); err != nil {
			return store.Leave, err
		}
		if changed = !proto.Equal(before, record); !changed {
			return store.Leave, nil
		}
		e.noteDroppedRooms(before.GetBracket())
		e.delay(before.GetBracket())
		return store.Save, nil
	})
	if err != nil {
		if errors.Is(err, store.ErrUnavailable) {
			ts.giveGrace()
		}
		return nil, err
	}
	if changed {
		ts.actOn(context.WithoutCancel(ctx), e, before)
	}
	ts.setAlarm(e)
	return e, nil
}

// change is update for a caller, who gets the event back as they may see it.
func (ts *Tournaments) change(ctx context.Context, id string, by Caller, change func(*event) error) (*pb.Tournament, error) {
	e, err := ts.update(ctx, id, change)
	if err != nil {
		return nil, err
	}
	return e.view(e.roleOf(by)), nil
}

func invalid(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, format, args...)
}

func refuse(format string, args ...any) error {
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, format, args...)
}
