//go:build unix

package admit

import (
	"fmt"
	"syscall"
	"testing"
	"time"
)

// BenchmarkSampling100Agents reports all the processor time that this process
// uses while it looks after 100 trees, each of a keeper and two processes.
func BenchmarkSampling100Agents(b *testing.B) {
	a := New()
	defer a.Close()
	p := a.Pool(Limits{}, nil)
	for i := range 100 {
		launch(b, acquire(b, p, Request{Role: fmt.Sprint(i), Expect: mib}), "sh", "-c", "sleep 900 & echo; wait")
	}
	time.Sleep(youth)
	watch := func(b *testing.B, eachBeat func()) {
		before := processorTime()
		for b.Loop() {
			eachBeat()
			time.Sleep(beat)
		}
		b.ReportMetric(100*float64(processorTime()-before)/float64(b.Elapsed()), "%core")
	}
	b.Run("settled", func(b *testing.B) { watch(b, func() {}) })
	b.Run("with a young tree", func(b *testing.B) {
		l := acquire(b, p, Request{Role: "young", Expect: mib})
		launch(b, l, "sh", "-c", "echo; sleep 900")
		watch(b, func() {
			l.change(func(now time.Time) { l.tracked = now.Add(-infancy) })
		})
	})
	b.Run("admit a command", func(b *testing.B) {
		for b.Loop() {
			acquire(b, p, Request{Role: "command", Expect: mib}).Release()
		}
	})
	if p.Report().Roles["0"].Used == 0 {
		b.Error("nothing was measured")
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
