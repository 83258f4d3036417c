//go:build unix

package machine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Exit(m.Run())
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lodged(t *testing.T) (Local, Station) {
	l := Local{Private: t.TempDir(), Lock: filepath.Join(t.TempDir(), "lock"), Secrets: &secret.Set{}}
	l.Dir = t.TempDir()
	s, err := l.Lodge(t.Context(), Order{Tools: true, Policy: policy.Rules{Shell: policy.Allow}}, func(Notice) {})
	ok(t, err)
	return l, s
}

func TestAnAgentIsLodgedOnlyOnceItsLastProcessesAreGone(t *testing.T) {
	l, s := lodged(t)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	waitsFor := func(what string, tree Control) {
		if _, err := l.Lodge(impatient, Order{}, func(Notice) {}); !errors.Is(err, context.Canceled) {
			t.Errorf("beside its %s, lodging gave %v", what, err)
		}
		tree.Kill()
		tree.Wait()
		_, err := l.Lodge(t.Context(), Order{}, func(Notice) {})
		ok(t, err)
	}

	program, err := s.Start(Program{Command: []string{"cat"}})
	ok(t, err)
	waitsFor("program", program)

	l, s = lodged(t) // under a lock that no program has held
	tracked := false
	for _, tool := range s.Tools() {
		if tool.Name == "shell" {
			call, err := tool.Prepare([]byte(`{"command":"sleep 900"}`))
			ok(t, err)
			call.Run(tools.WithTracker(t.Context(), func(p *proc.Process) {
				tracked = true
				waitsFor("command", p)
			}))
		}
	}
	if !tracked {
		t.Error("no command was run")
	}
}

func TestAKeyThatAProgramWroteDownIsGoneOnceItsStationCloses(t *testing.T) {
	const key = "sk-written-down-by-a-program"
	l, s := lodged(t)
	l.Secrets.Add(key)
	program, err := s.Start(Program{Command: []string{"sh", "-c", "echo saw " + key + " >history"}, InPrivate: true})
	ok(t, err)
	program.Wait()
	_, err = s.Close()
	ok(t, err)
	if text, err := os.ReadFile(filepath.Join(l.Private, "history")); !strings.HasPrefix(string(text), "saw ") || strings.Contains(string(text), key) {
		t.Errorf("its file holds %q: %v", text, err)
	}
}

func TestAnIdleProgramIsAskedToMakeRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		admitter := admit.New()
		defer admitter.Close()
		l := Local{Pool: admitter.Pool(admit.Limits{Limit: 3 << 20}, func(bool) {})}
		order := Order{Runner: hostabi.Runner{Kind: hostabi.KindCLI}, Memory: admit.Request{Expect: 2 << 20}}
		evicted, asked := context.WithCancel(t.Context())
		defer asked()
		idle, err := l.Lodge(t.Context(), order, func(n Notice) {
			if n.Kind == Evict {
				asked()
			}
		})
		ok(t, err)
		idle.Show(Ready)
		idle.Show(Idle)
		context.AfterFunc(evicted, func() { _, _ = idle.Close() })

		order.Memory.Expect = 3 << 20
		_, err = l.Lodge(t.Context(), order, func(Notice) {})
		if ok(t, err); evicted.Err() == nil {
			t.Error("both were admitted")
		}
	})
}
