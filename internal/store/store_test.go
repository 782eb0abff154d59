// These tests are the conformance suite: each runs on every backend.
package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
)

// Redis keeps its own clock, so tests wait on the real one. Only a failing test waits this long.
const (
	patience = 10 * time.Second
	poll     = 5 * time.Millisecond
)

// awkwardNames would collide or match as patterns in a backend that did not keep text as text.
var awkwardNames = []string{"", "a", "A", "a:b", "a\x00b", "*", "[a]", "{a}", "a b\r\n", "한글", "\xff"}

var cluster storetest.SharedCluster

// suite stops the Cluster before the search for leaked goroutines.
type suite struct{ *testing.M }

func (s suite) Run() int {
	defer cluster.Stop()
	return s.M.Run()
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(suite{m}) }

// onEveryBackend runs a test on bbolt, a standalone Redis and a Redis Cluster of three masters.
func onEveryBackend(t *testing.T, test func(t *testing.T, s store.Store)) {
	t.Helper()
	storetest.Each(t, test)
	t.Run("cluster", func(t *testing.T) { test(t, storetest.Redis(t, cluster.URL(t))) })
}

func assertUnavailable(ctx context.Context, t *testing.T, s store.Store) {
	t.Helper()
	errs := map[string]error{
		"Ping":    s.Ping(ctx),
		"Write":   s.Write(ctx, store.Write{Key: key("a"), Value: []byte("1")})[0].Err,
		"Scan":    s.Scan(ctx, "thing", func(store.Record) error { return nil }),
		"Add":     s.Add(ctx, "set", store.Member{ID: "a"}),
		"Remove":  s.Remove(ctx, "set", "a"),
		"Publish": s.Publish(ctx, "topic", nil),
	}
	_, errs["Get"] = s.Get(ctx, key("a"))
	_, errs["Count"] = s.Count(ctx, "set")
	_, errs["Range"] = s.Range(ctx, "set", 0, 1)
	_, _, errs["Rank"] = s.Rank(ctx, "set", "a")
	_, errs["Subscribe"] = s.Subscribe(ctx, "topic", func([]byte) {})
	for call, err := range errs {
		assert.ErrorIs(t, err, store.ErrUnavailable, call)
	}
}

func TestAClosedStoreIsUnavailable(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		require.NoError(t, s.Ping(t.Context()))
		stop, err := s.Subscribe(t.Context(), "topic", func([]byte) {})
		require.NoError(t, err)
		require.NoError(t, s.Close())
		stop()
		assertUnavailable(t.Context(), t, s)
	})
}

func TestAnEndedContextChangesNothing(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		assertUnavailable(ctx, t, s)
		assert.ErrorIs(t, s.Ping(ctx), context.Canceled)
		assert.Equal(t, store.Absent, get(t, s, "a").Version)
	})
}

func TestEmptyBatchesSucceed(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		records, err := s.Get(t.Context())
		assert.NoError(t, err)
		assert.Empty(t, records)
		assert.Empty(t, s.Write(t.Context()))
		assert.NoError(t, s.Add(t.Context(), "set"))
		assert.NoError(t, s.Remove(t.Context(), "set"))
	})
}
