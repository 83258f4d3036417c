package conformance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/builtin"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

func load(t *testing.T, source wasm.Source) (*wasm.Module, []hostabi.Runner) {
	t.Helper()
	host := wasmtest.NewHost(t)
	host.Limits.Start, host.Limits.Step = time.Hour, time.Hour // the machine may be busy
	module := host.Module(source)
	runners, result, err := Load(t.Context(), module)
	if err != nil || result.Outcome != Passed {
		t.Fatal(result, err)
	}
	return module, runners
}

// check returns the results by their outcome.
func check(t *testing.T, rules []rule, module *wasm.Module, runner hostabi.Runner) map[Outcome][]Result {
	t.Helper()
	results, err := apply(t.Context(), rules, module, runner, hostabi.Open{})
	if err != nil {
		t.Fatal(err)
	}
	by := map[Outcome][]Result{}
	for _, r := range results {
		by[r.Outcome] = append(by[r.Outcome], r)
	}
	return by
}

func show(results ...Result) (text string) {
	for _, r := range results {
		text += fmt.Sprintf("%s %s: %s\n%s\n", r.Outcome, r.Rule, r.Detail, strings.Join(r.Evidence, "\n"))
	}
	return text
}

func TestBuiltInRunnersConform(t *testing.T) {
	module, runners := load(t, wasm.Source{Name: "builtin", Digest: builtin.Digest(), Bytes: builtin.Module})
	for _, runner := range runners {
		t.Run(runner.Name, func(t *testing.T) {
			results := check(t, rules, module, runner)
			if failed := results[Failed]; len(failed) > 0 {
				t.Error(show(failed...))
			}
			if skipped := results[Skipped]; runner.Kind == hostabi.KindAPI && len(skipped) > 0 {
				t.Error(show(skipped...))
			}
		})
	}
}

// flaws has the rule that each runner of testdata/flawed breaks, and words of the failure.
var flaws = map[string][2]string{
	"nameless_program":      {"manifest", "a program has no name"},
	"no_start":              {"open", "it fails when it is opened: it did not work"},
	"undelivered":           {"turn", "never reported as delivered"},
	"panics_on_prompt":      {"turn", "it trapped: panic: a prompt"},
	"remembers":             {"reopen", "it repeats text from the first"},
	"undeclared_program":    {"grants", `does not ask for the program "sh"`},
	"undeclared_variable":   {"grants", `does not ask to set the variable "ACME_LOUD"`},
	"option_widens":         {"grants", `"options":{"loud":true}`},
	"keyless_secret":        {"grants", `the secret "api_key" has no value`},
	"path_outside":          {"grants", "within the private folder"},
	"foreign_origin":        {"grants", "https://elsewhere.invalid:443 is neither"},
	"panics_on_refusal":     {"refusal", "main.handle("},
	"everything_fatal":      {"failure_class", `must fail the session as "unreachable", and not as "fatal"`},
	"loses_steer":           {"steer", "neither delivered nor dropped"},
	"ignores_interrupt":     {"interrupt", "goes on after an interrupt"},
	"respawns_after_close":  {"close", "new work after close: spawn"},
	"trusts_json":           {"malformed_input", "panic: broken JSON"},
	"fails_unknown_event":   {"unknown_events", "fail:class=fatal"},
	"strict_fields":         {"unknown_fields", "panic: an unknown field"},
	"greps_header":          {"unknown_fields", "it acts on what it read in an unknown field"},
	"forgets_between_steps": {"split_input", "it answers [turn_ended], and otherwise [text turn_ended]"},
	"small_buffer":          {"oversized_input", "the buffer is too small"},
	"ready_twice":           {"order", "ready twice"},
	"same_id":               {"ids", "the process id 1"},
	"calls_unasked":         {"calls", "names no granted call"},
	"forgets_usage":         {"calls", "without the usage of a call"},
	"drops_late_grant":      {"calls", "granted and did not make"},
	"stays_silent":          {"no_silent_wait", "it owes turn_ended"},
	"deaf_to_refusal":       {"no_silent_wait", `"type":"refused"`},
	"retries":               {"no_silent_wait", "only the host retries"},
}

// slowRules are tried only on the sound runners and on those that break them.
var slowRules = []string{"unknown_events", "unknown_fields", "split_input", "oversized_input"}

func TestEachFlawBreaksItsRuleAndNoOther(t *testing.T) {
	module, runners := load(t, wasmtest.Build(t, "testdata/flawed"))
	broken := map[string]bool{}
	for _, runner := range runners {
		t.Run(runner.Name, func(t *testing.T) {
			flaw, flawed := flaws[runner.Name]
			results := check(t, slices.DeleteFunc(slices.Clone(rules), func(r rule) bool {
				return flawed && r.name != flaw[0] && slices.Contains(slowRules, r.name)
			}), module, runner)
			switch failed := results[Failed]; {
			case !flawed && len(failed) > 0:
				t.Errorf("a sound runner fails:\n%s", show(failed...))
			case runner.Name == "later_action" && !strings.Contains(show(results[Passed]...), `refuses the action "teleport"`):
				t.Errorf("nothing tells of the unknown action:\n%s", show(results[Passed]...))
			case flawed && (len(failed) != 1 || failed[0].Rule != flaw[0] || !strings.Contains(show(failed...), flaw[1])):
				t.Errorf("want only %q, got:\n%s", flaw, show(failed...))
			}
		})
		broken[flaws[runner.Name][0]] = true
	}
	for _, r := range rules {
		if !broken[r.name] {
			t.Errorf("no runner breaks the rule %s", r.name)
		}
	}
}

func TestWhatIsNoPluginBreaksTheRuleOfExports(t *testing.T) {
	for binary, want := range map[string]string{
		"#!/bin/sh":               "is not a usable WebAssembly module",
		"\x00asm\x01\x00\x00\x00": "lacks an export: the function agentrt_abi_v1",
	} {
		source := wasm.Source{Name: "acme", Digest: wasm.Digest([]byte(binary)), Bytes: func() ([]byte, error) { return []byte(binary), nil }}
		runners, result, err := Load(t.Context(), wasmtest.NewHost(t).Module(source))
		if runners != nil || err != nil || !strings.HasPrefix(show(result), "failed exports: it "+want) {
			t.Errorf("%q: %v\n%s", binary, err, show(result))
		}
	}
}

func TestRecordingsAreHeldToTheRules(t *testing.T) {
	module, runners := load(t, wasmtest.Build(t, "testdata/flawed"))
	// record has a runner take a turn, and then calls it another's.
	record := func(runner, as string) recording.Recording {
		r, _ := recording.Recording{
			{Events: []hostabi.Event{hostabi.Open{Runner: runner}}},
			{Events: []hostabi.Event{hostabi.Timer{ID: 1}}},
			{Events: []hostabi.Event{hostabi.Prompt{ID: 1, Body: []byte(question)}}},
			{Events: []hostabi.Event{hostabi.Line{Process: 2}, hostabi.Exit{Process: 2}}},
		}.Rerun(t.Context(), module)
		r[0].Events[0] = hostabi.Open{Runner: as}
		r, err := recording.Decode(r.Encode())
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	for _, c := range []struct{ runner, as, want string }{
		{"cli", "cli", "passed replay: \n"},
		{"cli", "stays_silent", "failed replay: it answers differently at line 14\nrecorded: {\"out\":{\"type\":\"turn_ended\"}}\nreplayed: no further action"},
		{"panics_on_prompt", "panics_on_prompt", "failed replay: it trapped: panic: a prompt"},
		{"panics_on_prompt", "cli", "passed replay: the recorded fault is gone"},
		{"undeclared_program", "undeclared_program", "failed grants: "},
		{"forgets_between_steps", "forgets_between_steps", "failed split_input: "},
	} {
		result, err := Replay(t.Context(), module, runners, record(c.runner, c.as))
		if err != nil || !strings.HasPrefix(show(result), c.want) {
			t.Errorf("%s as %s: want %q, got %v\n%s", c.runner, c.as, c.want, err, show(result))
		}
	}
}

func TestTheManualListsEveryRule(t *testing.T) {
	page, err := os.ReadFile("../../../docs/plugins.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range slices.Concat(rules, []rule{{name: ruleExports}, {name: ruleReplay}}) {
		if !strings.Contains(string(page), "| `"+r.name+"` |") {
			t.Errorf("it has no row for %s", r.name)
		}
	}
}
