//go:build linux

package crashtest

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestABudgetHoldsAcrossKills(t *testing.T) {
	const outputCap, inputPrice, outputPrice, kills, callsPerLife = 400, 3, 15, 3, 10
	for _, c := range []struct {
		key string
		// These are in tokens, or in millionths of a dollar.
		budget, input, output int64
		scale                 float64
	}{{"tokens", 400_000, 1, 1, 1}, {"usd", 1.5e6, inputPrice, outputPrice, 1e6}} {
		t.Run(c.key, func(t *testing.T) {
			t.Parallel()
			org := fmt.Sprintf("goal = \"Never stop.\"\nprovider = \"model\"\nworkspace.path = \"workspace\"\n"+
				"limits = { max_concurrent = 8, max_calls = 10_000 }\nroles.lead.model = \"slow\"\nbudget.%s = %v\n", c.key, float64(c.budget)/c.scale)
			replies := "[[reply]]\nheard = \"[agentrt goal]\"\ncall = [\n"
			for n := range 7 {
				org += fmt.Sprintf("roles.w%d = {}\n", n)
				replies += fmt.Sprintf("{ tool = \"org_task\", title = \"Work\", assignee = \"w%d\" },\n", n)
			}
			// Whatever else a kill hits, it finds the lead in a call.
			replies += fmt.Sprintf("]\n[[reply]]\nmodel = \"slow\"\ntimes = %d\ndelay = \"1h\"\n", kills)
			replies += fmt.Sprintf("[[reply]]\nsay = %q\ncall = [{ tool = \"org_tasks\" }]\n", strings.Repeat("more ", outputCap))
			script, err := rehearsal.Parse("script.toml", []byte(replies))
			must(t, err)

			// Like a vendor, the server bills in full for a call whose client has gone.
			var begun, hung, billed, cut atomic.Int64
			server, err := rehearsal.Start(script,
				rehearsal.ObserveStart(func(call rehearsal.Call) {
					if begun.Add(1); call.Rule == 2 {
						hung.Add(1)
					}
				}),
				rehearsal.Observe(func(call rehearsal.Call) {
					if !call.Whole {
						call.Usage = rehearsal.Usage{Input: int64(len(call.Body)+3) / 4, Output: outputCap}
						cut.Add(1)
					}
					billed.Add(call.Usage.Input*c.input + call.Usage.Output*c.output)
				}))
			must(t, err)
			t.Cleanup(func() { must(t, server.Close()) })
			s := newSite(t, org+fmt.Sprintf(`providers.model = { runner = "openai", model = "test", base_url = %q, max_output = %d, price = { input = %d, output = %d } }`,
				server.BaseURL("all"), outputCap, inputPrice, outputPrice))

			for life := range int64(kills) {
				h, enough := s.start("run"), begun.Load()+callsPerLife
				if h.until("model calls", func() bool { return begun.Load() >= enough && hung.Load() > life }); h.gone() {
					t.Fatalf("the run ended before its kill:\n%s", s.read(h.output))
				}
				h.kill()
			}
			s.start("run").expect(3, "the run's budget")
			must(t, server.Close())

			spend := s.status().Spend
			charged := spend.Input*c.input + spend.Output*c.output
			percent := func(n int64) float64 { return 100 * float64(n) / float64(c.budget) }
			t.Logf("the server billed %.1f%% and the host charged %.1f%%, with %d calls cut off", percent(billed.Load()), percent(charged), cut.Load())
			if cut.Load() < kills || billed.Load() > charged || charged > c.budget || percent(charged) < 80 {
				t.Error("want a call cut off by each kill, billed <= charged, and that from 80% to 100%")
			}
		})
	}
}
