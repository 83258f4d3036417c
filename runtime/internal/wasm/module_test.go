package wasm_test

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// served takes a turn on an instance from a pool, and returns how many turns that
// instance has now taken.
func served(t *testing.T, m *wasm.Module, pool, runner string) string {
	t.Helper()
	instance := acquire(t, m, pool)
	defer instance.Release()
	return ask(t, instance, runner, "")
}

func TestAnInstanceIsReusedOnlyWithinItsPool(t *testing.T) {
	module := unruly(t)
	for i, step := range []struct{ pool, want string }{
		{"a", "1"}, {"a", "2"}, {"b", "1"}, {"a", "3"}, {"", "1"}, {"", "1"},
	} {
		if got := served(t, module, step.pool, "count"); got != step.want {
			t.Errorf("turn %d, in pool %q, was its instance's turn %s, want %s", i, step.pool, got, step.want)
		}
	}
}

func TestAnInstanceThatGrewLargeIsNotReused(t *testing.T) {
	module := unruly(t)
	served(t, module, "a", "grow")
	if got := served(t, module, "a", "count"); got != "1" {
		t.Errorf("the next session got an instance on its turn %s", got)
	}
}

func TestTheLongestIdleInstanceMakesRoom(t *testing.T) {
	module := unruly(t)
	for i := range 9 {
		served(t, module, strconv.Itoa(i), "count")
	}
	if second, first := served(t, module, "1", "count"), served(t, module, "0", "count"); first != "1" || second != "2" {
		t.Errorf("the two oldest pools gave instances on turns %s and %s, want 1 and 2", first, second)
	}
}

func TestAReleasedInstanceCannotReachItsSuccessor(t *testing.T) {
	module := unruly(t)
	old := acquire(t, module, "a")
	old.Release()
	successor := acquire(t, module, "a")
	old.Release()
	if _, err := old.Step(t.Context(), turn("count", "")); err == nil {
		t.Error("a released instance took a step")
	}
	if a, b := ask(t, successor, "count", ""), served(t, module, "a", "count"); a != "1" || b != "1" {
		t.Errorf("two sessions share an instance: their turns were %s and %s", a, b)
	}
}

func TestCallersShareOneCompilationThatNoneCanCancel(t *testing.T) {
	var reads atomic.Int32
	reading, proceed := make(chan struct{}), make(chan struct{})
	source := sound.source()
	source.Bytes = func() ([]byte, error) {
		if reads.Add(1) == 1 {
			close(reading)
		}
		<-proceed
		return []byte(sound.binary()), nil
	}
	host := uncachedHost(t)

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-reading
		cancel()
	}()
	if _, err := host.Module(source).Acquire(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("the caller that gave up got %v", err)
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if _, err := stepOnce(t, host, source); err != nil {
				t.Error(err)
			}
		})
	}
	close(proceed)
	callers.Wait()
	if reads.Load() != 1 {
		t.Errorf("the module was read %d times", reads.Load())
	}
}

func TestAModuleThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	source, failure := sound.source(), fs.ErrNotExist
	source.Bytes = func() ([]byte, error) { return []byte(sound.binary()), failure }
	host := uncachedHost(t)
	if _, err := stepOnce(t, host, source); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	failure = nil
	if _, err := stepOnce(t, host, source); err != nil {
		t.Error(err)
	}
}

func TestBytesWithAnotherDigestAreRefused(t *testing.T) {
	source := sound.source()
	source.Bytes = returning("").source().Bytes
	_, err := stepOnce(t, uncachedHost(t), source)
	wantFault(t, err, wasm.Altered, "not "+source.Digest)
}
