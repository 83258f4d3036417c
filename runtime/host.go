package runtime

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/typed"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/builtin"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// StoreFormat returns the version of the state that this release writes.
func StoreFormat() int { return store.Format }

var builtinModule = wasm.Source{Name: "builtin", Digest: builtin.Digest(), Bytes: builtin.Module}

// Init must be the first call in main. Each child process runs under a keeper,
// and a new plugin is first compiled apart. Both are this same program started
// again, and there Init never returns.
func Init() {
	proc.Init()
	wasm.Init()
}

// Options set up a [Host]. The zero value shares state with the agentrt command.
type Options struct {
	_ growing
	// Home is the folder of all state. The default is $AGENTRT_HOME, or else the
	// system's per-user state folder.
	Home string
	// Cache is the folder of compiled plugins, which may be deleted at any time.
	// The default is $AGENTRT_CACHE, or else the system's per-user cache folder.
	Cache string
}

// A Host loads and runs orgs. It is safe for concurrent use.
type Host struct {
	home, cache string
	wasm        *wasm.Host
	// admitter and pauses serve all its runs, since they share one machine.
	admitter *admit.Admitter
	pauses   sharedPauses
	plugins  []wasm.Source
}

// Open returns a host. It touches no file until it is used.
func Open(o Options) (*Host, error) {
	if !proc.Initialized() {
		return nil, errors.New("runtime.Init was not called\n  call it first in main, and in TestMain")
	}
	var err error
	if o.Home == "" {
		o.Home, err = home.Default()
	}
	if err != nil {
		return nil, err
	}
	if o.Home, err = absolute(o.Home); err != nil {
		return nil, err
	}
	if o.Cache == "" {
		o.Cache = home.Cache(o.Home)
	}
	if o.Cache, err = absolute(o.Cache); err != nil {
		return nil, err
	}
	return &Host{
		home: o.Home, cache: o.Cache, wasm: wasm.NewHost(o.Cache), admitter: admit.New(),
		plugins: []wasm.Source{builtinModule},
	}, nil
}

// absolute expands a ~, which reaches a variable as it is from a unit or a .env file.
func absolute(path string) (string, error) {
	path, err := typed.Path(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func noStateFolder(cause error) error {
	return fmt.Errorf("the state folder cannot be made: %w\n  name another in AGENTRT_HOME", cause)
}

// Home is the folder of all state.
func (h *Host) Home() string { return h.home }

// Close frees the host's plugins. Wait for its runs first.
func (h *Host) Close() {
	h.admitter.Close()
	h.wasm.Close()
}

// runners returns every runner's manifest, and its module by name.
func (h *Host) runners(ctx context.Context) ([]hostabi.Runner, map[string]*wasm.Module, error) {
	var runners []hostabi.Runner
	modules := map[string]*wasm.Module{}
	for _, source := range h.plugins {
		module := h.wasm.Module(source)
		manifest, err := module.Manifest(ctx)
		if err != nil {
			return nil, nil, err
		}
		for _, r := range manifest.Runners {
			runners, modules[r.Name] = append(runners, r), module
		}
	}
	return runners, modules, nil
}
