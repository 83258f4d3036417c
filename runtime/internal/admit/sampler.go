package admit

import (
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const (
	// beat is the time between samples of every tree, which pressure counts.
	beat = time.Second
	// quickBeat is the time between looks at young trees, and at the headroom
	// while anyone waits.
	quickBeat = 200 * time.Millisecond
	// A tree is young from infancy, before which its size says nothing, to youth.
	infancy = 100 * time.Millisecond
	youth   = 3 * time.Second
)

// runSampler sets no timer while there is neither a lease nor a waiter.
func (a *Admitter) runSampler() {
	defer close(a.stopped)
	var lastLook, lastSample time.Time
	for {
		var due <-chan time.Time
		if needed, quick := a.pace(); needed {
			if lastSample.IsZero() {
				lastSample = time.Now()
				lastLook = lastSample
			}
			wait := time.Until(lastSample.Add(beat))
			if quick {
				wait = min(wait, time.Until(lastLook.Add(quickBeat)))
			}
			due = time.After(wait)
		} else {
			lastSample = time.Time{}
		}
		select {
		case <-a.stop:
			return
		case <-a.wake:
		case <-due:
			lastLook = time.Now()
			whole := lastLook.Sub(lastSample) >= beat
			if whole {
				lastSample = lastLook
			}
			a.look(whole)
		}
	}
}

func (a *Admitter) pace() (needed, quick bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.leases) > 0, a.queue.any(func(c *claim) bool {
		return c.state == waiting || time.Since(a.leases[c].tracked) < youth
	})
}

// look measures the young trees, or all of them for a whole sample. The headroom
// is read last, so that growth in between counts twice rather than not at all.
func (a *Admitter) look(whole bool) {
	trees, owners := a.trees(whole)
	sizes, err := a.measure(trees)
	a.change(func(now time.Time) {
		if a.measureErr = err; err == nil {
			used := make(map[*Lease]int64, len(owners))
			for i, l := range owners {
				used[l] += sizes[i]
			}
			for l, size := range used {
				l.claim.measure(size)
			}
		}
		a.takeReading(now)
		if whole {
			a.queue.sample()
		}
	})
}

// trees forgets those that are gone, and returns the ones to measure.
func (a *Admitter) trees(whole bool) (trees []*proc.Process, owners []*Lease) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, l := range a.leases {
		if l.trees = slices.DeleteFunc(l.trees, (*proc.Process).Gone); len(l.trees) == 0 {
			l.claim.used = 0
		}
		age := time.Since(l.tracked)
		if newborn := age < infancy && len(l.trees) == 1; newborn || !whole && age >= youth {
			continue
		}
		for _, tree := range l.trees {
			trees, owners = append(trees, tree), append(owners, l)
		}
	}
	return trees, owners
}
