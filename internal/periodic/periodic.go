// Package periodic repeats background work. It starts no goroutine, and is no game's clock.
package periodic

import (
	"context"
	"time"
)

// Run calls f after each interval, until ctx ends. Calls never overlap, and those that a slow one
// holds up become one.
func Run(ctx context.Context, interval time.Duration, f func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
		if ctx.Err() != nil {
			return
		}
		f()
	}
}
