package match

import (
	"sync/atomic"
	"time"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// A gauge measures one clock: how late it runs, and what a tick costs it. Each figure is the lesser of
// the last two windows', so that one stall does not count.
type gauge struct {
	// strain is the mean lateness. tickCost is zero while the clock has too little to do for it to be known.
	strain, tickCost atomic.Int64
	inputs           atomic.Int64
	// triedRate is the host's ticks a second as the last window began.
	triedRate atomic.Int64

	// The rest belongs to the clock's goroutine.
	strainEnds, lateness, priorStrain time.Duration
	wakes, priorRate                  int64
	costBegan, busy, priorCost        time.Duration
	ticks                             int64
}

// note takes in one room's waking.
func (g *gauge) note(now, lateness, busy time.Duration, rate int64) {
	g.lateness, g.busy, g.wakes = g.lateness+lateness, g.busy+busy, g.wakes+1
	if now >= g.strainEnds {
		mean := g.lateness / time.Duration(g.wakes)
		g.strain.Store(int64(min(mean, g.priorStrain)))
		g.priorStrain, g.lateness, g.wakes, g.strainEnds = mean, 0, 0, now+strainWindow
		g.triedRate.Store(g.priorRate)
		g.priorRate = rate
	}
	if window := now - g.costBegan; window >= costWindow {
		var cost time.Duration
		if inputs := float64(g.inputs.Swap(0)); g.ticks >= minCostTicks || g.ticks > 0 && g.busy > window/4 {
			ticks := float64(g.ticks)
			cost = time.Duration(float64(g.busy) / ticks * (1 + inputCost*inputs/ticks))
		}
		g.tickCost.Store(int64(min(cost, g.priorCost)))
		g.priorCost, g.busy, g.ticks, g.costBegan = cost, 0, 0, now
	}
}

// reset is for a clock with no rooms.
func (g *gauge) reset() {
	g.strain.Store(0)
	g.tickCost.Store(0)
}

// strain is the sustained lateness of the busiest clock.
func (h *Host) strain() (worst time.Duration) {
	for _, c := range h.clocks {
		worst = max(worst, time.Duration(c.gauge.strain.Load()))
	}
	return worst
}

// countRate keeps the room's part in the host's occupancy: none once it has stopped, or while it is paused.
func (r *Room) countRate() {
	var rate int32
	if r.live() && r.phase != pb.RoomPhase_ROOM_PHASE_PAUSED {
		rate = int32(r.rules.TicksPerSecond)
	}
	if rate != r.rate {
		r.host.ticksPerSecond.Add(int64(rate - r.rate))
		r.rate = rate
	}
}

// full reports whether the cores have no time for another room.
func (h *Host) full() bool {
	occupancy := h.occupancy()
	if occupancy <= safeOccupancy {
		return false
	}
	var tried int64
	for _, c := range h.clocks {
		tried = max(tried, c.gauge.triedRate.Load())
	}
	return occupancy > maxOccupancy || h.strain() > shedLateness || float64(h.ticksPerSecond.Load()) > trialGrowth*float64(tried)
}

// occupancy is the share of the cores that the open rooms will take once all are playing. It rises as
// each opens, so a rush is stopped before any tick is late.
func (h *Host) occupancy() float64 {
	var sum time.Duration
	for _, c := range h.clocks {
		sum += time.Duration(c.gauge.tickCost.Load())
	}
	cores := float64(len(h.clocks))
	return sum.Seconds() / cores * float64(h.ticksPerSecond.Load()) / cores
}
