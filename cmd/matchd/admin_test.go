package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func TestTheAdminCommandsFindTheKeyAndDoTheirJobs(t *testing.T) {
	data := t.TempDir()
	server := serve(t, "--data", data)
	admin := func(args ...string) []string {
		return append(append([]string{"admin"}, args...), "--server", server.URL, "--data", data)
	}
	player, err := client.Connect(t.Context(), server.URL, client.Options{Name: "ada"})
	require.NoError(t, err)
	defer player.Close()
	opened, err := player.Lobby.StartPractice(t.Context(), &pb.StartPracticeRequest{})
	require.NoError(t, err)
	room, err := player.Join(t.Context(), opened.GetRoomId(), client.Handlers{})
	require.NoError(t, err)

	rooms, _, status := matchd(t, admin("rooms")...)
	assert.Zero(t, status)
	assert.Regexp(t, room.ID()+`.* duel +practice .*"ada" `+player.Player().GetId(), rooms)
	matchdJSON(t, new(any), admin("close", room.ID(), "--reason", "maintenance")...)
	result, err := room.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "maintenance", result.GetReason())

	matchdJSON(t, new(any), admin("ban", player.Player().GetId(), "--for", "1h")...)
	_, err = player.NextMatch(t.Context())
	assert.ErrorContains(t, err, "banned until")

	var listed struct{ Nodes []struct{ ID, State string } }
	matchdJSON(t, &listed, admin("nodes")...)
	matchdJSON(t, new(any), admin("drain", listed.Nodes[0].ID)...)
	matchdJSON(t, &listed, admin("nodes")...)
	assert.Equal(t, "draining", listed.Nodes[0].State)

	_, stderr, status := matchd(t, "admin", "nodes", "--server", server.URL)
	assert.NotZero(t, status)
	assert.Contains(t, stderr, "--admin-key")
}
