package server

import (
	"context"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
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

func TestAPlayerKeepsTheirSeatWhenAStalledNodeActsOnTheirOldJoin(t *testing.T) {
	inFleet(t, make([]Config, 2), func(t *testing.T, f *fleet) {
		a, b := f.guest(), f.guest()
		id := f.nodes[0].invite("duel", a, b)
		f.nodes[0].join(b, id, client.Handlers{})
		owner := f.owner(id)

		// The player's first connection is to the other node, and the rest are to the owner.
		var first atomic.Pointer[net.Conn]
		dial := func(ctx context.Context, network, address string) (net.Conn, error) {
			if first.Load() != nil {
				return f.nodes[owner].dial(ctx, network, address)
			}
			conn, err := f.nodes[1-owner].dial(ctx, network, address)
			first.Store(&conn)
			return conn, err
		}
		player := f.nodes[0].connect(client.Options{Token: a.Token(), HTTPClient: httpOver(dial)})
		f.stalls[1-owner].stall(time.Second)
		time.AfterFunc(200*time.Millisecond, func() { _ = (*first.Load()).Close() })
		room := f.nodes[0].join(player, id, client.Handlers{})
		pass(3 * time.Second)

		assert.Equal(t, 1, room.Stats().Resumes, "the old Join took the seat, and the client took it back")
		require.NoError(t, room.Surrender())
		assert.True(t, f.nodes[0].result(room).GetSeats()[1].GetWon())
	})
}
