// Package sleep waits for a time, unless a context ends first.
package sleep

import (
	"context"
	"time"
)

// For reports whether d has passed before ctx ended.
func For(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// ToBeat returns the time until the clock next shows a multiple of period. Loops that wait
// for that wake together, and waking is most of what an idle process costs.
func ToBeat(period time.Duration) time.Duration {
	return period - time.Duration(time.Now().UnixNano())%period
}
