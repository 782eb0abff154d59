package match

import (
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// play plays the ticks that are due.
func (r *Room) play(now time.Duration) {
	for range maxTicksInTurn {
		if r.updatePhase(now); !r.playing() {
			return
		}
		lateness := now - r.due()
		if lateness < 0 {
			return
		}
		if r.pace != pb.Pace_PACE_SKIP {
			r.host.metrics.lateSeconds.Observe(lateness.Seconds())
			if lateness > max(catchUpCap, time.Duration(r.intervalNs)) {
				r.host.metrics.rebases.Inc()
				r.setClock(now - time.Duration(r.intervalNs))
			}
		}
		r.tick(now)
	}
}

func (r *Room) tick(now time.Duration) {
	effects := r.run.Step()
	r.ticks.Inc()
	r.unsaved = true
	if effects.Result != nil {
		r.conclude(effects.Result, now)
	} else if effects.Commit {
		r.commit(now)
	}

	for i := range r.seats {
		if s := &r.seats[i]; s.member != nil {
			snapshot := r.snapshot(lockstep.Audience(i))
			snapshot.Events = r.run.Match().AppendEvents(snapshot.Events, lockstep.Audience(i))
			if s.timed {
				snapshot.Timing, s.timed = &s.timing, false
			}
			r.postToSeat(i, snapshotParcel, r.encoder.snapshot(), now)
		}
	}

	r.crowdEvents = r.run.Match().AppendEvents(r.crowdEvents, lockstep.Spectators)
	interval := spectatorInterval
	if r.host.strain() > shedLateness {
		interval = shedInterval
	}
	// Half a tick's allowance keeps rounding from turning every third tick into every fourth.
	sinceNs := (float64(r.run.Tick()-r.crowdTick) + 0.5) * r.intervalNs
	if sinceNs >= float64(interval) || effects.Commit || effects.Result != nil {
		r.showCrowd(now)
	}

	r.carryOut(effects, now)
}

// showCrowd posts the spectators' snapshot. It is made even with nobody watching, since the latest
// one to be released is what a newcomer is welcomed with.
func (r *Room) showCrowd(now time.Duration) {
	snapshot := r.snapshot(lockstep.Spectators)
	snapshot.Events = append(snapshot.Events, r.crowdEvents...)
	r.postToCrowd(snapshotParcel, r.encoder.snapshot(), now)
	r.crowdEvents, r.crowdTick = r.crowdEvents[:0], r.run.Tick()
}

// snapshot fills the encoder's snapshot with an audience's view of the current tick, and no events.
func (r *Room) snapshot(audience lockstep.Audience) *pb.Snapshot {
	s := r.encoder.blankSnapshot()
	s.Tick = r.run.Tick()
	s.View = r.run.Match().AppendView(s.View, audience)
	if !r.predictable || audience == lockstep.Spectators {
		s.Checksum = lockstep.Checksum(s.View)
		return s
	}
	s.Checksum = r.encoder.stateChecksum(r.run)
	quits := false
	for _, in := range r.run.Inputs() {
		s.Buttons = append(s.Buttons, in.Buttons)
		quits = quits || in.Quit != 0
	}
	if quits {
		for _, in := range r.run.Inputs() {
			s.Quits = append(s.Quits, pb.Quit(in.Quit))
		}
	}
	return s
}
