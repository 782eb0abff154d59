package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func TestAnExpeditionSurvivesKillInMidBattle(t *testing.T) {
	onBothStores(t, func(t *testing.T, flags []string) {
		t.Parallel() // Most of its time is the wait for the dead node's lease.
		flags = append(flags, "--time-scale", "20", "--admin-key", "the-admin-key")
		server := serve(t, flags...)
		player, err := client.Connect(t.Context(), server.URL, client.Options{Name: "ada", AdminKey: "the-admin-key"})
		require.NoError(t, err)
		defer player.Close()
		started, err := player.Expedition.StartExpedition(t.Context(), &pb.StartExpeditionRequest{})
		require.NoError(t, err)
		_, err = player.Admin.GrantModule(t.Context(), &pb.GrantModuleRequest{
			PlayerId: player.Player().GetId(), IdempotencyKey: "gift", ModuleId: "stone_maul", Levels: 5,
		})
		require.NoError(t, err)
		next, err := player.Expedition.NextBattle(t.Context(), &pb.NextBattleRequest{})
		require.NoError(t, err)

		server.kill() // Nobody has joined, so the battle is still to play.
		serve(t, append(flags, "--listen", server.Listen)...)
		var run *pb.Expedition
		require.Eventually(t, func() bool {
			reply, _ := player.Expedition.GetExpedition(t.Context(), &pb.GetExpeditionRequest{})
			run = reply.GetRun()
			return run.GetBattlesWon() == 1
		}, time.Minute, 50*time.Millisecond)
		assert.Equal(t, started.GetRun().GetId(), run.GetId())
		assert.Equal(t, []string{next.GetRoomId()}, run.GetRoomIds())
		assert.Equal(t, "Stone Maul", run.GetWeapons().GetHeld()[0].GetName())
		assert.Len(t, run.GetOffers(), 1)
	})
}

func TestSimExpeditionPrintsItsBuild(t *testing.T) {
	var run map[string]any
	matchdJSON(t, &run, "sim", "expedition", "--seed", "3", "--policy", "greedy")
	assert.Positive(t, run["stages_cleared"])
	assert.Len(t, run["weapons"], 5)
	assert.Len(t, run["passives"], 5)
}
