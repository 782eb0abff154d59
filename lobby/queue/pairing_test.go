package queue

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// waiters takes each as a rating and the seconds waited, and names them a, b, c in that order.
func waiters(tickets ...[2]int64) (all []waiter) {
	for i, ticket := range tickets {
		all = append(all, waiter{playerID: string(rune('a' + i)), rating: ticket[0], sinceMs: -ticket[1]})
	}
	slices.SortFunc(all, func(a, b waiter) int {
		return cmp.Or(cmp.Compare(a.rating, b.rating), cmp.Compare(a.sinceMs, b.sinceMs))
	})
	return all
}

func window(w waiter) int64 { return closeRatings - widening*w.sinceMs }

func TestWhoIsPaired(t *testing.T) {
	for name, c := range map[string]struct {
		seats   int
		waiters []waiter
		want    []string
	}{
		"close ratings at once":        {2, waiters([2]int64{1500, 0}, [2]int64{1600, 0}), []string{"ab"}},
		"far ratings not at once":      {2, waiters([2]int64{1500, 0}, [2]int64{1601, 0}), nil},
		"one long wait is enough":      {2, waiters([2]int64{1500, 0}, [2]int64{2000, 16}), []string{"ba"}},
		"the nearest rating":           {2, waiters([2]int64{1420, 0}, [2]int64{1500, 1}, [2]int64{1550, 0}), []string{"bc"}},
		"the newest is left over":      {2, waiters([2]int64{1500, 1}, [2]int64{1500, 3}, [2]int64{1500, 2}), []string{"bc"}},
		"across a pair that has gone":  {2, waiters([2]int64{1450, 1}, [2]int64{1500, 3}, [2]int64{1501, 2}, [2]int64{1550, 0}), []string{"bc", "ad"}},
		"three seats take both sides":  {3, waiters([2]int64{1450, 0}, [2]int64{1500, 1}, [2]int64{1540, 0}), []string{"bca"}},
		"three seats wait for a third": {3, waiters([2]int64{1500, 9}, [2]int64{1500, 9}), nil},
	} {
		var got []string
		for _, members := range group(c.waiters, c.seats, window) {
			names := ""
			for _, w := range members {
				names += w.playerID
			}
			got = append(got, names)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func randomWaiters(seed uint64, n int, spread int64) []waiter {
	dice, tickets := rand.New(rand.NewPCG(seed, 0)), make([][2]int64, n)
	for i := range tickets {
		tickets[i] = [2]int64{dice.Int64N(spread), dice.Int64N(10)}
	}
	return waiters(tickets...)
}

func TestNobodyIsPairedTwiceAndNoTwoWhoFitAreLeft(t *testing.T) {
	for seed := range uint64(200) {
		all := randomWaiters(seed, 30, 6000)
		left := slices.Clone(all)
		for _, pair := range group(all, 2, window) {
			require.LessOrEqual(t, max(pair[0].rating-pair[1].rating, pair[1].rating-pair[0].rating), window(pair[0]))
			for _, w := range pair {
				require.Contains(t, left, w)
				left = slices.DeleteFunc(left, func(other waiter) bool { return other == w })
			}
		}
		for i := 1; i < len(left); i++ {
			require.Greater(t, left[i].rating-left[i-1].rating, max(window(left[i]), window(left[i-1])), "seed %d", seed)
		}
	}
}

func BenchmarkGroup(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for all := randomWaiters(1, n, 2000); b.Loop(); {
				group(all, 2, window)
			}
		})
	}
}
