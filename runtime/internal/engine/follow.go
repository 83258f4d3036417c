package engine

import (
	"context"
	"iter"
)

// Follow yields the journal's lines after a position, as they are committed,
// until the run stops or ctx ends. It reads them from the store, so a slow
// follower delays nobody and misses nothing.
func (e *Engine) Follow(ctx context.Context, after int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for last := false; ; {
			e.mu.RLock()
			committed := e.committed
			e.mu.RUnlock()
			for line, err := range e.store.Events(e.run, after) {
				if after++; !yield(line, err) || err != nil {
					return
				}
			}
			if last {
				return
			}
			select {
			case <-committed:
			case <-e.done:
				last = true
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			}
		}
	}
}
