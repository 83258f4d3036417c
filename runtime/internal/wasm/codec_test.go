package wasm_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/runtime/internal/wasm/testdata/mirror/specimen"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

func mirror(t *testing.T) *wasm.Instance {
	return acquire(t, wasmtest.NewHost(t).Module(wasmtest.Build(t, "testdata/mirror")), "")
}

func TestEveryTypeOfTheABIHasASpecimen(t *testing.T) {
	missing := map[string]bool{}
	paths, err := filepath.Glob("../../../hostabi/*.go")
	must(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		must(t, err)
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && (f.Name.Name == "EventType" || f.Name.Name == "ActionType") {
				missing[f.Recv.List[0].Type.(*ast.Ident).Name] = true
			}
		}
	}
	if !missing["Open"] {
		t.Fatal("hostabi's types were not found")
	}
	for _, event := range specimen.Events {
		delete(missing, reflect.TypeOf(event).Name())
	}
	for _, action := range specimen.Actions {
		delete(missing, reflect.TypeOf(action).Name())
	}
	for name := range missing {
		t.Errorf("add hostabi.%s to package specimen, so that both codecs are tested with it", name)
	}
}

func TestTheSDKReadsEveryEventAsTheHostWroteIt(t *testing.T) {
	instance := mirror(t)
	for _, event := range specimen.Events {
		if open, ok := event.(hostabi.Open); ok {
			open.Runner = "hear"
			event = open
		}
		actions, err := instance.Step(t.Context(), []hostabi.Event{hostabi.Open{Runner: "hear"}, event})
		must(t, err)
		if len(actions) != 2 {
			t.Errorf("the SDK does not know %T", event)
		} else if got, want := string(actions[1].(hostabi.Log).Body), specimen.Describe(event); got != want {
			t.Errorf("the SDK read\n%q, not\n%q", got, want)
		}
	}
}

func TestTheHostReadsEveryActionAsTheSDKWroteIt(t *testing.T) {
	instance := mirror(t)
	for i, action := range specimen.Actions {
		actions, err := instance.Step(t.Context(), []hostabi.Event{hostabi.Open{Runner: "act", Entries: i}})
		must(t, err)
		if got, want := specimen.Describe(actions[0]), specimen.Describe(action); got != want {
			t.Errorf("the host read\n%q, not\n%q", got, want)
		}
	}
}

func TestARecordingGivesBackWhatWasRecorded(t *testing.T) {
	roundTrip(t, specimen.Events, wasm.EncodeEvent, wasm.DecodeEvent)
	roundTrip(t, specimen.Actions, wasm.EncodeAction, wasm.DecodeAction)
}

func roundTrip[T any](t *testing.T, values []T, encode func(T) ([]byte, []byte, error), decode func(_, _ []byte) (T, error)) {
	for _, want := range values {
		header, body, err := encode(want)
		must(t, err)
		if got, err := decode(header, body); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %+v, %v", header, got, err)
		}
	}
}

type laterEvent struct {
	Mood string `json:"mood"`
}

func (laterEvent) EventType() string { return "later" }

func TestAnEventFromALaterABIIsIgnoredByPluginsAndNamedInRecordings(t *testing.T) {
	actions, err := mirror(t).Step(t.Context(), []hostabi.Event{hostabi.Open{Runner: "hear"}, laterEvent{"calm"}})
	if err != nil || len(actions) != 1 {
		t.Errorf("got %+v, %v", actions, err)
	}
	header, _, err := wasm.EncodeEvent(laterEvent{"calm"})
	if err != nil || string(header) != `{"type":"later","mood":"calm"}` {
		t.Errorf("got %s, %v", header, err)
	}
	if _, err := wasm.DecodeEvent(header, nil); err == nil || !strings.Contains(err.Error(), `"later"`) {
		t.Errorf("got %v", err)
	}
}
