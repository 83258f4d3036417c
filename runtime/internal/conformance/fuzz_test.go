package conformance

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/builtin"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/sdk"
)

// nativeRunners are the built-in ones, outside WebAssembly, where the fuzzer can see what they do.
var nativeRunners = builtin.Runners()

// A session is the events that a runner once heard.
type session struct {
	open   hostabi.Open
	events []hostabi.Event
}

// sessionsByRunner reads the contract suite's recordings. After those come the sessions in
// testdata/written, for the runners that have none and for orders of events that none has.
func sessionsByRunner(t testing.TB) map[string][]session {
	recorded, _ := filepath.Glob("../contract/testdata/*/*.jsonl")
	written, _ := filepath.Glob("testdata/written/*.jsonl")
	sessions := map[string][]session{}
	for _, file := range slices.Concat(recorded, written) {
		if strings.Contains(file, "long_prompt") {
			continue // its megabytes are the host's, and would only slow each run
		}
		r, err := recording.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		var current *session
		for _, step := range r {
			for _, event := range step.Events {
				if open, ok := event.(hostabi.Open); ok {
					sessions[open.Runner] = append(sessions[open.Runner], session{open: open})
					current = &sessions[open.Runner][len(sessions[open.Runner])-1]
				} else {
					current.events = append(current.events, event)
				}
			}
		}
	}
	return sessions
}

func FuzzARunnerKeepsTheRulesWhateverItHears(f *testing.F) {
	sessions := sessionsByRunner(f)
	for i, runner := range nativeRunners {
		if len(sessions[runner.Manifest.Name]) == 0 {
			f.Fatalf("runner %s has no session in testdata/written", runner.Manifest.Name)
		}
		f.Add(uint8(i), uint8(len(sessions[runner.Manifest.Name])-1), []byte{}, "")
		for j, s := range sessions[runner.Manifest.Name] {
			f.Add(uint8(i), uint8(j), []byte{byte(i + j), byte(len(s.events) / 2), byte(j), byte(i)}, "{}")
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint8, edits []byte, text string) {
		runner := nth(nativeRunners, int(i))
		kin := sessions[runner.Manifest.Name]
		s := nth(kin, int(j))
		s.events = edited(s.events, edits[:min(len(edits), 16*editSize)], text, func(n int) []hostabi.Event { return nth(kin, n).events })
		s.play(t, runner)
	})
}

// These are the kinds of input that fuzzing has found, in a form that outlasts a recording.
func TestRunnersKeepTheRulesOnWhatOnceBrokeThem(t *testing.T) {
	const figure = `("(?:\w+[tT]okens|input|output)":)\d+`
	sessions := sessionsByRunner(t)
	for name, c := range map[string]struct{ pattern, with string }{
		"negative figures":          {figure, "${1}-1"},
		"absurd figures":            {figure, "${1}9223372036854775807"},
		"a request that breaks off": {`((?:can_use_tool|tools/call|requestApproval|tool/call|request_permission|agentrt:(?:tool|permission)).*).$`, "$1"},
		"an error without words":    {`("error":\{"code":-?\d+,"message":)"[^"\\]*"`, "${1}null"},
		"a receipt for no message":  {`"clientId":"\d+"`, `"clientId":"99"`},
	} {
		t.Run(name, func(t *testing.T) {
			pattern, changes := regexp.MustCompile(c.pattern), 0
			for _, runner := range nativeRunners {
				const enough = 2
				played := 0
				for _, s := range sessions[runner.Manifest.Name] {
					before := changes
					s.events = slices.Clone(s.events)
					for i, event := range s.events {
						s.events[i] = withBody(event, func(body string) string {
							changed := pattern.ReplaceAllString(body, c.with)
							if changed != body {
								changes++
							}
							return changed
						})
					}
					if changes > before {
						s.play(t, runner)
						played++
					}
					if played == enough {
						break
					}
				}
			}
			if changes == 0 {
				t.Error("no recording has such a line any more")
			}
		})
	}
}

// play ends with all that the runner has under way breaking down.
func (s session) play(t *testing.T, runner sdk.Runner) {
	h := &nativeHost{t: t, step: sdk.Native(runner), ledger: ledger{runners: []hostabi.Runner{runner.Manifest}}}
	h.tell(s.open)
	for _, event := range s.events {
		h.offer(event)
	}
	for _, event := range broken.events(&h.ledger) {
		h.offer(event)
	}
}

// A nativeHost holds a runner to the ledger's rules, and to some that only the built-in ones promise.
type nativeHost struct {
	t    *testing.T
	step func([]byte) []byte
	ledger
	tape   recording.Recording
	steers []int
}

// offer tells of an event if a host could have it just now.
func (h *nativeHost) offer(event hostabi.Event) {
	possible := !h.closed
	switch e := event.(type) {
	case hostabi.Prompt:
		e.ID = h.unused(e.ID)
		event, possible = e, possible && !h.owes()
	case hostabi.Steer:
		e.ID = h.unused(e.ID)
		if event, possible = e, possible && h.prompted && h.scope.Runner.Has(hostabi.FeatureSteer); possible {
			h.steers = append(h.steers, e.ID)
		}
	case hostabi.Interrupt:
		possible = possible && (h.prompted || h.started)
	case hostabi.Line:
		possible = h.processes[e.Process] != nil
	case hostabi.Exit:
		possible = h.processes[e.Process] != nil
	case hostabi.Response:
		possible = h.requests[e.Request]
	case hostabi.StreamEvent:
		possible = h.requests[e.Request]
	case hostabi.ResponseEnd:
		possible = h.requests[e.Request]
	case hostabi.Timer:
		_, possible = h.timers[e.ID]
	case hostabi.Granted:
		_, asked := h.asks[e.Ask].(hostabi.AskCall)
		possible = possible && asked
	case hostabi.ToolResult:
		_, asked := h.asks[e.Ask].(hostabi.AskTool)
		possible = possible && asked
	case hostabi.Verdict:
		_, asked := h.asks[e.Ask].(hostabi.AskPermission)
		possible = possible && asked
	}
	if possible && h.failure == nil {
		h.tell(event)
	}
}

// unused keeps a recorded id if it can, since the program's lines may quote it.
func (h *nativeHost) unused(id int) int {
	if _, sent := h.mail[id]; sent || id == 0 {
		return 1000 + len(h.mail)
	}
	return id
}

func (h *nativeHost) tell(event hostabi.Event) {
	h.tape = append(h.tape, recording.Step{Events: []hostabi.Event{event}})
	step := &h.tape[len(h.tape)-1]
	header, body, err := wasm.EncodeEvent(event)
	h.require(err == nil, err)
	for frames := h.step(hostabi.AppendFrame(nil, header, body)); len(frames) > 0; {
		header, body, frames, err = hostabi.CutFrame(frames)
		h.require(err == nil, err)
		action, err := wasm.DecodeAction(header, bytes.Clone(body))
		h.require(err == nil, err)
		step.Actions = append(step.Actions, action)
	}
	broken := h.follow(*step)
	h.require(broken == nil, broken)
	h.require(!h.owes() || h.waits(), "it waits for nothing")
	for _, action := range step.Actions {
		h.check(event, action)
	}
}

func (h *nativeHost) check(cause hostabi.Event, action hostabi.Action) {
	switch a := action.(type) {
	case hostabi.WriteStdin:
		isLine := json.Valid(a.Body) && bytes.IndexByte(a.Body, '\n') == len(a.Body)-1
		h.require(isLine || !bytes.HasPrefix(a.Body, []byte("{")), "it writes a broken line of JSON")
	case hostabi.Append:
		h.require(len(a.Body) > 0 && json.Valid([]byte("["+string(a.Body)+"]")), "it stores an entry that no server would take back")
	case hostabi.AskTool, hostabi.AskPermission:
		line, ofProgram := cause.(hostabi.Line)
		h.require(!ofProgram || json.Valid(bytes.TrimSpace(line.Body)), "it passes on a call that it has not heard whole")
	case hostabi.TurnEnded:
		h.require(!slices.ContainsFunc(h.steers, func(id int) bool { return !h.mail[id] }), "a steer is neither delivered nor dropped")
	case hostabi.Fail:
		h.require(a.Class != "" && a.Message != "", "it fails without a word")
	}
}

func (h *nativeHost) require(holds bool, otherwise any) {
	if !holds {
		h.t.Fatalf("runner %s: %v\n%s", h.runners[0].Name, otherwise, strings.Join(h.tape.Tail(8, 300), "\n"))
	}
}
