package contract

import (
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/realcli"
)

func TestEveryRunnerHasAProfile(t *testing.T) {
	manifest, err := builtins(t).Manifest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	covered := map[string]bool{}
	for _, p := range profiles {
		covered[p.Runner] = true
	}
	for _, runner := range manifest.Runners {
		if !covered[runner.Name] {
			t.Errorf("runner %s has no profile; the package's comment says how to add one", runner.Name)
		}
		for _, program := range runner.Grants.Programs {
			if pinned := realcli.Version(program.Name); program.Tested != pinned {
				t.Errorf("runner %s claims to be tested with version %q, and the tests install %q", runner.Name, program.Tested, pinned)
			}
		}
	}
}
