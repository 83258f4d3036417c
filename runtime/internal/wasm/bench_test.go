package wasm_test

import (
	"bytes"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

func BenchmarkStep(b *testing.B) {
	module := unruly(b)
	for _, c := range []struct {
		name  string
		event hostabi.Event
	}{
		{"no actions", hostabi.Timer{ID: 1}},
		{"four actions", hostabi.Prompt{ID: 1, Body: bytes.Repeat([]byte("x"), 200)}},
		{"100 KB each way", hostabi.Prompt{ID: 1, Body: bytes.Repeat([]byte("x"), 100_000)}},
	} {
		b.Run(c.name, func(b *testing.B) {
			instance := acquire(b, module, "")
			ask(b, instance, "echo", "hello")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := instance.Step(b.Context(), []hostabi.Event{c.event}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkAcquire(b *testing.B) {
	module := unruly(b)
	acquire(b, module, "")
	for _, c := range []struct{ name, pool string }{{"new", ""}, {"pooled", "pool"}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				instance, err := module.Acquire(b.Context(), c.pool)
				if err != nil {
					b.Fatal(err)
				}
				instance.Release()
			}
		})
	}
}

// BenchmarkFirstInstance is what a process pays before its first step.
func BenchmarkFirstInstance(b *testing.B) {
	source := wasmtest.Unruly(b)
	acquire(b, unruly(b), "")
	for _, c := range []struct{ name, cache string }{{"cold", ""}, {"warm", wasmtest.CacheDir(b)}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				host := wasm.NewHost(c.cache)
				acquire(b, host.Module(source), "")
				host.Close()
			}
		})
	}
}
