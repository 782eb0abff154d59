package match

import (
	"time"

	"github.com/matchd/matchd/lockstep"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A Member is one link's presence in a room, in a seat or among the spectators.
type Member struct {
	room     *Room // Nil for a spectator, who has only a gallery.
	gallery  *gallery
	link     Link
	audience lockstep.Audience
	// skipping is set while the member is owed a welcome, and is sent nothing else. The room's lock
	// guards it for a player, and the gallery's for a spectator.
	skipping bool
	// relay marks another node, which stands for spectators of its own and is not counted as one.
	relay bool
}

// Handle carries out an Input, Command, Private, Surrender, SetPace or Resync. Its error is a refusal
// for the sender alone.
func (m *Member) Handle(message *pb.ClientMessage) (err error) {
	r := m.room
	if r == nil {
		if message.GetResync() == nil {
			return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_SEATED, "a spectator cannot play")
		}
		m.gallery.resync(m)
		return nil
	}
	r.locked(func(now time.Duration) {
		switch {
		case r.seats[m.audience].member == m && r.live():
			err = r.handle(int(m.audience), message, now)
		case message.GetInput() != nil: // Inputs are always still on their way when a room stops.
		case r.result != nil:
			err = errEnded()
		default:
			err = unavailable("this connection no longer holds the seat")
		}
	})
	return err
}

// Leave takes the link out of the room, which sends it nothing more. It does nothing to a seat that
// another link has since taken.
func (m *Member) Leave() {
	if m.room == nil {
		m.gallery.leave(m)
		return
	}
	m.room.locked(func(now time.Duration) { m.room.vacate(m, now) })
}
