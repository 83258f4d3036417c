package admit

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const mib = 1 << 20

// rig is an admitter on a machine of 8 GiB whose every tree has one size.
type rig struct {
	*Admitter
	free, treeSize, readings atomic.Int64
}

func onRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := new(rig)
		r.free.Store(8000 * mib)
		r.Admitter = start(func() (headroom.Reading, error) {
			r.readings.Add(1)
			return headroom.Reading{Machine: headroom.Space{Total: 8192 * mib, Free: r.free.Load()}}, nil
		}, func(trees []*proc.Process) (sizes []int64, _ error) {
			for range trees {
				sizes = append(sizes, r.treeSize.Load())
			}
			return sizes, nil
		})
		defer r.Close()
		test(t, r)
	})
}

func acquire(t testing.TB, p *Pool, r Request) *Lease {
	t.Helper()
	l, err := p.Acquire(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// queueUp returns once the request waits.
func queueUp(ctx context.Context, p *Pool, r Request) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := p.Acquire(ctx, r)
		result <- err
	}()
	synctest.Wait()
	return result
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestAWaiterIsToldWhyAndGetsTheMemoryOfAnIdleLease(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		p := r.Pool(Limits{Limit: 520 * mib}, nil)
		var first *Lease
		first = acquire(t, p, Request{Role: "a", Expect: 400 * mib, Evict: func() { first.Release() }})
		first.Busy()
		told := make(chan string, 2)
		second := queueUp(t.Context(), p, Request{Role: "b", Expect: 400 * mib, Waiting: func(why string) { told <- why }})
		const why = "needs 400 MiB, 120 MiB free under memory.limit"
		equal(t, <-told, why)
		time.Sleep(time.Minute)
		equal(t, p.Report().Roles["b"], RoleReport{Place: 1, Reason: why})
		first.Idle()
		equal(t, <-second, nil)
		equal(t, len(told), 0)
	})
}

func TestACommandWithRoomDoesNotWait(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		began := time.Now()
		l := acquire(t, r.Pool(Limits{}, nil), Request{Expect: mib, Waiting: func(why string) { t.Error(why) }})
		equal(t, time.Since(began), 0)
		equal(t, l.Release(), 0)
	})
}

func TestNothingIsSampledWithoutLeases(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		p := r.Pool(Limits{}, nil)
		time.Sleep(time.Hour)
		equal(t, r.readings.Load(), 0)
		l := acquire(t, p, Request{Expect: mib})
		time.Sleep(10*beat + beat/2)
		l.Release()
		time.Sleep(time.Hour)
		equal(t, r.readings.Load(), 11)
	})
}

func TestAShortLivedTreeIsMeasured(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		p := r.Pool(Limits{}, nil)
		l := acquire(t, p, Request{Role: "dev", Expect: mib})
		l.Track(new(proc.Process))
		for _, size := range []int64{70 * mib, 30 * mib} {
			r.treeSize.Store(size)
			time.Sleep(250 * time.Millisecond)
			equal(t, l.Levelled(), size < 70*mib)
		}
		equal(t, p.Report().Roles["dev"].Used, 30*mib)
		equal(t, l.Release(), 70*mib)
	})
}

func TestPressureIsAnnounced(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		changes := make(chan bool)
		p := r.Pool(Limits{ReservePercent: 10}, func(on bool) { changes <- on })
		acquire(t, p, Request{Expect: mib})
		began := time.Now()
		r.free.Store(800 * mib)
		equal(t, <-changes, true)
		equal(t, p.Report().Pressure, true)
		r.free.Store(900 * mib)
		equal(t, <-changes, false)
		equal(t, time.Since(began), (tightSamples+calmSamples)*beat)
	})
}

func TestCallbacksEndWithTheLease(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		calls := make(chan int64, 100)
		l := acquire(t, r.Pool(Limits{}, nil), Request{Limit: mib, Overgrown: func(used, _ int64) { calls <- used }})
		r.treeSize.Store(2 * mib)
		l.Track(new(proc.Process))
		equal(t, <-calls, 2*mib)
		l.Release()
		l.Busy()
		time.Sleep(time.Hour)
		equal(t, len(calls), 0)
	})
}

func TestEveryWayOutOfTheQueue(t *testing.T) {
	onRig(t, func(t *testing.T, r *rig) {
		p := r.Pool(Limits{Limit: 500 * mib}, nil)
		held := acquire(t, p, Request{Role: "holder", Expect: 500 * mib})
		ask := func(ctx context.Context, size int64) <-chan error {
			return queueUp(ctx, p, Request{Role: "dev", Expect: size * mib})
		}

		ctx, cancel := context.WithCancel(t.Context())
		result := ask(ctx, 100)
		cancel()
		equal(t, <-result, context.Canceled)
		equal(t, len(p.Report().Roles), 1)

		result = ask(t.Context(), 400)
		p.SetLimits(Limits{Limit: 300 * mib})
		if never, ok := errors.AsType[*NeverFitsError](<-result); !ok || never.Need != 400*mib || never.Have != 300*mib {
			t.Errorf("got %v, want an error with both figures", never)
		}

		result = ask(t.Context(), 100)
		p.SetLimits(Limits{Limit: 600 * mib})
		equal(t, <-result, nil)

		result = ask(t.Context(), 100)
		r.Close()
		equal(t, <-result, errClosed)
		equal(t, <-ask(t.Context(), 1), errClosed)
		held.Release()
		p.Close()
	})
}
