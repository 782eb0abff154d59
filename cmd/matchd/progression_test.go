package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func TestAProfileAndAnUnfinishedSoloBattleSurviveAKill(t *testing.T) {
	t.Parallel()
	// Neither side can fall, so the battle lasts all 50 turns.
	story := filepath.Join(t.TempDir(), "story.json")
	require.NoError(t, os.WriteFile(story,
		[]byte(`{"chapters": [{"id": "wall", "name": "Wall", "enemy": {"name": "Wall", "hp": 1000000000, "atk": 2, "ms": 100}}]}`), 0o600))
	args, ctx := []string{"--data", t.TempDir(), "--story", story}, t.Context()
	first := serve(t, args...) // In real time, so that the kill comes in mid-battle on the slowest machine.
	ada, err := client.Connect(ctx, first.URL, client.Options{})
	require.NoError(t, err)
	defer ada.Close()
	named, err := ada.Profile.SetName(ctx, &pb.SetNameRequest{Name: "하늘"})
	require.NoError(t, err)
	started, err := ada.Modes.StartStory(ctx, &pb.StartStoryRequest{ChapterId: "wall"})
	require.NoError(t, err)
	_, err = ada.Join(ctx, started.GetRoomId(), client.Handlers{})
	require.NoError(t, err)
	first.kill()
	killedAtMs := time.Now().UnixMilli()
	ada.Close()

	back, err := client.Connect(ctx, serve(t, append(args, "--time-scale", "25")...).URL, client.Options{Token: ada.Token()})
	require.NoError(t, err)
	defer back.Close()
	assert.Equal(t, "하늘", back.Player().GetName())
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		history, err := back.Profile.ListMatches(ctx, &pb.ListMatchesRequest{})
		require.NoError(t, err)
		require.Len(t, history.GetMatches(), 1)
		assert.EqualValues(t, 50, history.GetMatches()[0].GetTurns())
		assert.Greater(t, history.GetMatches()[0].GetEndedAtMs(), killedAtMs)
		assert.Equal(t, named.GetProfile().GetCreatures()[0].GetId(), history.GetMatches()[0].GetCreatureId())
	}, time.Minute, 100*time.Millisecond)
}
