package cli

import (
	"context"
	"net"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/testgame"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/server"
)

func TestTheBenchPressesTheButtonsOfAStudiosGame(t *testing.T) {
	ctx, enough := context.WithCancel(t.Context())
	defer enough()
	var pressed atomic.Bool
	games := []lockstep.Game{&testgame.Game{With: lockstep.Rules{Seats: 4}, OnStep: func(_ uint32, inputs []lockstep.Input) lockstep.Effects {
		if inputs[3].Buttons != 0 {
			pressed.Store(true)
			enough()
		}
		return lockstep.Effects{}
	}}}
	s, err := server.New(ctx, server.Config{DataDir: t.TempDir(), Games: games})
	require.NoError(t, err)
	defer func() { assert.NoError(t, s.Shutdown(t.Context())) }()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = s.Serve(listener) }()

	require.NoError(t, run(ctx, []string{"bench", "--server=http://" + listener.Addr().String(), "--game=test", "--rooms=1", "--duration=1m"}, games))
	assert.True(t, pressed.Load())
}
