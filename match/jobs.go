package match

import (
	"runtime"
	"time"

	"github.com/matchd/matchd/lockstep"
)

type job struct {
	room *Room
	run  lockstep.Job
}

// carryOut does the private part of a game's effects.
func (r *Room) carryOut(effects lockstep.Effects, now time.Duration) {
	for _, message := range effects.Messages {
		r.postToSeat(message.Seat, otherParcel, encodePrivate(message.Payload), now)
	}
	for _, run := range effects.Jobs {
		select {
		case r.host.jobs <- job{r, run}:
			r.jobs++
		default:
			r.host.metrics.jobsDropped.Inc()
		}
	}
}

func (h *Host) work() {
	for {
		select {
		case j := <-h.jobs:
			finish := h.attempt(j)
			j.room.locked(func(now time.Duration) {
				j.room.jobs--
				if finish != nil && !j.room.void && !j.room.dismissed {
					j.room.unsaved = true
					j.room.carryOut(finish(), now)
				}
				j.room.flush(now)
			})
			runtime.Gosched() // On one core, a clock that is due goes before the next job.
		case <-h.ctx.Done():
			return
		}
	}
}

// attempt runs a job. Its panic costs the job, not the room.
func (h *Host) attempt(j job) (finish func() lockstep.Effects) {
	defer func() {
		if cause := recover(); cause != nil {
			h.metrics.jobsDropped.Inc()
			j.room.logPanic("a job panicked, and was dropped", cause)
		}
	}()
	return j.run()
}
