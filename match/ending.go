package match

import (
	"strings"
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// conclude ends the match with the game's own result.
func (r *Room) conclude(played *lockstep.Result, now time.Duration) {
	outcome := pb.Outcome_OUTCOME_DRAW
	if len(played.Winners) > 0 {
		outcome = pb.Outcome_OUTCOME_DECIDED
	}
	result := r.newResult(outcome)
	result.Detail = played.Detail
	for _, winner := range played.Winners {
		result.Seats[winner].Won = true
	}
	r.end(result, now)
}

// abandon ends a match that will not be played out. A result that is already in stands.
func (r *Room) abandon(outcome pb.Outcome, reason string, now time.Duration) {
	r.void = true
	if r.result != nil {
		r.commit(now) // The write that was under way may be what panicked.
		return
	}
	result := r.newResult(outcome)
	result.Reason = reason
	for i, seat := range result.Seats {
		seat.Absent = outcome == pb.Outcome_OUTCOME_NO_SHOW && !r.present(i)
	}
	r.end(result, now)
}

func (r *Room) newResult(outcome pb.Outcome) *pb.Result {
	result := &pb.Result{Outcome: outcome, Ticks: r.run.Tick(), EndedAtMs: time.Now().UnixMilli()}
	for i := range r.seats {
		result.Seats = append(result.Seats,
			&pb.SeatResult{Quit: pb.Quit(r.run.QuitOf(i)), Disconnects: r.seats[i].disconnects})
	}
	return result
}

func (r *Room) end(result *pb.Result, now time.Duration) {
	r.result, r.endedAt = result, now
	r.commit(now)
	outcome := strings.ToLower(strings.TrimPrefix(result.GetOutcome().String(), "OUTCOME_"))
	r.host.metrics.results.WithLabelValues(r.rules.Name, outcome).Inc()
}

// Abandon ends a live match as no contest.
func (r *Room) Abandon(reason string) {
	r.locked(func(now time.Duration) {
		if r.live() {
			r.abandon(pb.Outcome_OUTCOME_NO_CONTEST, reason, now)
		}
	})
}

// Suspend stops the room's clock and has it stored where it stands, for its next owner. Its clients
// are then told to redial, and it is Gone.
func (r *Room) Suspend() {
	r.locked(func(now time.Duration) {
		if r.live() {
			r.commit(now)
		}
		r.suspended = true
		r.flush(now)
	})
}

// Checkpoint has a live room stored now, which is also how it learns that it has been replaced.
func (r *Room) Checkpoint() {
	r.locked(func(now time.Duration) {
		if r.live() {
			r.save(now)
		}
	})
}

// dismissIfDone sends the last message of a room that has stopped, once it is stored.
func (r *Room) dismissIfDone(now time.Duration) {
	if r.live() || r.stored < r.commits {
		return
	}
	awaitsJobs := r.jobs > 0 && !r.void && now < r.endedAt+jobGrace
	if r.result != nil && !r.dismissed && !awaitsJobs {
		for i := range r.seats {
			if m := r.seats[i].member; m != nil && m.skipping {
				r.welcome(i, now)
			}
		}
		ended := &pb.Ended{RoomId: r.id(), Result: r.result}
		r.postToAll(endedParcel, encode(&pb.ServerMessage{Kind: &pb.ServerMessage_Ended{Ended: ended}}), now)
		r.dismiss()
	}
	// Delayed spectators cannot be seen out by a server that is stopping.
	if r.suspended && (r.result == nil && !r.dismissed || r.crowd.delay > 0 && !awaitsJobs) {
		r.evict("the room is moving to another server")
	}
}

// evict closes everyone's link, so that they redial and find the room's next owner.
func (r *Room) evict(reason string) {
	for i := range r.seats {
		if m := r.seats[i].member; m != nil {
			m.link.Close(pb.CloseCode_CLOSE_CODE_GOING_AWAY, reason)
		}
	}
	r.gallery.evict(reason)
	r.crowd.held = nil
	r.dismiss()
	r.host.remove(r) // Now, and not at its next wake, as the room may be back within that time.
}

func (r *Room) dismiss() {
	r.dismissed = true
	for i := range r.seats {
		r.seats[i].member, r.seats[i].outbox.held = nil, nil
	}
}
