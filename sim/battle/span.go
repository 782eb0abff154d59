package battle

import (
	"fmt"
	"strings"
)

const (
	// Lasting is the duration that means the rest of the battle, and the longest cooldown.
	Lasting = 999
	// maxFactor keeps a hit's product within 63 bits up to its last factor below one.
	maxFactor = 100 * One
	// maxCount bounds hits and dodges, and so the work and the events of a turn.
	maxCount = 50
)

// A span is the range of a number.
type span struct {
	low, high int64
	// fraction means basis points, which a file writes as 0.25.
	fraction bool
}

var (
	statSpan     = span{low: 1, high: MaxStat}
	slotSpan     = span{low: 1, high: Slots}
	countSpan    = span{low: 1, high: maxCount}
	durationSpan = span{low: 1, high: Lasting}
	cooldownSpan = span{high: Lasting}
	shareSpan    = span{high: One, fraction: true}
	factorSpan   = span{high: maxFactor, fraction: true}
	critSpan     = span{low: One, high: maxFactor, fraction: true}
)

func (s span) check(field string, n int64, report reporter) {
	if n < s.low || n > s.high {
		report(field, "must be "+s.String())
	}
}

func (s span) String() string {
	if s.fraction {
		return fmt.Sprintf("a number from %d to %d, where 0.25 is 25%%", s.low/One, s.high/One)
	}
	return fmt.Sprintf("a whole number from %d to %d", s.low, s.high)
}

// fold makes letter case and stray spaces in a word or an id not matter.
func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }
