package client

import (
	"math"
	"slices"
	"time"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const (
	// marginTicks is how early an input should arrive even when the link is at its slowest.
	marginTicks = 1
	// memoryTicks is how long a slow arrival is remembered: long enough to see the link's jitter, and
	// short enough to follow a clock that drifts.
	memoryTicks = 120
	// The clock is steered by this many ticks each tick: quickly forward, since late inputs hurt, and
	// gently back. Past jumpTicks it is set outright.
	steerForward, steerBack = 0.25, 0.05
	jumpTicks               = 10
	// maxRiseTicks caps what one report can add, so that a stalled link does not fling the clock ahead.
	maxRiseTicks = 4
)

// A pacer works out which tick to stamp an input with, so that it arrives just in time.
//
// Its offset maps the local clock to the server's tick on arrival. Each report from the server fixes
// that for the moment that the input left, whatever has been steered since, so there is no loop to ring.
type pacer struct {
	interval time.Duration
	origin   time.Time // Zero until a snapshot has set the clock.
	offset   float64
	steered  float64 // The local tick of the last steering.
	samples  []sample
	// sent is the local tick at which each recent stamp left.
	sent [128]struct {
		stamp uint32
		at    float64
	}
}

type sample struct{ at, offset float64 }

// reset forgets the clock. The next snapshot sets it.
func (p *pacer) reset(interval time.Duration) { *p = pacer{interval: interval, samples: p.samples[:0]} }

func (p *pacer) localTicks(now time.Time) float64 {
	return float64(now.Sub(p.origin)) / float64(p.interval)
}

func (p *pacer) observe(snapshot *pb.Snapshot, now time.Time, roundTrip time.Duration) {
	if p.interval == 0 {
		return
	}
	if p.origin.IsZero() {
		// The snapshot took one way, and an input will take the other.
		p.origin, p.offset = now, float64(snapshot.GetTick()+1)+float64(roundTrip)/float64(p.interval)
		return
	}
	timing := snapshot.GetTiming()
	sent := p.sent[timing.GetTick()%uint32(len(p.sent))]
	if timing == nil || sent.stamp != timing.GetTick() {
		return
	}
	at, arrival := p.localTicks(now), float64(timing.GetTick())-float64(timing.GetLead())
	p.samples = slices.DeleteFunc(p.samples, func(s sample) bool { return at-s.at > memoryTicks })
	p.samples = append(p.samples, sample{at, min(arrival-sent.at, p.offset+maxRiseTicks)})
}

// stamp is the tick for an input that leaves now. It is false until the clock is set.
func (p *pacer) stamp(now time.Time) (uint32, bool) {
	if p.origin.IsZero() {
		return 0, false
	}
	at := p.localTicks(now)
	if len(p.samples) > 0 {
		slowest := math.Inf(-1)
		for _, s := range p.samples {
			slowest = max(slowest, s.offset)
		}
		elapsed, gap := at-p.steered, slowest-p.offset
		if math.Abs(gap) < jumpTicks {
			gap = min(max(gap, -steerBack*elapsed), steerForward*elapsed)
		}
		p.offset += gap
	}
	p.steered = at
	return uint32(max(at+p.offset, 0)) + marginTicks, true
}

func (p *pacer) noteSent(stamp uint32, now time.Time) {
	slot := &p.sent[stamp%uint32(len(p.sent))]
	slot.stamp, slot.at = stamp, p.localTicks(now)
}
