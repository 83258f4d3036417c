package wasm_test

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/builtin"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

func runnerWith(fields string) string {
	return `{"runners":[{"name":"a","kind":"api",` + fields + `}]}`
}

func TestAManifestMustMakeSense(t *testing.T) {
	for _, c := range []struct{ manifest, detail string }{
		{``, "it is not JSON"},
		{`[]`, "it is not a JSON object"},
		{`{}`, "it has no runners"},
		{`{"runners":{}}`, `"runners" has the wrong type (object, not array)`},
		{`{"runners":[{"name":"a","kind":"cli"},{"name":"a","kind":"api"}]}`, `two runners are named "a"`},
		{`{"runners":[{"name":"My Runner","kind":"cli"}]}`, `runner "My Runner": a name is`},
		{`{"runners":[{"name":"a"}]}`, `its kind is "", not "api" or "cli"`},
		{runnerWith(`"requires":["model"]`), `requires "model", which is not among its settings`},
		{runnerWith(`"base_url":"example.com/v1"`), "not an http or https URL"},
		{runnerWith(`"options":[{"type":"bool"}]`), "an option has no name"},
		{runnerWith(`"options":[{"name":"o","type":"bool"},{"name":"o","type":"bool"}]`), "two options"},
		{runnerWith(`"options":[{"name":"o","type":"date"}]`), `has the type "date"`},
		{runnerWith(`"grants":{"origins":["https://example.com/v1"]}`), "is not an origin"},
		{runnerWith(`"grants":{"env":["A=1"]}`), `"A=1" is not the name`},
		{runnerWith(`"login":{"fix":"a\norg.toml is valid"}`), "not one line of text"},
		{runnerWith(`"context_sources":[{"fix":"a\norg.toml is valid"}]`), "not one line of text"},
		{runnerWith(`"key":{"env":"MY KEY"}`), `"MY KEY" is not the name`},
	} {
		_, err := uncachedHost(t).Module(returning(c.manifest).source()).Manifest(t.Context())
		wantFault(t, err, wasm.BadManifest, c.detail)
	}
}

func TestAManifestHasALimitOfSize(t *testing.T) {
	module := returning(runnerWith(`"title":"` + strings.Repeat("a", 1<<20) + `"`))
	_, err := uncachedHost(t).Module(module.source()).Manifest(t.Context())
	wantFault(t, err, wasm.Flooded, "agentrt_describe, where the limit is 1 MiB")
}

func TestAManifestMayUseWhatALaterReleaseAdds(t *testing.T) {
	module := returning(runnerWith(`"features":["telepathy"],"settings":["mood"],"colour":"red"`))
	manifest, err := uncachedHost(t).Module(module.source()).Manifest(t.Context())
	if err != nil || !manifest.Runners[0].Has("telepathy") {
		t.Errorf("got %+v, %v", manifest, err)
	}
}

func TestAGoPluginDescribesItsRunners(t *testing.T) {
	manifest, err := unruly(t).Manifest(t.Context())
	if err != nil || manifest.Runners[0].Name != "echo" || manifest.Runners[0].Title != "Unruly echo" {
		t.Errorf("got %+v, %v", manifest, err)
	}
}

func TestTheBuiltInModulePassesTheSameChecksAsAnyOther(t *testing.T) {
	module := wasmtest.NewHost(t).Module(wasm.Source{Name: "builtin", Digest: builtin.Digest(), Bytes: builtin.Module})
	_, err := module.Manifest(t.Context())
	must(t, err)
	acquire(t, module, "")
}
