// Package headroom tells how much memory the machine, and the cgroups around
// this process, can still give. What the kernel can take back, such as the page
// cache, counts as free. Swap counts neither as used nor as free.
package headroom

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v3/mem"
)

// Space is an amount of memory in bytes. The zero Space sets no bound.
type Space struct{ Total, Free int64 }

// Bounded reports whether s sets a bound.
func (s Space) Bounded() bool { return s.Total > 0 }

// within returns what is left of s inside outer.
func (s Space) within(outer Space) Space {
	switch {
	case !outer.Bounded():
		return s
	case !s.Bounded():
		return outer
	}
	return Space{Total: min(s.Total, outer.Total), Free: min(s.Free, outer.Free)}
}

// Reading is the headroom at one moment.
type Reading struct {
	Machine Space
	// Cgroup is the tightest of this process's cgroup and its ancestors. Its
	// two figures may come from different levels.
	Cgroup Space
}

// A Gauge takes readings. The zero Gauge is ready, for one goroutine at a time.
type Gauge struct{ cgroup *cgroup }

// Read returns, even with an error, the part that could be read.
func (g *Gauge) Read() (Reading, error) {
	machine, machineErr := readMachine()
	group, groupErr := g.readCgroup()
	return Reading{Machine: machine, Cgroup: group}, errors.Join(machineErr, groupErr)
}

func readMachine() (Space, error) {
	stat, err := mem.VirtualMemory()
	if err != nil {
		return Space{}, fmt.Errorf("read the machine's memory: %w", err)
	}
	return Space{Total: int64(stat.Total), Free: int64(stat.Available)}, nil
}

func (g *Gauge) readCgroup() (space Space, err error) {
	if runtime.GOOS != "linux" {
		return Space{}, nil
	}
	if g.cgroup == nil {
		if g.cgroup, err = findCgroup(os.DirFS("/")); err != nil {
			return Space{}, fmt.Errorf("find this process's cgroup: %w", err)
		}
	}
	if space, err = g.cgroup.read(); err != nil {
		return space, fmt.Errorf("read the cgroup's memory: %w", err)
	}
	return space, nil
}
