// Package gcpace gives the garbage collector the least headroom at which it stays cheap. Go's own rule
// lets the heap double: memory wasted on duels, whose ticks allocate nothing, and too little for a lobby
// that is always busy.
package gcpace

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// GOGC moves between these, to hold the collector to targetShare of the cores.
	minPercent, maxPercent = 25, 200
	targetShare            = 0.03
	// lookEvery outlasts a rush of players. Room for its garbage would stay pinned by what they keep.
	lookEvery = 10 * time.Second
)

// Run paces the collector until ctx ends. It does nothing if GOGC is set.
func Run(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	spent := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}}
	metrics.Read(spent)
	for percent, ticks := minPercent, time.Tick(lookEvery); ; {
		debug.SetGCPercent(percent)
		before := spent[0].Value.Float64()
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		metrics.Read(spent)
		percent = next(percent, (spent[0].Value.Float64()-before)/lookEvery.Seconds()/float64(runtime.GOMAXPROCS(0)))
	}
}

// next is the GOGC to follow one at which the collector took a share of the cores. Twice the headroom
// halves its work.
func next(percent int, share float64) int {
	return int(min(max(float64(percent)*share/targetShare, minPercent), maxPercent))
}
