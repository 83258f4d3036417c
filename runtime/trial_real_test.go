//go:build real

package runtime_test

import (
	"testing"

	"github.com/agentrt/agentrt/runtime"
)

func TestRealClaudeCodeMakesTheTrialCall(t *testing.T) {
	needs(t, "claude")
	r := newRig(t, "", `
[[reply]]
heard = "Call the tool ping"
call = [{ tool = "ping" }]
`)
	r.write(r.cli("lead", "claude", "claude-sonnet-5-5", ""))
	org := must(r.Load(t.Context(), r.file))(t)
	check := must(org.Checkup(t.Context(), runtime.CheckupOptions{Call: true}))(t).Providers[0]
	if used := r.model.Usage(); check.Call == nil || !check.Call.OK || check.Call.Spend.Tokens != used.Input+used.Output {
		t.Errorf("the call is %+v, with the problems %v, and the server counted %+v", check.Call, check.Problems, used)
	}
}
