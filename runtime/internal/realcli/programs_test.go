package realcli

import "testing"

func TestSelectionMustCoverEveryRunnerNamed(t *testing.T) {
	for selection, want := range map[string]bool{"": true, "claude": false, "codex, claude": true, "pi": false} {
		t.Setenv(runnersVariable, selection)
		if got := Selected("claude", "codex"); got != want {
			t.Errorf("with %q: got %t", selection, got)
		}
	}
}
