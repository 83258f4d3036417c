package workspace

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/home"
)

// Ports come from below the range that systems give to outgoing connections, so
// that one which is free now is likely to stay so.
const firstPort, portCount = 20_000, 12_000

// ports gives each place a number for each variable, for as long as the run lasts.
type ports struct {
	file  string
	names []string

	mu sync.Mutex
	// given has numbers by "place/variable".
	given map[string]int
}

func openPorts(dir home.Run, names []string) (*ports, error) {
	p := &ports{file: filepath.Join(dir.Ledgers(), "ports.json"), names: names, given: map[string]int{}}
	return p, atomicfile.ReadJSON(p.file, &p.given)
}

func portKey(role, name string) string { return strings.ToLower(role) + "/" + name }

// assign gives a role the numbers that it lacks.
func (p *ports) assign(role string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range p.names {
		key := portKey(role, name)
		if p.given[key] != 0 {
			continue
		}
		port, err := freePort(slices.Collect(maps.Values(p.given)))
		if err != nil {
			return fmt.Errorf("find a free port for %s: %w\n  list fewer variables in workspace.ports", name, err)
		}
		p.given[key] = port
		if err := atomicfile.WriteJSON(p.file, p.given); err != nil {
			delete(p.given, key)
			return err
		}
	}
	return nil
}

func freePort(taken []int) (int, error) {
	err := fmt.Errorf("all %d are given out", portCount)
	for i, start := 0, rand.N(portCount); i < portCount; i++ {
		port := firstPort + (start+i)%portCount
		if slices.Contains(taken, port) {
			continue
		}
		var l net.Listener
		if l, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return port, l.Close()
		}
	}
	return 0, err
}

func (p *ports) env(role string) (env []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range p.names {
		if port := p.given[portKey(role, name)]; port != 0 {
			env = append(env, name+"="+strconv.Itoa(port))
		}
	}
	return env
}
