package match

import (
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Room is one live match. Its times are on the host's clock. What every tick touches comes first, to
// share cache lines.
type Room struct {
	// mu guards all that changes. Take it through locked or contained, which contain a game's panic.
	mu      sync.Mutex
	host    *Host
	clock   *clock
	run     *lockstep.Run
	private lockstep.Private // Nil for a game that keeps nothing private.
	seats   []seat
	ticks   prometheus.Counter
	gallery *gallery

	// wakeAt is the time of the latest of the room's appointments with its clock.
	wakeAt       time.Duration
	appointments uint32
	// rate is what the room adds to its host's ticksPerSecond.
	rate int32

	// Tick n is due at epoch + (n - epochTick) × intervalNs, so rounding never adds up.
	epochTick  uint32
	epoch      time.Duration
	intervalNs float64

	phase         pb.RoomPhase
	pace          pb.Pace
	countdownEnds time.Duration
	result        *pb.Result
	// began is set once play has begun under any owner, and gathered once this one has its players.
	began, gathered bool
	// void marks a result that the game did not reach; the game is not called again.
	// A suspended room only waits to be stored. Once dismissed, its seats have had their last message.
	void, suspended, dismissed bool
	predictable, practice      bool

	// Commits are numbered. What is posted after one is held until stored has reached its number.
	unsaved, listed bool
	commits, stored uint64
	checkpointAt    time.Duration

	// The spectators' outbox, and the events and tick of their next and last snapshots.
	crowd       outbox
	crowdEvents []byte
	crowdTick   uint32

	unstoredTick                             uint32
	unstoredAt, joinEnds, pauseEnds, endedAt time.Duration
	// freshPauseTick is the tick from which a change of pace moves pauseEnds.
	freshPauseTick uint32
	jobs           int

	spec       Spec
	generation uint32
	rules      lockstep.Rules
	gone       chan struct{}
}

func newRoom(h *Host, game lockstep.Game, record Record) (r *Room, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r, err = nil, fmt.Errorf("the game panicked as it started: %v", cause)
		}
	}()
	if players, seats := len(record.Room.GetPlayers()), len(record.Setup.Seats); players != seats {
		return nil, fmt.Errorf("the room has %d players and %d seats", players, seats)
	}
	run, err := lockstep.NewRun(game, record.Setup)
	if err != nil {
		return nil, err
	}
	now, rules := h.now(), game.Rules()
	r = &Room{
		host: h, spec: record.Spec, generation: record.Generation, rules: rules, run: run,
		ticks: h.metrics.ticks.WithLabelValues(rules.Name), gone: make(chan struct{}),
		seats: make([]seat, len(record.Setup.Seats)), crowd: outbox{delay: record.SpectatorDelay},
		phase: pb.RoomPhase_ROOM_PHASE_WAITING, pace: pb.Pace_PACE_NORMAL, joinEnds: now + h.scaled(joinTimeout),
	}
	if record.Skipped {
		r.pace = pb.Pace_PACE_SKIP
	}
	r.practice = record.Room.GetOrigin() == pb.Origin_ORIGIN_PRACTICE
	_, r.predictable = game.(lockstep.Predictable)
	r.private, _ = run.Match().(lockstep.Private)
	if record.Checkpoint != nil {
		if err := r.restore(record.Checkpoint, now); err != nil {
			return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
		}
	}
	r.gallery = newGallery(h, &pb.Welcome{
		Room: r.spec.Room, Generation: r.generation, Intro: run.Match().AppendIntro(nil, lockstep.Spectators),
	})

	// The opening picture gives nothing away, so spectators need not wait out the delay for it.
	if !r.began {
		r.crowd.delay = 0
	}
	r.setClock(now)
	r.showCrowd(&encoder{}, now)
	r.crowd.delay = record.SpectatorDelay
	return r, nil
}

// Spec is what the room was opened with. Do not change it.
func (r *Room) Spec() Spec { return r.spec }

// Gone is closed when the host no longer has the room: it has ended, or passed to another owner.
func (r *Room) Gone() <-chan struct{} { return r.gone }

// Spectators counts who is watching on this node.
func (r *Room) Spectators() int { return int(r.gallery.spectators.Load()) }

func (r *Room) id() string { return r.spec.Room.GetId() }

// locked runs f with the room locked, off the clock. If f gives the room something to do sooner than
// it would have woken, it is woken then.
func (r *Room) locked(f func(now time.Duration)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.host.now()
	r.contained(f, now)
	r.countRate()
	if next := r.nextWake(now); next < r.wakeAt {
		r.clock.book(r, next)
	}
}

// contained runs f, whose panic ends this room and no other.
func (r *Room) contained(f func(now time.Duration), now time.Duration) {
	defer func() {
		if cause := recover(); cause != nil {
			r.host.metrics.panics.Inc()
			r.logPanic("a room panicked, and was ended", cause)
			r.abandon(pb.Outcome_OUTCOME_NO_CONTEST, "the game failed on the server", r.host.now())
		}
	}()
	f(now)
}

// logPanic is called while recovering. The write is made elsewhere, since a log can block.
func (r *Room) logPanic(message string, cause any) {
	go r.host.config.Log.Error(message, zap.String("room", r.id()), zap.String("game", r.rules.Name),
		zap.String("cause", fmt.Sprint(cause)), zap.ByteString("stack", debug.Stack()))
}

// advance keeps an appointment: it does all that is due, and says when to come back, if at all.
func (r *Room) advance(appointment uint32, now time.Duration) (next time.Duration, again bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if appointment != r.appointments {
		return 0, false
	}
	r.contained(r.catchUp, now)
	r.countRate()
	if r.dismissed && len(r.crowd.held) == 0 {
		r.host.remove(r)
		r.wakeAt = 0
		return 0, false
	}
	r.wakeAt = r.nextWake(now)
	return r.wakeAt, true
}

func (r *Room) catchUp(now time.Duration) {
	if r.live() {
		r.keepDeadlines(now)
	}
	r.play(now)
	if r.live() && r.unsaved && now >= r.checkpointAt {
		r.save(now)
	}
	r.flush(now)
}

// nextWake is the room's next tick, or the end of a nap if that is sooner. Thousands of slow rooms would
// cost more in naps than in ticks, so one that has no deadline to look at sleeps through.
func (r *Room) nextWake(now time.Duration) time.Duration {
	napEnds := now + r.host.scaled(nap)
	if !r.playing() {
		return onGrid(napEnds)
	}
	due := max(r.due(), now)
	switch {
	case due <= napEnds:
		return due
	case !r.rules.PlaysOn || r.private != nil || r.practice || r.crowd.delay > 0 || r.unsaved:
		return onGrid(napEnds)
	case r.stored < r.commits:
		return min(due, onGrid(max(r.unstoredAt+storeGrace, now)))
	default:
		return due
	}
}

// live reports that the match may still play a tick here.
func (r *Room) live() bool { return r.result == nil && !r.suspended && !r.dismissed }

// save lists the room for a checkpoint that nobody waits for.
func (r *Room) save(now time.Duration) {
	r.unsaved, r.checkpointAt = false, now+checkpointEvery
	r.host.saver.list(r)
}

// commit has the room stored before anything that is posted from now on is sent.
func (r *Room) commit(now time.Duration) {
	if r.stored == r.commits {
		r.unstoredAt, r.unstoredTick = now, r.run.Tick()
	}
	r.commits++
	r.save(now)
	signal(r.host.saver.awaited)
}

func (r *Room) markStored(commit uint64, now time.Duration) {
	if commit > r.stored {
		// Any later commit has waited no longer than this write took.
		r.stored, r.unstoredAt, r.unstoredTick = commit, now, r.run.Tick()
		r.flush(now)
	}
}
