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
	r.clock.gauge.ticks++
	r.unsaved = true
	if effects.Result != nil {
		r.conclude(effects.Result, now)
	} else if effects.Commit {
		r.commit(now)
	}

	e := &r.clock.encoder
	r.saveState(e)
	for i := range r.seats {
		if seat := &r.seats[i]; seat.member != nil {
			s := r.snapshot(e, lockstep.Audience(i))
			e.events = r.run.Match().AppendEvents(e.events[:0], lockstep.Audience(i))
			s.events, s.timing, seat.timing.set = e.events, seat.timing, false
			r.postToSeat(i, snapshotParcel, e.snapshot(&s), now)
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
		r.showCrowd(e, now)
	}

	r.carryOut(effects, now)
}

// showCrowd posts the spectators' snapshot. It is made even with nobody watching, since the latest
// one to be released is what a newcomer is welcomed with.
func (r *Room) showCrowd(e *encoder, now time.Duration) {
	s := r.snapshot(e, lockstep.Spectators)
	s.events = r.crowdEvents
	r.postToCrowd(snapshotParcel, e.snapshot(&s), now)
	r.crowdEvents, r.crowdTick = r.crowdEvents[:0], r.run.Tick()
}

// saveState has the encoder hold the state whose checksum a predictable game's players get.
func (r *Room) saveState(e *encoder) {
	if r.predictable {
		e.state = r.run.Match().AppendState(e.state[:0])
		e.checksum = lockstep.Checksum(e.state)
	}
}

// snapshot is an audience's view of the current tick, with no events. For a seat, saveState comes first.
func (r *Room) snapshot(e *encoder, audience lockstep.Audience) snapshot {
	e.view = r.run.Match().AppendView(e.view[:0], audience)
	if !r.predictable || audience == lockstep.Spectators {
		return snapshot{tick: r.run.Tick(), view: e.view, checksum: lockstep.Checksum(e.view)}
	}
	return snapshot{tick: r.run.Tick(), view: e.view, checksum: e.checksum, inputs: r.run.Inputs()}
}
