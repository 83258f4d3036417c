package proc

import "fmt"

// A Meter measures the memory of whole trees, keepers included. It counts what
// ending a tree would give back, so not the pages of files and programs, which
// are shared and which the system can reclaim.
//
// The zero Meter is ready, for one goroutine at a time. It is cheaper to keep
// one than to make one for each look.
type Meter struct{ census census }

// Measure returns the size in bytes of each tree: 0 for one that is gone.
func (m *Meter) Measure(trees []*Process) ([]int64, error) {
	if len(trees) == 0 {
		return nil, nil
	}
	if err := m.census.take(trees); err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	sizes := make([]int64, len(trees))
	for i, p := range trees {
		if !p.Gone() { // else its keeper's id may be another's
			sizes[i] = m.census.size(p)
		}
	}
	return sizes, nil
}
