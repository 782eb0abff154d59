package client

import (
	"cmp"
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// InputDelayTicks is how long after a frame its buttons take hold. That much of the trip to the
	// server needs no rollback.
	InputDelayTicks = 2
	// repeatTicks is the longest gap between inputs. The server lets go of the buttons at twice that.
	repeatTicks = 15
	// maxFramesAtOnce bounds the catching up. After a longer stall, the missed frames would be late anyway.
	maxFramesAtOnce = 4
	// idleInterval is the longest between looks for frames, as while the room's clock is not running.
	idleInterval = 20 * time.Millisecond
)

// A sender decides which frames' buttons are sent.
type sender struct {
	// frame is the stamp of the latest frame, and stamp and buttons are those of the latest input.
	frame, stamp, buttons uint32
	// For a steady rate: the buttons seen since the last input, and when the next is due.
	gathered uint32
	due      time.Time
}

// offer takes a frame's buttons, and returns how many inputs to send for it.
func (s *sender) offer(stamp, buttons uint32, perSecond float64, now time.Time) (inputs int) {
	s.frame = stamp
	if perSecond > 0 {
		buttons |= s.gathered
		if now.Sub(s.due) > time.Second {
			s.due = now
		}
		for ; !s.due.After(now); s.due = s.due.Add(time.Duration(float64(time.Second) / perSecond)) {
			inputs++
		}
	} else if buttons != s.buttons || stamp >= s.stamp+repeatTicks || s.stamp == 0 {
		inputs = 1
	}
	if s.gathered = buttons; inputs > 0 {
		s.stamp, s.buttons, s.gathered = stamp, buttons, 0
	}
	return inputs
}

// runFrames calls the Frame handler on the client's clock, and sends what it returns.
func (r *Room) runFrames() {
	var inputs []*pb.Input
	// It sleeps, as a select on a ticker costs a bench of hundreds of players a tenth of its core.
	for due := time.Now(); ; {
		time.Sleep(time.Until(due))
		if r.ctx.Err() != nil {
			return
		}
		now := time.Now()
		r.mu.Lock()
		inputs = r.playFrames(inputs[:0], now)
		interval := min(cmp.Or(r.pacer.interval, idleInterval), idleInterval)
		r.mu.Unlock()
		due = due.Add(now.Sub(due).Truncate(interval) + interval)
		for _, input := range inputs {
			if r.act(&pb.ClientMessage{Kind: &pb.ClientMessage_Input{Input: input}}) == nil {
				r.inputs.Add(1)
			}
		}
	}
}

func (r *Room) playFrames(inputs []*pb.Input, now time.Time) []*pb.Input {
	latest, set := r.pacer.stamp(now)
	if !set || !r.synced || !r.playing {
		return inputs
	}
	// With no word from the server for so long, a stamp could be too early for it.
	latest = min(latest, r.tick+lockstep.MaxLeadTicks)
	first := r.sender.frame + 1
	if r.sender.frame == 0 || latest >= first+maxFramesAtOnce {
		first = latest
	}
	for stamp := first; stamp <= latest; stamp++ {
		tick := max(stamp, InputDelayTicks) - InputDelayTicks
		var predicted lockstep.Match
		if r.prediction != nil {
			var err error
			if predicted, err = r.prediction.At(tick); err != nil {
				r.desync()
				break
			}
		}
		count := r.sender.offer(stamp, r.handlers.Frame(tick, predicted), r.handlers.InputsPerSecond, now)
		if count == 0 {
			continue
		}
		r.pacer.noteSent(stamp, now)
		if r.prediction != nil {
			r.prediction.Press(stamp, r.sender.buttons)
		}
		for range count {
			inputs = append(inputs, &pb.Input{Tick: stamp, Buttons: r.sender.buttons})
		}
	}
	return inputs
}
