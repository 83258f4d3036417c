//go:build linux

package crashtest

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// A trial is one run of the team, however many hosts it takes.
type trial struct {
	*site
	model *model
}

// newTrial takes further lines for [limits].
func newTrial(t *testing.T, limits ...string) trial {
	m := newModel()
	server := httptest.NewServer(m)
	s := newSite(t, strings.ReplaceAll(teamFile, "URL", server.URL)+strings.Join(limits, "\n"))
	t.Cleanup(func() {
		server.Close()
		for _, fault := range m.faults {
			t.Error(fault)
		}
		if t.Failed() {
			t.Logf("not yet delivered: %v", m.missing())
		}
		must(t, os.WriteFile(s.in("model.log"), []byte(m.log.String()), 0o600))
	})
	return trial{s, m}
}

// run starts the next host.
func (tr trial) run() *host {
	tr.model.Lock()
	defer tr.model.Unlock()
	tr.key = fmt.Sprintf("sk-crashtest-%06d", tr.hosts)
	tr.model.key = tr.key
	h := tr.start("run")
	tr.model.note("--- %s", h.output)
	return h
}

// runUntil starts a host, and returns when it waits for the reply to call number n.
func (tr trial) runUntil(n int) (h *host, release func()) {
	tr.t.Helper()
	release = tr.model.holdFrom(n)
	h = tr.run()
	if h.until("model call", func() bool { return tr.model.callCount() >= n }); h.gone() {
		tr.t.Fatalf("the run ended before call %d:\n%s", n, tr.read(h.output))
	}
	return h, release
}

// audit checks what must hold whenever no host runs.
func (tr trial) audit() api.Status {
	tr.t.Helper()
	status := tr.status()
	m := tr.model
	m.Lock()
	defer m.Unlock()
	if status.Spend.Tokens < int64(m.tokens) {
		m.fault("%d tokens are charged, and the server has billed %d", status.Spend.Tokens, m.tokens)
	}
	marks := map[string]bool{}
	for mark := range strings.FieldsSeq(tr.read("workspace", "marks")) {
		if marks[mark] {
			m.fault("%s ran twice", mark)
		}
		marks[mark] = true
	}
	for mark := range m.ran {
		if !marks[mark] {
			m.fault("%s was said to have run, and left no mark", mark)
		}
	}
	if len(m.faults) > 0 {
		tr.t.FailNow()
	}
	return status
}

// judge checks a run that is over.
func (tr trial) judge() {
	tr.t.Helper()
	status := tr.audit()
	m := tr.model
	m.Lock()
	defer m.Unlock()
	if status.State != api.Achieved || !m.concluded {
		m.fault("the run is %s: %s", status.State, status.Reason)
	}
	for _, lost := range m.missing() {
		m.fault("%s was accepted, and never arrived", lost)
	}
	if len(m.tasks) != tasks || len(status.Tasks) != tasks {
		m.fault("of %d tasks the model has seen %d, and the status has %d", tasks, len(m.tasks), len(status.Tasks))
	}
	if m.delivered["agentrt goal"] != "lead" {
		m.fault("the goal never reached the lead")
	}
	if a := m.agents[replaced]; a.model != "spare" {
		m.fault("%s was replaced, and ended on model %s", a.role, a.model)
	}
}

// finish runs the rest undisturbed, and judges it.
func (tr trial) finish() {
	tr.t.Helper()
	tr.run().expect(0)
	tr.judge()
}

// withStore opens the store, which no host may hold, and names its only run.
func (s *site) withStore(use func(st *store.Store, run string)) {
	s.t.Helper()
	st, err := store.OpenExisting(s.store())
	must(s.t, err)
	defer func() { must(s.t, st.Close()) }()
	runs, err := st.Runs()
	if err != nil || len(runs) != 1 {
		s.t.Fatalf("want one run, got %v, %v", runs, err)
	}
	use(st, runs[0])
}

// checkpoints returns the sound ones, newest first.
func (s *site) checkpoints() (sound []store.Checkpoint) {
	s.withStore(func(st *store.Store, run string) {
		for checkpoint, err := range st.Checkpoints(run) {
			if err == nil {
				sound = append(sound, checkpoint)
			}
		}
	})
	return sound
}
