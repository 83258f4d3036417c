package org

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/fence"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

var update = flag.Bool("update", false, "write what happens into the transcripts")

// TestTranscripts plays the stories in testdata. Each step is a command, a line of
// dashes, and what followed; blank lines and comments lie between steps.
// testdata/README.md lists the commands.
func TestTranscripts(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.txt")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			story := &story{world: newWorld(), manual: map[string]bool{}}
			steps := strings.Split(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n\n")
			for i, step := range steps {
				commands, want, _ := strings.Cut(step, "\n----")
				got := story.play(commands)
				if steps[i] = commands + "\n----" + got; strings.HasPrefix(commands, "#") && !strings.Contains(step, "\n----") && got == "" {
					steps[i] = commands
				}
				if got != want && !*update {
					t.Fatalf("%s\n---- got:%s\n---- want:%s", commands, got, want)
				}
			}
			story.checkFullReplay()
			if *update {
				ensure(os.WriteFile(file, []byte(strings.Join(steps, "\n\n")+"\n"), 0o644) == nil, "cannot write %s", file)
			}
		})
	}
}

// A story's sessions become ready, take their prompts and close at once, unless
// it has put their role on manual.
type story struct {
	*world
	spec    Spec
	manual  map[string]bool
	lastAsk int
	// billed is what the server says that each call costs.
	billed int64
	// check is the one that is under way.
	check Check
	// flags are those of the next start or resume.
	flags string
	out   strings.Builder
}

// routine events are left out of transcripts, since what they lead to is shown.
var routine = []string{"agent.ready", "agent.closing", "agent.parked", "prompt.sent", "prompt.delivered", "conversation.marked",
	"wait.answered", "wait.told", "wait.ended", "child.started", "child.ending", "batch.opened"}

func (s *story) say(format string, args ...any) {
	s.out.WriteString(strings.TrimRight(fmt.Sprintf("\n"+format, args...), " "))
}

func (s *story) quote(label string, text []byte) {
	s.say("%s", label)
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(line, "\n")
		if len(line) > 400 {
			line = fmt.Appendf(nil, "%s… (%d bytes)", line[:20], len(line))
		}
		s.say("  | %s", line)
	}
}

func (s *story) input(in Input) {
	records, effects, err := s.decide(in)
	if err != nil {
		s.quote("refused:", []byte(err.Error()))
	}
	for _, record := range records {
		if !slices.Contains(routine, record.Type) || s.manual[record.Role] {
			s.say("%s", describeEvent(must(record.Encode())))
		}
	}
	var answers []func()
	answer := func(role string, in func(Origin) Input) {
		if from := s.origin(role); !s.manual[role] {
			answers = append(answers, func() { s.input(in(from)) })
		}
	}
	report := func(role string, a hostabi.Action) { answer(role, func(o Origin) Input { return Report{o, a} }) }
	for _, effect := range effects {
		switch e := effect.(type) {
		case OpenSession:
			if report(e.Role, hostabi.Ready{}); e.Seat.Memory == MemoryProvider {
				report(e.Role, hostabi.ResumeToken{Token: "token"})
			}
		case CloseSession:
			answer(e.Role, func(o Origin) Input { return Ended{Origin: o} })
		case Reconfigure:
			s.say("%s gets the new policy", e.Role)
		case Vet:
			answers = append(answers, func() { s.input(vet(e)) })
		case Spawn:
			for i, errand := range e.Errands {
				e.Errands[i].Seat = new(e.Parent)
				e.Errands[i].Seat.Model = errand.Model
			}
			answers = append(answers, func() { s.input(e) })
		case Save:
			answers = append(answers, func() { s.input(Saved{Role: e.Role, Round: e.Round, Path: "/handouts/" + e.Role}) })
		case Check:
			s.check = e
		case Refresh:
			s.say("%s has its tree refreshed for %s", e.Role, cmp.Or(e.Task, "no task"))
		case WrapUp:
			s.say("the trees are being put away")
		case Dispatch:
			s.say("the post has %s", e.Key)
		case Tell:
			if result, is := e.Event.(hostabi.ToolResult); is {
				answer(e.Role, func(o Origin) Input { return Answered{o, result.Ask} })
			}
			if id := s.show(e); id != 0 {
				report(e.Role, hostabi.Delivered{Prompt: id})
			}
		}
	}
	for _, answer := range answers {
		answer()
	}
}

// show returns the id of a prompt or steer.
func (s *story) show(tell Tell) int {
	switch e := tell.Event.(type) {
	case hostabi.Prompt:
		s.quote(tell.Role+" is prompted:", e.Body)
		return e.ID
	case hostabi.Steer:
		s.quote(tell.Role+" is steered:", e.Body)
		return e.ID
	case hostabi.ToolResult:
		s.quote(tell.Role+map[bool]string{false: " gets:", true: " gets an error:"}[e.IsError], e.Body)
	case hostabi.Verdict:
		s.quote(tell.Role+map[bool]string{false: " may not:", true: " may"}[e.Allow], []byte(e.Reason))
	case hostabi.Interrupt:
		s.say("%s is interrupted", tell.Role)
	}
	return 0
}

// describeEvent gives a journal line in brief. Texts are shown where they are heard.
func describeEvent(line []byte) string {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	ensure(decoder.Decode(&fields) == nil, "bad event %s", line)
	words := []string{fields["type"].(string)}
	for _, key := range []string{"role", "id", "task"} {
		if word, ok := fields[key].(string); ok && word[0] != 'n' {
			words = append(words, word)
		}
	}
	hidden := strings.Fields("seq time run type role id task with org text brief subject digest number ask seat session " +
		"books day key price workspace goal hint deadline cut_at receipt_by briefing tool kind provider wait message keep author earlier")
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if text, ok := fields[key].(string); !slices.Contains(hidden, key) && (fields["type"] != "tool.refused" || !ok) {
			if at, err := time.Parse(time.RFC3339, text); err == nil {
				fields[key] = at.Format(time.TimeOnly)
			}
			value := string(must(json.Marshal(fields[key])))
			if !strings.Contains(value, " ") {
				value = strings.ReplaceAll(value, `"`, "")
			}
			words = append(words, key+"="+value)
		}
	}
	return strings.Join(words, " ")
}

// shift uses the flags up.
func (s *story) shift() Shift {
	flags := flag.NewFlagSet("run", flag.PanicOnError)
	unattended, limit := flags.Bool("unattended", false, ""), flags.Duration("for", 0, "")
	_ = flags.Parse(strings.Fields(s.flags))
	s.flags = ""
	return NewShift(s.now, *limit, *unattended)
}

func (s *story) origin(role string) Origin { return Origin{role, s.state.Role(role).Session} }

func (s *story) play(commands string) string {
	s.out.Reset()
	for line := range strings.Lines(commands) {
		switch line = strings.TrimSpace(line); {
		case line == "", line[0] == '#':
		case strings.HasPrefix(line, "quietly "):
			before := s.out.String()
			s.command(strings.TrimPrefix(line, "quietly "))
			s.out.Reset()
			s.out.WriteString(before)
		default:
			s.command(line)
		}
	}
	return s.out.String()
}

func (s *story) command(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	first, more, _ := strings.Cut(rest, " ")
	switch verb {
	case "org":
		s.spec = parseOrg(rest)
	case "flags":
		s.flags = rest
	case "start", "follow-up":
		start := Start{Run: "r1", Goal: rest, Workspace: "/work", Spec: s.spec, Books: s.state.Bequest()}
		if verb == "follow-up" {
			start.Earlier = s.state.AsEarlier(s.spec.Roles[0], start.Workspace)
			for _, kept := range s.state.Result.Kept {
				start.Earlier.Patches = append(start.Earlier.Patches, Patch{Role: kept.Role, Task: kept.Task, Path: "/handouts/" + kept.Branch})
			}
		}
		if s.spec.Written["limits.worktrees"] != "" {
			start.Checkout = Checkout{Branch: "agentrt/r1", Base: "base", Head: "base"}
		}
		s.world = newWorld()
		start.Shift = s.shift()
		s.input(start)
	case "check":
		s.input(map[string]Checked{
			"passes":    {Number: s.check.Number, Outcome: Passed, Outputs: strings.Fields(more)},
			"misses":    {Number: s.check.Number, Outcome: CheckFailed, Missing: strings.Fields(more)},
			"fails":     {Number: s.check.Number, Outcome: CheckFailed, Command: "make test", Output: more},
			"conflicts": {Number: s.check.Number, Outcome: Conflicted, Paths: strings.Fields(more)},
			"breaks":    {Number: s.check.Number, Outcome: Broken, Output: more},
		}[first])
	case "wrapped-up":
		left := WrappedUp{Files: []string{"a.go"}, Stat: "1 file changed"}
		if first != "" {
			left.Kept = []Kept{{Role: first, Task: more, Branch: "kept"}}
		}
		s.input(left)
	case "posted":
		s.input(Dispatched{Key: s.state.Outbox[0].Key, Refusal: rest, Answerable: true})
	case "parcel":
		var p Parcel
		ensure(json.Unmarshal([]byte(rest), &p) == nil, "bad parcel")
		s.input(Receive{p})
	case "always":
		s.input(Rule{Request: first, Approve: true, Always: true})
	case "answer":
		s.input(Rule{Request: first, Answer: more})
	case "repeat":
		for range must(strconv.Atoi(first)) {
			s.command(more)
		}
	case "manual", "auto":
		s.manual[rest] = verb == "manual"
	case "wait":
		s.now = s.now.Add(must(time.ParseDuration(rest)))
		s.input(Tick{})
	case "stop", "kill":
		s.input(Pause{Reason: "the operator stopped it", Now: verb == "kill"})
	case "hold", "release":
		s.input(Hold{On: verb == "hold"})
	case "pressure":
		s.input(Pressure{On: rest == "on"})
	case "bill":
		s.billed = int64(must(strconv.Atoi(rest))) * 1e7
	case "crash":
		s.crash()
		s.input(Recover{})
	case "resume":
		s.input(Resume{Spec: s.spec, Shift: s.shift()})
	case "reload":
		s.spec.Choices = s.state.Choices()
		s.input(Reload{Spec: s.spec})
	case "fork":
		s.crash()
		s.input(Fork{Run: "r2", Workspace: "/work"})
	case "approve", "deny":
		s.input(Rule{Request: first, Approve: verb == "approve", Reason: more})
	case "tell":
		s.input(Send{To: first, Text: more})
	case "respawn":
		s.input(vet(must(s.state.Vetting(Respawn{Role: first}, more, ""))))
	case "status":
		for _, r := range s.state.Roles {
			s.say("%s: %s, waiting for %s, %d queued, %d tokens", r.ID, r.Phase, cmp.Or(s.state.WaitingFor(r), "nothing"), len(r.Mail.Waiting)+len(r.Mail.Sent), r.Spend.Tokens())
		}
		if deadline := s.state.Deadline(); !deadline.IsZero() {
			s.say("the next tick is at %s", deadline.Format(time.TimeOnly))
		}
	case "may-sleep":
		s.say("%t", s.state.Dormant())
	default:
		from := s.origin(strings.TrimSuffix(verb, "(old)"))
		if strings.HasSuffix(verb, "(old)") {
			from.Session--
		}
		s.input(s.agentInput(from, first, more))
	}
}

func (s *story) agentInput(from Origin, verb, rest string) Input {
	s.lastAsk++
	first, more, _ := strings.Cut(rest, " ")
	r := s.state.Role(from.Role)
	switch verb {
	case "ready":
		return Report{from, hostabi.Ready{}}
	case "takes":
		return Report{from, hostabi.Delivered{Prompt: r.Mail.Prompt}}
	case "takes-prompt":
		return Report{from, hostabi.Delivered{Prompt: must(strconv.Atoi(rest))}}
	case "drops-prompt":
		return Report{from, hostabi.Dropped{Prompt: must(strconv.Atoi(rest))}}
	case "drops":
		return Report{from, hostabi.Dropped{Prompt: r.Mail.Prompt}}
	case "says":
		return Report{from, hostabi.Text{Body: []byte(strings.ReplaceAll(rest, "$MEGABYTE", strings.Repeat("x", 1<<20)))}}
	case "ends":
		return Report{from, hostabi.TurnEnded{Body: []byte(rest)}}
	case "breaks-off":
		return Report{from, hostabi.TurnEnded{Reason: hostabi.TurnEnd(first), Body: []byte(more)}}
	case "asks-call":
		return Report{from, hostabi.AskCall{ID: s.lastAsk, Bytes: 3000}}
	case "calls":
		return Report{from, hostabi.Called{}}
	case "uses":
		usage := hostabi.Usage{Input: int64(must(strconv.Atoi(first))), Output: int64(must(strconv.Atoi(more)))}
		if usage.NanoUSD, usage.Priced = s.billed, s.billed > 0; len(r.OpenCalls) > 0 {
			usage.Call = r.OpenCalls[0].ID
		}
		return Report{from, usage}
	case "fills":
		return Report{from, hostabi.ContextFill{Used: int64(must(strconv.Atoi(rest)))}}
	case "is-crowded":
		return Crowded{from}
	case "is-stuck":
		return Stuck{Origin: from, Tool: first, Error: more, Times: 5}
	case "is-hungry":
		return Hungry{from, rest}
	case "is-unplaced":
		return Unplaced{from, rest}
	case "marks":
		return Report{from, hostabi.ResumeToken{Token: rest}}
	case "lands-on":
		return Placed{from, rest}
	case "is-evicted":
		return Evict{from}
	case "took":
		bytes, growing := strings.CutSuffix(rest, " so far")
		return Sized{from, r.Provider, int64(must(strconv.Atoi(bytes))), growing}
	case "holds":
		return Report{from, hostabi.ContextFill{Used: int64(must(strconv.Atoi(rest)))}}
	case "exits":
		return Ended{Origin: from}
	case "fails":
		wait, _ := time.ParseDuration(more)
		return Ended{Origin: from, Fail: &hostabi.Fail{Class: hostabi.FailureClass(first), Message: "it broke", RetryAfterMS: wait.Milliseconds()}}
	case "overgrows":
		return Ended{Origin: from, Fail: &hostabi.Fail{Class: hostabi.FailCrash, Message: "it took too much"}, Overgrown: true}
	case "allow", "ask", "deny":
		program, _, _ := strings.Cut(more, " ")
		return Judged{
			Writes: map[string][]string{"write": {more}}[first], Kinds: map[string][]string{"make": {"shell: make"}}[program],
			Origin: from, Ask: s.lastAsk, Tool: first, Digest: rest, Ruling: Ruling(verb), Rule: "policy", Reason: "The policy says no.",
			Operations: []hostabi.Operation{{Kind: hostabi.OperationKind(first), Target: more}},
		}
	}
	ensure(tools[verb] != nil || strings.HasPrefix(verb, "org_"), "unknown command %q", verb)
	args := strings.ReplaceAll(rest, "$MEGABYTE", strings.Repeat("x", 1<<20))
	return Report{from, hostabi.AskTool{ID: s.lastAsk, Name: verb, Body: []byte(args)}}
}

var seats = map[string]Seat{
	"api":       {Memory: MemoryHost, Metering: Reserved, Steers: true},
	"priced":    {Memory: MemoryHost, Metering: Reserved, Steers: true, Price: &spend.Price{Input: 3e9, Output: 15e9}},
	"local":     {Memory: MemoryHost, Metering: Reserved, Steers: true, MaxConcurrent: 1},
	"tuned":     {Memory: MemoryHost, Metering: Reserved, Steers: true, Runner: "api", Model: "tuned"},
	"cli":       {Memory: MemoryProvider, Metering: Reported, Steers: true, Moves: true},
	"deaf":      {Memory: MemoryProvider, Metering: Reported},
	"forgetful": {Memory: MemoryNone, Metering: Reported},
	"toolless":  {Memory: MemoryNone, Metering: Unmetered, Toolless: true},
}

func seatOf(name string) Seat {
	seat := seats[name]
	seat.Provider, seat.Runner = name, cmp.Or(seat.Runner, name)
	return seat
}

func vet(v Vet) Respawn {
	if v.Order.Seat = seatOf(v.Provider); v.Order.Seat.Memory == "" {
		v.Order.Unfit = errors.New("there is no such provider")
	}
	return v.Order
}

// parseOrg reads words such as lead, dev:cli, qa<dev, max_hops=3 and own_tokens=500,
// which is for the role before it.
func parseOrg(text string) Spec {
	spec := Spec{Name: "test", Revision: text, Written: map[string]string{}, Limits: Limits{
		MaxConcurrent: 4, MaxCalls: 200, MaxHops: 50, Drain: 2 * time.Minute,
	}}
	for word := range strings.FieldsSeq(text) {
		if key, value, ok := strings.Cut(word, "="); ok {
			spec.Written["limits."+key] = value
			spec.set(key, value)
			continue
		}
		word, kind, _ := strings.Cut(word, ":")
		id, manager, _ := strings.Cut(word, "<")
		if len(spec.Roles) > 0 {
			manager = cmp.Or(manager, spec.Roles[0].ID)
		}
		spec.Roles = append(spec.Roles, RoleSpec{ID: id, Manager: manager, Seat: seatOf(cmp.Or(kind, "api"))})
	}
	return spec
}

func (spec *Spec) set(key, value string) {
	n, _ := strconv.Atoi(value)
	limits, role := &spec.Limits, &spec.Roles[len(spec.Roles)-1]
	map[string]func(){
		"max_concurrent": func() { limits.MaxConcurrent = n },
		"max_calls":      func() { limits.MaxCalls = n },
		"max_hops":       func() { limits.MaxHops = n },
		"max_respawns":   func() { limits.MaxRespawns = n },
		"park_after":     func() { limits.ParkAfter = must(time.ParseDuration(value)) },
		"tokens":         func() { limits.Budget.Tokens = int64(n) },
		"cents":          func() { limits.Budget.NanoUSD = int64(n) * 1e7 },
		"daily_tokens":   func() { limits.Daily.Tokens = int64(n) },
		"own_tokens":     func() { role.Budget.Tokens = int64(n) },
		"check":          func() { limits.Checked = true },
		"worktrees":      func() { limits.Checked = true },
		"outputs":        func() { limits.Outputs = true },
		"unattended":     func() { limits.Unattended = true },
		"goal_check":     func() { limits.GoalCheck = value },
		"tools":          func() { role.Sets = strings.Split(value, ",") },
		"fence":          func() { role.Fence = &fence.Fence{Builtin: true, Hold: value == "hold"} },
		"fallback":       func() { role.Fallback = new(seatOf(value)) },
	}[key]()
}
