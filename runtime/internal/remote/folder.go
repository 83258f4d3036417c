package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// keep is how long a worker holds the files of a run that has not said that it is over.
const keep = 14 * 24 * time.Hour

// A folder is one worker's state:
//
//	workers/NAME/runs/RUN/stock/   the repository's objects
//	workers/NAME/runs/RUN/ROLE_/   laid out as a [home.Run] with that one role
type folder struct {
	name, runs string
	lock       *flock.Flock

	mu sync.Mutex
	// occupied has, for each role's folder that is in use, a channel that is closed after that.
	occupied map[string]chan struct{}
}

// takeFolder without a name takes the first that no other worker has. That keeps its
// name, by which hosts find their roles' files again.
func takeFolder(state, name string) (*folder, error) {
	if name != "" && !validID.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a worker\n  use letters, digits, - and _", name)
	}
	for n := 1; ; n++ {
		dir := filepath.Join(state, "workers", cmp.Or(strings.ToLower(name), fmt.Sprint("unnamed-", n)))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("the state folder cannot be made: %w\n  name another in AGENTRT_HOME", err)
		}
		f := &folder{name: name, runs: filepath.Join(dir, "runs"), lock: flock.New(filepath.Join(dir, "lock")), occupied: map[string]chan struct{}{}}
		switch locked, err := f.lock.TryLock(); {
		case err != nil:
			return nil, err
		case locked && name == "":
			f.name, err = ownName(filepath.Join(dir, "name"))
			return f, err
		case locked:
			return f, nil
		case name != "":
			return nil, fmt.Errorf("a worker named %s is running on this machine already\n  give this one another --name, or none", name)
		}
	}
}

// ownName has some letters of chance, since many machines are called the same.
func ownName(file string) (string, error) {
	if kept, _ := os.ReadFile(file); validID.Match(kept) {
		return string(kept), nil
	}
	machine, _ := os.Hostname()
	if machine, _, _ = strings.Cut(machine, "."); !validID.MatchString(machine) {
		machine = "worker"
	}
	name := strings.ToLower(machine + "-" + rand.Text()[:4])
	return name, os.WriteFile(file, []byte(name), 0o600)
}

func (f *folder) release() error { return f.lock.Unlock() }

func (f *folder) run(org, run string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", org, run))
	return filepath.Join(f.runs, hex.EncodeToString(sum[:8]))
}

// occupy waits until a role's last stay here is over, as after a freeze it may not be.
func (f *folder) occupy(ctx context.Context, org, run, role string) (_ home.Run, release func(), err error) {
	dir := filepath.Join(f.run(org, run), strings.ToLower(role)+"_")
	f.mu.Lock()
	for f.occupied[dir] != nil {
		left := f.occupied[dir]
		f.mu.Unlock()
		select {
		case <-left:
		case <-ctx.Done():
			return "", nil, ctx.Err()
		}
		f.mu.Lock()
	}
	defer f.mu.Unlock()
	f.occupied[dir] = make(chan struct{})
	return home.Run(dir), func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		_ = os.Chtimes(filepath.Dir(dir), time.Time{}, time.Now()) // or there is nothing to sweep
		close(f.occupied[dir])
		delete(f.occupied, dir)
	}, nil
}

// forget deletes a run's files, once its roles have left.
func (f *folder) forget(org, run string) {
	for dir := f.run(org, run); ; {
		left := f.remove(dir)
		if left == nil {
			return
		}
		<-left
	}
}

// remove deletes a run's folder, or else returns the channel of a role that is there.
func (f *folder) remove(run string) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	for dir, left := range f.occupied {
		if filepath.Dir(dir) == run {
			return left
		}
	}
	_ = home.Run(run).Remove() // a later sweep tries again
	return nil
}

func (f *folder) sweepOften(ctx context.Context) {
	for ctx.Err() == nil {
		runs, _ := os.ReadDir(f.runs) // there is none before the first run
		for _, run := range runs {
			if info, err := run.Info(); err == nil && time.Since(info.ModTime()) > keep {
				f.remove(filepath.Join(f.runs, run.Name()))
			}
		}
		sleep.For(ctx, time.Hour)
	}
}
