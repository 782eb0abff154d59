package queue

import (
	"cmp"
	"slices"
)

// A waiter is a ticket as pairing sees it.
type waiter struct {
	entry, playerID string
	rating, sinceMs int64
}

// group makes up matches from waiters in rating order. The longest wait chooses first, and takes the
// nearest ratings that are within its window. Its window is the widest of those left, so a newcomer is
// never too new for someone who has waited long.
func group(waiters []waiter, seats int, window func(waiter) int64) [][]waiter {
	// The free waiters are a linked list in rating order, with -1 and len(waiters) for its ends.
	n := len(waiters)
	below, above, byWait, taken := make([]int, n), make([]int, n), make([]int, n), make([]bool, n)
	for i := range waiters {
		below[i], above[i], byWait[i] = i-1, i+1, i
	}
	slices.SortFunc(byWait, func(a, b int) int { return cmp.Or(cmp.Compare(waiters[a].sinceMs, waiters[b].sinceMs), a-b) })

	var groups [][]waiter
	for _, first := range byWait {
		if taken[first] {
			continue
		}
		rating, reach := waiters[first].rating, window(waiters[first])
		low, high, chosen := below[first], above[first], []int{first}
		for len(chosen) < seats {
			gapBelow, gapAbove := reach+1, reach+1
			if low >= 0 {
				gapBelow = rating - waiters[low].rating
			}
			if high < n {
				gapAbove = waiters[high].rating - rating
			}
			if min(gapBelow, gapAbove) > reach {
				break
			}
			if gapBelow < gapAbove {
				chosen, low = append(chosen, low), below[low]
			} else {
				chosen, high = append(chosen, high), above[high]
			}
		}
		if len(chosen) < seats {
			continue
		}
		// The chosen are neighbours, so one splice takes them all out.
		if low >= 0 {
			above[low] = high
		}
		if high < n {
			below[high] = low
		}
		members := make([]waiter, seats)
		for seat, i := range chosen {
			members[seat], taken[i] = waiters[i], true
		}
		groups = append(groups, members)
	}
	return groups
}
