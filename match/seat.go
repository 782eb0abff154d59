package match

import (
	"errors"
	"math"
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

type seat struct {
	member      *Member // Nil while the player is away.
	outbox      outbox
	droppedAt   time.Duration
	disconnects uint32

	// timing goes out with the next snapshot.
	timing timing
	// Dropped inputs are reported once in MaxLateTicks, so that a burst of them is not echoed.
	quietUntilTick uint32
}

// A TakenError refuses a Join that did not name the seat's holder.
type TakenError struct{ Holder *Member }

func (*TakenError) Error() string { return "another link holds the seat" }

// Join puts a link in a seat, and welcomes it. The seat must be empty or held by replaces, whose link is
// closed as replaced.
func (r *Room) Join(seat int, link Link, replaces *Member) (*Member, error) {
	m := &Member{room: r, link: link, audience: lockstep.Audience(seat)}
	err := errEnded()
	r.locked(func(now time.Duration) {
		if r.result == nil && !r.live() {
			err = unavailable("the room is moving to another server")
		}
		if r.dismissed || r.suspended {
			return
		}
		s := &r.seats[seat]
		if s.member != nil && s.member != replaces {
			err = &TakenError{s.member}
			return
		}
		if s.member != nil {
			s.member.link.Close(pb.CloseCode_CLOSE_CODE_REPLACED, "another connection of this account took the seat")
		}
		if r.began {
			r.host.metrics.resumes.Inc()
		}
		s.member, s.timing, err = m, timing{}, nil
		r.run.Reconnect(seat)
		r.welcome(seat, now)
		r.announce(now)
		if r.began && !r.gathered && r.live() { // The countdown need not wait for the room's next wake.
			r.keepDeadlines(now)
			r.updatePhase(now)
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (r *Room) vacate(m *Member, now time.Duration) {
	s := &r.seats[m.audience]
	if s.member != m {
		return
	}
	s.member, s.outbox.held, s.droppedAt = nil, nil, now
	if r.live() {
		if r.began && r.run.QuitOf(int(m.audience)) == 0 {
			s.disconnects++
		}
		r.announce(now)
	}
}

// handle carries out a seated player's message.
func (r *Room) handle(i int, message *pb.ClientMessage, now time.Duration) error {
	switch kind := message.GetKind().(type) {
	case *pb.ClientMessage_Input:
		return r.press(i, kind.Input)
	case *pb.ClientMessage_Command:
		return refused(r.run.Command(i, kind.Command.GetPayload()))
	case *pb.ClientMessage_Private:
		if r.private == nil {
			return refused(errors.New("this game takes no private messages"))
		}
		effects, err := r.private.Receive(i, kind.Private.GetPayload())
		r.unsaved = r.unsaved || err == nil
		r.carryOut(effects, now)
		return refused(err)
	case *pb.ClientMessage_Surrender:
		r.run.Quit(i, lockstep.Surrendered)
	case *pb.ClientMessage_SetPace:
		return r.requestPace(i, kind.SetPace.GetPace(), now)
	case *pb.ClientMessage_Resync:
		if kind.Resync.GetChecksumMismatch() {
			r.host.metrics.mismatches.Inc()
		}
		r.seats[i].member.skipping = true
		r.flush(now)
	default:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "the message is not one for a room")
	}
	return nil
}

func (r *Room) press(i int, input *pb.Input) error {
	if r.rules.Buttons == 0 {
		return refused(errors.New("this game takes commands, not buttons"))
	}
	s, next := &r.seats[i], r.run.Tick()+1
	lead := int64(input.GetTick()) - int64(next)
	s.timing = timing{input.GetTick(), int32(min(max(lead, math.MinInt32), math.MaxInt32)), true}
	r.clock.gauge.inputs.Add(1)

	err := r.run.Press(i, input.GetTick(), input.GetButtons())
	if err == nil {
		return nil
	}
	r.host.metrics.inputsDropped.Inc()
	code := pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT
	switch {
	case errors.Is(err, lockstep.ErrOutOfOrder):
		code = pb.ErrorCode_ERROR_CODE_OUT_OF_ORDER
	case errors.Is(err, lockstep.ErrTooEarly):
		code = pb.ErrorCode_ERROR_CODE_INPUT_TOO_EARLY
	case errors.Is(err, lockstep.ErrTooLate):
		if next < s.quietUntilTick {
			return nil
		}
		code, s.quietUntilTick = pb.ErrorCode_ERROR_CODE_INPUT_TOO_LATE, next+lockstep.MaxLateTicks
	}
	return pb.Errorf(code, "%v: it is for tick %d, and the next tick is %d", err, input.GetTick(), next)
}

func (r *Room) requestPace(i int, pace pb.Pace, now time.Duration) error {
	switch _, known := pb.Pace_name[int32(pace)]; {
	case !known || pace == pb.Pace_PACE_UNSPECIFIED:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_INVALID_ARGUMENT, "%d is not a pace", pace)
	case !r.rules.Paced:
		return refused(errors.New("this game has one pace"))
	case r.spec.Room.GetTournamentId() != "", !r.everySeat(func(other int) bool { return other == i || r.isBot(other) }):
		return refused(errors.New("only a solo match can change its pace"))
	}
	r.setPace(pace, now)
	return nil
}

func refused(cause error) error {
	if cause == nil {
		return nil
	}
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_REFUSED, "%v", cause)
}

func errEnded() error { return pb.Errorf(pb.ErrorCode_ERROR_CODE_ROOM_ENDED, "the room has ended") }
