package store_test

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
)

// A test's topic is its name, since the shared Cluster may still be passing on an earlier test's messages.

// subscribe ends its context at once, which must not end the subscription.
func subscribe(t *testing.T, s store.Store, topic string) (heard chan string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	heard = make(chan string, 1000)
	stop, err := s.Subscribe(ctx, topic, func(payload []byte) { heard <- string(payload) })
	require.NoError(t, err)
	t.Cleanup(stop)
	return heard, stop
}

func next(t *testing.T, heard <-chan string) string {
	t.Helper()
	select {
	case payload := <-heard:
		return payload
	case <-time.After(patience):
		require.FailNow(t, "no notification came")
		return ""
	}
}

func TestEverySubscriberHearsItsTopicInOrder(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		first, _ := subscribe(t, s, t.Name())
		second, _ := subscribe(t, s, t.Name())
		other, _ := subscribe(t, s, "*")
		var reused []byte
		for i := range 300 {
			reused = strconv.AppendInt(reused[:0], int64(i), 10)
			require.NoError(t, s.Publish(t.Context(), t.Name(), reused))
		}
		for i := range 300 {
			require.Equal(t, strconv.Itoa(i), next(t, first))
			require.Equal(t, strconv.Itoa(i), next(t, second))
		}
		assert.Empty(t, other)
	})
}

func TestASubscriptionIsLiveOnceItReturns(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		for i := range 100 {
			heard, stop := subscribe(t, s, t.Name())
			require.NoError(t, s.Publish(t.Context(), t.Name(), []byte(strconv.Itoa(i))))
			require.Equal(t, strconv.Itoa(i), next(t, heard))
			stop()
		}
	})
}

func TestStopEndsOnlyItsOwnSubscription(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		stopped, stop := subscribe(t, s, t.Name())
		kept, _ := subscribe(t, s, t.Name())
		stop()
		stop()
		for _, payload := range []string{"1", ""} {
			require.NoError(t, s.Publish(t.Context(), t.Name(), []byte(payload)))
			assert.Equal(t, payload, next(t, kept))
		}
		assert.Empty(t, stopped)
	})
}

func TestStopWaitsForARunningCall(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		entered, release := make(chan string, 1), make(chan struct{})
		stop, err := s.Subscribe(t.Context(), t.Name(), func([]byte) {
			entered <- ""
			<-release
		})
		require.NoError(t, err)
		require.NoError(t, s.Publish(t.Context(), t.Name(), nil))
		next(t, entered)

		var stopped atomic.Bool
		var stopping sync.WaitGroup
		stopping.Go(func() { stop(); stopped.Store(true) })
		assert.Never(t, stopped.Load, 4*poll, poll)
		close(release)
		stopping.Wait()
	})
}
