package battle

// nextActor fills the gauges until one reaches the threshold, and charges that creature for a turn.
func (b *Battle) nextActor() *creature {
	first, second := &b.creatures[0], &b.creatures[1]
	for _, c := range [...]*creature{first, second} {
		if c.actsAgain {
			c.actsAgain = false
			return c
		}
	}
	if max(first.gauge, second.gauge) < b.threshold {
		firstRate, secondRate := first.gaugeRate(), second.gaugeRate()
		steps := min(divideUp(b.threshold-first.gauge, firstRate), divideUp(b.threshold-second.gauge, secondRate))
		first.gauge += steps * firstRate
		second.gauge += steps * secondRate
	}
	actor := first
	if second.gauge > first.gauge || second.gauge == first.gauge && b.dice.Chance(One/2) {
		actor = second
	}
	actor.gauge -= b.threshold
	return actor
}

func (c *creature) gaugeRate() int64 {
	if c.has(DoubleSpeed) {
		return 2 * c.currentMS()
	}
	return c.currentMS()
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }
