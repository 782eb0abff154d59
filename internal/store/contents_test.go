package store_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
)

func TestEveryRecordOfEveryKindIsListedWithItsExpiry(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		var want, listed []store.Record
		for _, id := range awkwardNames {
			for kind, ttl := range map[string]time.Duration{"lasting": 0, "passing": time.Hour} {
				write := store.Write{Key: store.Key{Kind: kind, ID: id}, Value: append([]byte{}, id...), TTL: ttl}
				want = append(want, store.Record{Key: write.Key, Value: write.Value, Version: put(t, s, write)})
			}
		}
		require.NoError(t, s.(store.Backend).EveryRecord(t.Context(), func(record store.Record, expires time.Time) error {
			listed = append(listed, record)
			if record.Key.Kind == "lasting" {
				assert.Zero(t, expires)
			} else {
				assert.WithinDuration(t, time.Now().Add(time.Hour), expires, time.Minute)
			}
			return nil
		}))
		assert.ElementsMatch(t, want, listed)
	})
}

func TestEveryMemberIsListedOnceWhileOthersLeave(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s store.Store) {
		type placed struct {
			set    string
			member store.Member
		}
		want, listed := map[placed]int{}, map[placed]int{}
		add := func(set string, members ...store.Member) {
			require.NoError(t, s.Add(t.Context(), set, members...))
			for _, member := range members {
				want[placed{set, member}] = 1
			}
		}
		for _, name := range awkwardNames {
			add(name, store.Member{ID: name, Score: 1<<53 - 1}, store.Member{ID: "low", Score: -1 << 53})
		}
		large := make([]store.Member, 2500)
		for i := range large {
			large[i] = store.Member{ID: strconv.Itoa(i), Score: int64(i)}
		}
		add("large", large...)

		require.NoError(t, s.(store.Backend).EveryMember(t.Context(), func(set string, member store.Member) error {
			listed[placed{set, member}]++
			if len(listed)%256 == 0 {
				return s.Remove(t.Context(), set, member.ID)
			}
			return nil
		}))
		assert.Equal(t, want, listed)
	})
}
