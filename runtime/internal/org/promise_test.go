package org

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

func TestPromisedEventsKeepTheirFields(t *testing.T) {
	lines := promise.Fields("every event", reflect.TypeFor[Record]())
	for name, e := range eventTypes {
		lines = append(lines, promise.Fields(name, reflect.TypeOf(e))...)
	}
	promise.Keep(t, "events.txt", lines)
}

func TestPromisedBooksKeepTheirFields(t *testing.T) {
	promise.Stored[Books](t, "books")
}

func TestPromisedCheckpointChangesOnlyWithItsVersion(t *testing.T) {
	promise.Stored[State](t, fmt.Sprint("checkpoint-", SnapshotVersion))
}

// A release keeps a store of these runs, which the tests of the command open. No org that is
// quick to run would come to every kind of event.
func TestPromisedRunsHaveEveryTypeOfEvent(t *testing.T) {
	journals := [][][]byte{observations()}
	for _, file := range must(filepath.Glob("testdata/*.txt")) {
		story := &story{world: newWorld(), manual: map[string]bool{}}
		for step := range strings.SplitSeq(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n\n") {
			commands, _, _ := strings.Cut(step, "\n----")
			story.play(commands)
		}
		journals = append(journals, story.journal)
	}
	for seed := range uint64(20) {
		journals = append(journals, simulate(t, seed+1))
	}

	novel := make([]map[string]bool, len(journals))
	for i, journal := range journals {
		novel[i] = fieldsIn(journal)
	}
	dir, seen := t.TempDir(), map[string]bool{}
	st := must(store.Open(dir))
	for n := 1; ; n++ {
		richest := 0
		for i := range novel {
			maps.DeleteFunc(novel[i], func(field string, _ bool) bool { return seen[field] })
			if len(novel[i]) > len(novel[richest]) {
				richest = i
			}
		}
		if len(novel[richest]) == 0 {
			break
		}
		maps.Copy(seen, novel[richest])
		storeRun(st, fmt.Sprintf("run%02d", n), journals[richest])
	}
	ensure(st.Close() == nil, "the store does not close")
	for name := range eventTypes {
		if !seen[name+" type"] {
			t.Errorf("no transcript has the event %s", name)
		}
	}
	for _, release := range promise.Releases(t) {
		if err := release.Pack("every-event.zip", dir); err != nil {
			t.Error(err)
		}
	}
}

// observations is a journal of what the host only notes, of which no transcript tells.
func observations() [][]byte {
	s := &story{world: newWorld(), manual: map[string]bool{}}
	s.play("org lead dev:cli own_tokens=15000\nstart Look.\ntell dev Look too.\ndev ends")
	lead, dev := s.origin("lead"), s.origin("dev")
	for _, in := range []Input{
		Preparing{lead, "setup"}, Preparing{lead, ""},
		Fitted{Origin: lead, Fit: Fit{Tokens: 4096, MaxOutput: 1024, Basis: "server"}, Warning: "It is small.", Hint: "Raise it."},
		Report{lead, hostabi.ToolStarted{ToolCall: "c1", Name: "shell", Body: []byte(`{"command":"ls /"}`)}},
		Forbidden{lead, "It may not read /."},
		Report{lead, hostabi.ToolEnded{ToolCall: "c1", IsError: true, Body: []byte("Denied.")}},
		Report{dev, hostabi.TurnStarted{}},
		Report{dev, hostabi.Log{Body: []byte("A notice.")}},
		Sampled{map[string]int64{"dev": 300 << 20}},
		Unnotified{"The hook is down."}, Uncollected{"The spool is damaged."},
	} {
		s.input(in)
	}
	s.play("dev asks-call\ndev asks-call")
	s.input(Report{dev, hostabi.Withdraw{Ask: s.lastAsk}})
	s.play(`lead org_send {"to":"ops:lead","message":"Hello."}` + "\nposted\nlead ends\nwait 31m")
	return s.journal
}

// fieldsIn returns the fields that a journal's events have, each after its type.
func fieldsIn(journal [][]byte) map[string]bool {
	fields := map[string]bool{}
	for _, line := range journal {
		event := gjson.ParseBytes(line)
		kind := event.Get("type").Str
		for key := range event.ForEach {
			fields[kind+" "+key.Str] = true
		}
		delete(fields, kind+" with")
	}
	return fields
}

// storeRun commits a journal under a name, with a checkpoint at its middle.
func storeRun(st *store.Store, run string, journal [][]byte) {
	state := &State{}
	batch := store.Batch{Run: run}
	for i, line := range journal {
		record := must(Decode(line))
		record.Run = run
		batch.Events = append(batch.Events, must(record.Encode()))
		ensure(i >= len(journal)/2 || state.Apply(record) == nil, "the journal does not replay")
	}
	ensure(st.Commit(batch) == nil && st.SaveCheckpoint(run, state.Seq, SnapshotVersion, must(state.Snapshot())) == nil, "the run is not stored")
}
