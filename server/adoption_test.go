package server

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
)

func TestAnAdoptionThatTheStoreCutsShortIsFinishedThoughTheOldOwnerComesBack(t *testing.T) {
	inFleet(t, make([]Config, 2), func(t *testing.T, f *fleet) {
		room := f.play("duel")
		number := f.owner(room.ID())
		old, heir := f.nodes[number], f.nodes[1-number]
		pass(time.Second)

		// The heir loses the store as soon as the room is in its name, just as the old owner regains it.
		f.stalls[1-number].written.Store(new(func(key store.Key) {
			if key.Kind == "room" {
				f.stalls[1-number].written.Store(nil)
				heir.link.down.Store(true)
				old.link.down.Store(false)
				time.AfterFunc(1200*time.Millisecond, func() { heir.link.down.Store(false) })
			}
		}))
		old.link.down.Store(true)
		pass(15 * time.Second)

		require.Equal(t, 1, heir.metric("matchd_rooms"), "the room has an owner that does not run it")
		assert.Zero(t, old.metric("matchd_rooms"))
		require.NoError(t, room.Surrender())
		assert.True(t, heir.result(room.Room).GetSeats()[1].GetWon())
	})
}
