package server

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
	"github.com/matchd/matchd/lobby/tournament"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// BenchmarkFiftyBrackets plays 50 brackets of 16 bots at once on one node. It reports the time from the
// last tick of a match's second feeder until its own room is stored and running.
func BenchmarkFiftyBrackets(b *testing.B) {
	// Battles are sped up, which only adds load. 800 duel bots are load enough, and take some minutes.
	for game, scale := range map[string]float64{"battle": 4, "duel": 1} {
		b.Run(game+"/bbolt", func(b *testing.B) { fiftyBrackets(b, game, scale, storetest.Bolt(b)) })
		b.Run(game+"/redis", func(b *testing.B) { fiftyBrackets(b, game, scale, storetest.Redis(b, storetest.RedisURL(b))) })
	}
}

func fiftyBrackets(b *testing.B, game string, scale float64, backend store.Store) {
	core, logs := observer.New(zap.DebugLevel)
	ctx, config := b.Context(), Config{DataDir: b.TempDir(), TimeScale: scale, Log: zap.New(core)}
	require.NoError(b, config.complete())
	s, err := start(ctx, config, &storeLink{Store: backend, t: b})
	require.NoError(b, err)
	defer func() { require.NoError(b, s.Shutdown(context.WithoutCancel(ctx))) }()

	var waits []time.Duration
	for b.Loop() {
		brackets := playBrackets(b, s, game, 50)
		openedAt := map[any]time.Time{}
		for _, line := range logs.FilterMessage("room opened").All() {
			openedAt[line.ContextMap()["room"]] = line.Time
		}
		for _, matches := range brackets {
			for i, m := range matches[8:] {
				var fedAtMs int64
				for _, feeder := range matches[2*i : 2*i+2] {
					room, err := s.node.Lookup(ctx, feeder.GetGames()[len(feeder.GetGames())-1].GetRoomId())
					require.NoError(b, err)
					fedAtMs = max(fedAtMs, room.GetResult().GetEndedAtMs())
				}
				waits = append(waits, openedAt[m.GetGames()[0].GetRoomId()].Sub(time.UnixMilli(fedAtMs)))
			}
		}
	}
	slices.Sort(waits)
	require.Positive(b, waits[0])
	for unit, percent := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		b.ReportMetric(waits[(len(waits)*percent+99)/100-1].Seconds()*1000, unit)
	}
}

// playBrackets returns each bracket's matches, once all have a champion.
func playBrackets(b *testing.B, s *Server, game string, count int) (brackets [][]*pb.BracketMatch) {
	ctx, admin := b.Context(), tournament.Caller{Admin: true}
	var ids []string
	for range count {
		created, err := s.tournaments.Create(ctx, admin,
			&pb.CreateTournamentRequest{Settings: &pb.TournamentSettings{Game: game, Size: 16, FillBots: true}})
		require.NoError(b, err)
		ids = append(ids, created.GetTournament().GetId())
	}
	for _, id := range ids {
		_, err := s.tournaments.Organise(ctx, admin, &pb.OrganiseRequest{TournamentId: id, Action: startCup().GetAction()})
		require.NoError(b, err)
	}
	for _, id := range ids {
		var view *pb.Tournament
		require.Eventually(b, func() bool {
			view, _ = s.tournaments.Get(ctx, id, admin)
			return view.GetBracket().GetChampionSeed() != 0
		}, 30*time.Minute, 100*time.Millisecond)
		brackets = append(brackets, view.GetBracket().GetMatches())
	}
	return brackets
}
