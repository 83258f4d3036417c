package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/api"
)

// sibling writes an org file beside the rig's own.
func (r *rig) sibling(name, org string) string {
	own := r.file
	defer func() { r.file = own }()
	r.file = filepath.Join(r.dir, name+".toml")
	r.write(org)
	return r.file
}

const achieves = `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`

func TestARateLimitInOneOrgPausesThatServerInTheOthers(t *testing.T) {
	r := newRig(t, "", `
[[reply]]
role = "shared"
heard = "Meet it."
error = { kind = "rate_limit", retry_after = "1h" }
[[reply]]
role = "shared"
call = [{ tool = "ask_human", question = "Shall I?" }]
times = 1
[[reply]]
role = "shared"
say = "I wait."
`+achieves)
	const shared = "provider = \"shared\"\nserve shared openai\n[roles.lead]\n"
	spared := fmt.Sprintf("provider = \"shared\"\nserve shared openai, fallback = \"small\"\n"+
		"providers.small = { runner = \"openai\", base_url = %q, model = \"small\" }\n[roles.lead]\n", r.model.BaseURL("shared"))
	service, notices := r.serve(r.sibling("early", shared), r.sibling("first", shared), r.sibling("late", shared), r.sibling("spared", spared),
		r.sibling("apart", strings.ReplaceAll(shared, "shared", "other")))
	start := func(org, task string) api.Client {
		client := api.Client{URL: service.URL, Org: org, Token: string(must(os.ReadFile(service.TokenFile))(t))}
		must(client.Start(t.Context(), api.Start{Task: task}))(t)
		return client
	}
	early := start("early", "")
	awaitEvent(t, early, "turn.ended")
	awaitEvent(t, start("first", "Meet it."), "provider.paused")
	awaitEvent(t, early, "provider.paused")
	calls := len(r.callsOf("shared"))

	late := start("late", "")
	start("apart", "")
	awaitNotice(t, notices, "apart", "ended")
	if status := must(late.Status(t.Context()))(t); len(status.Pauses) != 1 || len(r.callsOf("shared")) != calls {
		t.Errorf("an org that began during the pause made %d calls, and has %+v", len(r.callsOf("shared"))-calls, status.Pauses)
	}
	if pauses := must(start("spared", "").Status(t.Context()))(t).Pauses; len(pauses) != 1 || pauses[0].Provider != "shared" {
		t.Errorf("an org with a fallback on the same server has %+v", pauses)
	}
}

func TestMailWakesAnOrgAsItWasAccepted(t *testing.T) {
	r := newRig(t, "", `
[[reply]]
role = "sender"
heard = "[agentrt goal]"
call = [{ tool = "org_send", to = "desk:lead", message = "Wake up." }, { tool = "org_complete", outcome = "achieved", summary = "Sent." }]
`+achieves)
	instructions := filepath.Join(r.dir, "lead.md")
	ok(t, os.WriteFile(instructions, []byte("Be careful."), 0o600))
	desk := r.sibling("desk", "provider = \"desk\"\nserve desk openai\n[roles.lead]\naccept_from = [\"shop\"]\ninstructions_file = \"lead.md\"\n")
	shop := r.sibling("shop", "provider = \"sender\"\nserve sender openai\n[roles.lead]\n")
	_, notices := r.serve(desk, shop)
	ok(t, os.Remove(instructions))
	r.sibling("desk", "what an agent wrote")

	must(r.Console(shop).Start(t.Context(), api.Start{}))(t)
	contains(t, awaitNotice(t, notices, "desk", "started").Text, "for mail")
	awaitNotice(t, notices, "desk", "ended")
	contains(t, r.callsOf("desk")[0].System, "Be careful.")
}

func TestAnAcceptedFileThatNowLeadsElsewhereIsNotRun(t *testing.T) {
	r := newRig(t, "schedule = \"every 1s\"\n"+alone, achieves)
	elsewhere := filepath.Join(r.dir, "elsewhere.toml")
	_, notices := r.serve(r.file)
	ok(t, os.WriteFile(elsewhere, nil, 0o600))
	if err := os.Symlink(elsewhere, r.file+".new"); err != nil {
		t.Skip(err)
	}
	ok(t, os.Rename(r.file+".new", r.file))
	for ran := 0; ran < 3; {
		if n := <-notices; strings.Contains(n.Text, "now leads to another file") {
			return
		} else if n.Type == "started" {
			ran++
		}
	}
	t.Error("it is run with the books of another file")
}
