package store_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/internal/store/storetest"
)

func benchmarkEach(b *testing.B, size int, benchmark func(*testing.B, store.Store)) {
	b.Run(fmt.Sprint("bbolt/", size), func(b *testing.B) { benchmark(b, storetest.Bolt(b)) })
	b.Run(fmt.Sprint("redis/", size), func(b *testing.B) { benchmark(b, storetest.Redis(b, storetest.RedisURL(b))) })
}

func BenchmarkWriteByWritersACore(b *testing.B) {
	for _, writers := range []int{1, 100} {
		benchmarkEach(b, writers, func(b *testing.B, s store.Store) {
			b.SetParallelism(writers)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				write := store.Write{Key: key(rand.Text()), Value: make([]byte, 512)}
				for pb.Next() {
					written := s.Write(b.Context(), write)[0]
					assert.NoError(b, written.Err)
					write.If = written.Version
				}
			})
		})
	}
}

func BenchmarkRankAndPageByMembers(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		benchmarkEach(b, size, func(b *testing.B, s store.Store) {
			members := make([]store.Member, size)
			for i := range members {
				members[i] = store.Member{ID: fmt.Sprintf("%06d", i), Score: int64(i)}
			}
			require.NoError(b, s.Add(b.Context(), "set", members...))
			for b.Loop() {
				rank, _, err := s.Rank(b.Context(), "set", members[size/2].ID)
				require.NoError(b, err)
				_, err = s.Range(b.Context(), "set", rank-10, 21)
				require.NoError(b, err)
			}
		})
	}
}
