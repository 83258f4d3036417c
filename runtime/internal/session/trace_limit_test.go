package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/session"
)

func TestATraceEndsWithTheLastStepThatFitsAndTheSessionGoesOn(t *testing.T) {
	const room = 4 << 10
	prefix := filepath.Join(t.TempDir(), "run-")
	r := start(t, cli, func(c *session.Config) { c.TracePrefix = prefix })
	if err := r.SkipTraceTo(recording.MaxSize - room); err != nil {
		t.Fatal(err)
	}
	r.begin(`{"type":"text","body":"it fits"}`)
	await[hostabi.Text](r, r.told)
	r.do(`{"type":"text","body":%q}`, strings.Repeat("x", room))
	r.do(`{"type":"text","body":"too late"}`)

	var logs []byte
	for said := ""; said != "too late"; {
		switch a := (<-r.told).(type) {
		case hostabi.Log:
			logs = append(logs, a.Body...)
		case hostabi.Text:
			said = string(a.Body)
		}
	}
	if want := "its trace ends early: a trace holds 256 MiB"; string(logs) != want {
		t.Errorf("the log has %q, want %q", logs, want)
	}

	file, err := os.Open(prefix + "dev-1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	end := make([]byte, room)
	n, _ := file.ReadAt(end, recording.MaxSize-room) // it ends before that is full
	if !strings.HasSuffix(string(end[:n]), `"it fits"}`+"\n") {
		t.Errorf("the trace ends in %.300q", end[:n])
	}
}
