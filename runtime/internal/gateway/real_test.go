//go:build real && unix

package gateway_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
	"github.com/agentrt/agentrt/runtime/internal/realcli"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/sdk/wire"
)

func TestMain(m *testing.M) { os.Exit(realcli.Isolate(m)) }

func TestRealProgramsAreMeteredAndCapped(t *testing.T) {
	for _, p := range []struct {
		name string
		wire hostabi.Wire
		// call is a harmless use of a tool, which makes the turn two model calls.
		call, command string
	}{
		{"claude", wire.Messages, `tool = "Bash", command = "echo hi"`,
			`ANTHROPIC_BASE_URL=$URL ANTHROPIC_API_KEY=$TOKEN claude -p ping --allowedTools Bash`},
		{"codex", wire.Responses, `tool = "exec_command", cmd = "echo hi"`,
			`codex exec --skip-git-repo-check -m some-model -c model_provider=g ` +
				`-c "model_providers.g={name='g',base_url='$URL',env_key='TOKEN',wire_api='responses'}" ping`},
		{"gemini", wire.Gemini, `tool = "list_directory", dir_path = "."`,
			`mkdir .gemini && echo '{"security":{"auth":{"selectedType":"gemini-api-key"}}}' >.gemini/settings.json && ` +
				`GOOGLE_GEMINI_BASE_URL=$URL GEMINI_API_KEY=$TOKEN gemini --skip-trust -m gemini-2.5-flash -p ping`},
	} {
		if !realcli.Selected(p.name) {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			const grant = 3000
			script := "[[reply]]\nheard = \"ping\"\ntimes = 1\ncall = [{ " + p.call + " }]\n[[reply]]\nsay = \"all done\""
			model := scripted(t, script, rehearsal.ObserveStart(func(c rehearsal.Call) {
				key, limit := c.Header.Get(p.wire.Keys[0].Header), gjson.GetBytes(c.Body, p.wire.Cap.Fields[0]).Int()
				if key != p.wire.Keys[0].Prefix+realKey || limit != grant {
					t.Errorf("the server got the key %q and the cap %d", key, limit)
				}
			}))
			meter := &ledger{grant: grant}
			c := connectTo(t, gateway.Upstream{BaseURL: model.BaseURL("dev"), Key: realKey, Wires: []hostabi.Wire{p.wire}}, meter)

			cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", p.command)
			cmd.Dir, _ = filepath.EvalSymlinks(t.TempDir())
			cmd.Env = []string{"PATH=" + realcli.Path(t, p.name), "HOME=" + cmd.Dir, "URL=" + c.url, "TOKEN=" + c.token}
			if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "all done") {
				t.Fatalf("%v\n%s", err, out)
			}
			c.stop()
			calls, settled := meter.seen()
			if len(calls) < 2 || len(settled) != len(calls) || total(settled) != model.Usage() {
				t.Errorf("settled %+v, and the server counted %+v", settled, model.Usage())
			}
			for _, s := range settled {
				call := calls[s.Call-1]
				t.Logf("reserved %+v, settled %+v", call, s.Usage)
				if s.Unknown || s.Estimated || s.Input > call.Input || call.Model == "" {
					t.Error("that is not exact, or not within its reservation")
				}
			}
		})
	}
}
