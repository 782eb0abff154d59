package match

import (
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// keepDeadlines starts the match, or gives up on players, as their time comes.
func (r *Room) keepDeadlines(now time.Duration) {
	switch {
	case r.gathered:
		if r.pace == pb.Pace_PACE_PAUSED && now >= r.pauseEnds {
			r.setPace(pb.Pace_PACE_SKIP, now)
		}
		if r.phase != pb.RoomPhase_ROOM_PHASE_SAVING {
			r.forfeitAbsent(now)
		}
	case !r.began && (r.everySeat(r.present) || r.spec.Skipped || r.spec.Binding && now >= r.joinEnds):
		r.began, r.gathered = true, true
		r.save(now)
	case r.began && (r.rules.PlaysOn || r.everySeat(r.present) || !r.everySeat(r.botOrAbsent)):
		r.gathered, r.countdownEnds = true, now+r.host.scaled(countdown)
	case now < r.joinEnds:
	case r.began:
		r.abandon(pb.Outcome_OUTCOME_NO_CONTEST, "no player came back after a server fault", now)
	default:
		r.abandon(pb.Outcome_OUTCOME_NO_SHOW, "a player never joined", now)
	}
}

func (r *Room) forfeitAbsent(now time.Duration) {
	for i := range r.seats {
		if left, ok := r.timeToForfeit(i, now); !ok || left > 0 {
			continue
		}
		together := r.everySeat(func(other int) bool {
			return r.seats[other].member == nil && (r.seats[other].droppedAt-r.seats[i].droppedAt).Abs() <= sameFault
		})
		if together {
			r.abandon(pb.Outcome_OUTCOME_NO_CONTEST, "every player lost their connection at once", now)
			return
		}
		r.run.Quit(i, lockstep.Forfeited)
	}
}

// timeToForfeit is false for a seat that is in no danger.
func (r *Room) timeToForfeit(i int, now time.Duration) (time.Duration, bool) {
	if r.seats[i].member != nil || !r.began || r.rules.PlaysOn || r.run.QuitOf(i) != 0 {
		return 0, false
	}
	return r.seats[i].droppedAt + r.resumeTimeout() - now, true
}

func (r *Room) resumeTimeout() time.Duration {
	if r.practice {
		return r.host.scaled(practiceTimeout)
	}
	return r.host.scaled(resumeTimeout)
}

func (r *Room) isBot(i int) bool { return r.spec.Room.GetPlayers()[i].GetBot() != "" }

// present counts a bot as there if the game plays its seat, since such a bot has no client.
func (r *Room) present(i int) bool { return r.seats[i].member != nil || r.rules.PlaysOn && r.isBot(i) }

func (r *Room) botOrAbsent(i int) bool { return r.isBot(i) || r.seats[i].member == nil }

func (r *Room) everySeat(holds func(i int) bool) bool {
	for i := range r.seats {
		if !holds(i) {
			return false
		}
	}
	return true
}

// playing reports that the room's next tick is on the clock.
func (r *Room) playing() bool { return r.live() && r.phase == pb.RoomPhase_ROOM_PHASE_PLAYING }

// updatePhase works the phase out from the room's state, and tells everyone of a change.
func (r *Room) updatePhase(now time.Duration) {
	phase := pb.RoomPhase_ROOM_PHASE_PLAYING
	switch {
	case r.stored < r.commits && (now-r.unstoredAt >= storeGrace || r.run.Tick()-r.unstoredTick >= maxUnstoredTicks):
		phase = pb.RoomPhase_ROOM_PHASE_SAVING
	case !r.live():
		return
	case !r.gathered:
		phase = pb.RoomPhase_ROOM_PHASE_WAITING
	case now < r.countdownEnds:
		phase = pb.RoomPhase_ROOM_PHASE_COUNTDOWN
	case r.run.Quitting():
	case r.pace == pb.Pace_PACE_PAUSED,
		r.private != nil && r.private.Paused(),
		r.practice && r.everySeat(r.botOrAbsent):
		phase = pb.RoomPhase_ROOM_PHASE_PAUSED
	}
	if phase != r.phase {
		r.phase = phase
		r.setClock(now)
	}
}

func (r *Room) setPace(pace pb.Pace, now time.Duration) {
	if pace == r.pace {
		return
	}
	// Each change puts the next tick off, so changes with no tick between them share one pause's limit.
	if tick := r.run.Tick(); tick >= r.freshPauseTick {
		r.pauseEnds, r.freshPauseTick = now+r.host.scaled(pauseLimit), tick+1
	} else if now >= r.pauseEnds {
		pace = pb.Pace_PACE_SKIP
	}
	r.pace, r.unsaved = pace, true
	r.setClock(now)
	r.updatePhase(now)
}

// setClock makes the next tick due one interval from now, and tells everyone.
func (r *Room) setClock(now time.Duration) {
	r.intervalNs = float64(time.Second) / float64(r.rules.TicksPerSecond) / r.host.config.TimeScale
	switch r.pace {
	case pb.Pace_PACE_DOUBLE:
		r.intervalNs /= 2
	case pb.Pace_PACE_QUADRUPLE:
		r.intervalNs /= 4
	case pb.Pace_PACE_SKIP:
		r.intervalNs = 0
	default:
	}
	r.epoch, r.epochTick = onGrid(now), r.run.Tick()
	r.announce(now)
}

// due is when the next tick should be played.
func (r *Room) due() time.Duration {
	return r.epoch + time.Duration(float64(r.run.Tick()+1-r.epochTick)*r.intervalNs)
}

func (r *Room) status(now time.Duration) *pb.RoomStatus {
	status := &pb.RoomStatus{Phase: r.phase, Pace: r.pace, TickIntervalNs: uint32(r.intervalNs)}
	switch {
	case r.phase == pb.RoomPhase_ROOM_PHASE_WAITING:
		status.DeadlineInMs = milliseconds(r.joinEnds - now)
	case r.phase == pb.RoomPhase_ROOM_PHASE_COUNTDOWN:
		status.DeadlineInMs = milliseconds(r.countdownEnds - now)
	case r.pace == pb.Pace_PACE_PAUSED:
		status.DeadlineInMs = milliseconds(r.pauseEnds - now)
	}
	for i := range r.seats {
		left, _ := r.timeToForfeit(i, now)
		status.Seats = append(status.Seats,
			&pb.SeatStatus{Connected: r.present(i), ForfeitsInMs: milliseconds(left)})
	}
	return status
}

// announce tells everyone the room's status.
func (r *Room) announce(now time.Duration) {
	status := encodeStatus(r.status(now))
	if r.phase != pb.RoomPhase_ROOM_PHASE_SAVING {
		r.postToAll(statusParcel, status, now)
		return
	}
	// This explains why the outboxes are held, so it goes around them. Leaving the phase announces
	// again, after whatever they hold.
	for i := range r.seats {
		r.deliverToSeat(i, statusParcel, status)
	}
	if r.crowd.delay == 0 {
		r.gallery.deliver(statusParcel, status)
	}
}

func milliseconds(d time.Duration) uint32 { return uint32(max(d, 0).Milliseconds()) }
