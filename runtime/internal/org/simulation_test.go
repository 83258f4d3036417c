package org

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/fence"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

var (
	seeds     = flag.Uint64("seeds", 400, "how many runs to simulate")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first")
)

// TestSimulatedRunsKeepEveryInvariant drives the core with random agents,
// operators, crashes, clock jumps and stale inputs. Then the agents turn diligent,
// and the run must reach an outcome.
func TestSimulatedRunsKeepEveryInvariant(t *testing.T) {
	var next atomic.Uint64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := next.Add(1); n <= *seeds && !t.Failed(); n = next.Add(1) {
				simulate(t, *firstSeed+n-1)
			}
		})
	}
	workers.Wait()
}

// These seeds have found faults that the first few hundred do not.
func TestSimulatedRunsThatOnceFailed(t *testing.T) {
	for _, seed := range []uint64{520, 2960, 7800, 22360, 1017, 27683, 3259, 77440} {
		simulate(t, seed)
	}
}

type simulation struct {
	*world
	*rand.Rand
	// whims choose how the operator starts a run, apart from all else that a seed decides.
	whims  *rand.Rand
	spec   Spec
	agents []*agent
	// gone are sessions that have ended, from which stale inputs come.
	gone []Origin
	vets []Vet
	// jobs are the other effects that have yet to be answered.
	jobs []Effect
	// teamwork says that agents use the optional tools, and habit which of them most.
	teamwork bool
	habit    habit
	// diligent agents finish their work, and nothing goes wrong any more.
	diligent bool
	ledger
}

// simulate returns the journal of its last run.
func simulate(t *testing.T, seed uint64) [][]byte {
	s := &simulation{world: newWorld(), Rand: rand.New(rand.NewPCG(seed, 0)), whims: rand.New(rand.NewPCG(seed, 1)), ledger: newLedger()}
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if _, ok := cause.(violation); !ok {
			cause = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
		var tail []string
		for _, line := range s.journal[max(0, len(s.journal)-40):] {
			tail = append(tail, describeEvent(line))
		}
		t.Errorf("seed %d: %v\nafter:\n%s\nrun it alone with: -run Simulated -seeds 1 -seed %d", seed, cause, strings.Join(tail, "\n"), seed)
	}()

	s.spec = s.randomSpec()
	s.teamwork, s.habit = s.chance(60), pick(s, habits...)
	start := Start{Run: "r", Goal: "the goal", Workspace: "/w", Checkout: pick(s, Checkout{}, Checkout{Branch: "b"}), Spec: s.spec}
	steps := 20 + s.IntN(100)
	if seed%40 == 0 {
		steps = 1500
	}
	if s.run(start, steps); s.whims.IntN(8) > 0 {
		return s.journal
	}
	if s.chance(50) {
		s.spec = s.randomSpec()
	}
	start.Run, start.Spec, start.Earlier = "follow-up", s.spec, s.state.AsEarlier(s.spec.Roles[0], start.Workspace)
	*s = simulation{world: newWorld(), Rand: s.Rand, whims: s.whims, spec: s.spec, teamwork: s.teamwork, habit: s.habit, ledger: newLedger()}
	s.run(start, 20+s.IntN(100))
	return s.journal
}

// run disturbs a run for some steps, and then sees it to its end.
func (s *simulation) run(start Start, steps int) {
	start.Shift = s.randomShift()
	s.input(start)
	for ; steps > 0 && !s.state.State.Ended(); steps-- {
		s.disturb()
	}
	s.diligent = true
	for steps = 0; !s.state.State.Ended(); steps++ {
		ensure(steps < 20_000, "the run does not end")
		s.cooperate()
	}
	s.checkFullReplay()
}

func (s *simulation) chance(percent int) bool { return s.IntN(100) < percent }

func pick[T any](s *simulation, items ...T) T { return items[s.IntN(len(items))] }

func (s *simulation) randomSeat(toolless bool) Seat {
	price := &spend.Price{Input: 3e9, Output: 15e9, CacheWrite: 4e9}
	seat := pick(s,
		Seat{Provider: "api", Runner: "api", Memory: MemoryHost, Metering: Reserved, Steers: true, MaxOutput: 2000},
		Seat{Provider: "api2", Runner: "api", Memory: MemoryHost, Metering: Reserved, Steers: true, Window: 8000, MaxConcurrent: 1},
		Seat{Provider: "cli", Runner: "cli", Memory: MemoryProvider, Metering: Reserved, Steers: true},
		Seat{Provider: "deaf", Runner: "deaf", Memory: MemoryProvider, Metering: Reported},
		Seat{Provider: "once", Runner: "once", Memory: MemoryNone, Metering: Reported},
	)
	seat.Price = price
	if toolless && s.chance(15) {
		seat = Seat{Provider: "script", Runner: "script", Memory: MemoryNone, Metering: Unmetered, Toolless: true}
	}
	return seat
}

// randomBudget leaves a little more than the run has spent, or has no limit.
func (s *simulation) randomBudget() spend.Limit {
	spent := s.state.Spend
	return pick(s, spend.Limit{}, spend.Limit{}, spend.Limit{},
		spend.Limit{Tokens: spent.Tokens() + 1 + s.Int64N(12_000)}, spend.Limit{NanoUSD: spent.NanoUSD + 1 + s.Int64N(2e8)})
}

func (s *simulation) randomShift() Shift {
	switch n := s.whims.IntN(10); {
	case s.diligent:
		return Shift{Unattended: n == 0}
	case n < 2:
		return s.state.Shift // as when serve resumes it
	case n < 4:
		return NewShift(s.now, time.Duration(1+s.whims.IntN(300))*time.Second, n == 2)
	default:
		return Shift{Unattended: n == 4}
	}
}

func (s *simulation) randomSpec() Spec {
	revision := fmt.Sprint(s.Uint32())
	spec := Spec{
		Name: "sim", Revision: revision, Written: map[string]string{pick(s, "policy.shell", "limits.stall"): revision},
		Limits: Limits{MaxConcurrent: 1 + s.IntN(3), MaxCalls: 2 + s.IntN(8), MaxHops: s.IntN(5), MaxRespawns: s.IntN(3), Drain: time.Minute},
	}
	spec.Limits.Budget, spec.Limits.Daily, spec.Limits.ParkAfter = s.randomBudget(), s.randomBudget(), 5*time.Minute
	spec.Limits.Checked, spec.Limits.GoalCheck = s.chance(50), pick(s, "", "", "lead", "a", operator)
	spec.Limits.Outputs, spec.Limits.Unattended = s.whims.IntN(5) == 0, s.whims.IntN(10) == 0
	for i, id := range []string{"lead", "a", "b", "c"} {
		role := RoleSpec{ID: id, Seat: s.randomSeat(i > 1), Budget: s.randomBudget(), Sets: pick(s, nil, []string{setBoard, setPeers, setDesk})}
		if s.chance(20) {
			role.Fence = &fence.Fence{Hold: s.chance(70), Patterns: []string{"odd"}}
		}
		if s.chance(30) {
			role.Fallback = new(s.randomSeat(i > 1))
		}
		if i < len(s.spec.Roles) && s.spec.Roles[i].ID == id && s.chance(70) {
			role.Seat = s.spec.Roles[i].Seat
		}
		if i > 0 {
			role.Manager = spec.Roles[s.IntN(min(len(spec.Roles), 2))].ID
		}
		if i < 2 || s.chance(75) {
			spec.Roles = append(spec.Roles, role)
		}
	}
	if s.chance(70) {
		spec.Choices = s.state.Choices()
	}
	return spec
}

// input decides, and hands the effects to the agents.
func (s *simulation) input(in Input) (taken bool) {
	slots, calls := s.state.slots, s.state.Calls
	records, effects, err := s.decide(in)
	s.note(s.state, records)
	if s.state.Calls > calls {
		s.checkBudgets(records)
	}
	if report, _ := in.(Report); s.state.slots > slots && report.Action != (hostabi.TurnStarted{}) && s.state.Stop == nil {
		_, withdrawn := report.Action.(hostabi.Withdraw)
		ensure(withdrawn || len(s.state.hungry) > 0 || s.state.slots <= s.state.Limits.MaxConcurrent, "%d agents work at once", s.state.slots)
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case OpenSession:
			s.agents = append(s.agents, &agent{OpenSession: e, asks: map[int]Ruling{}})
		case Tell:
			a := s.agent(e.Role)
			if v, _ := e.Event.(hostabi.Verdict); v.Allow {
				s.checkWrite(e.Role)
			}
			a.inbox = append(a.inbox, e.Event)
		case CloseSession:
			s.agent(e.Role).closing = true
		case ForgetSession:
			a := s.agent(e.Role)
			s.gone, s.agents = append(s.gone, a.Origin), slices.DeleteFunc(s.agents, func(b *agent) bool { return a == b })
		case Vet:
			s.vets = append(s.vets, e)
		case Check:
			ensure(!slices.ContainsFunc(s.jobs, isCheck), "two checks run at once")
			s.jobs = append(s.jobs, e)
		case HaltCheck:
			s.jobs = slices.DeleteFunc(s.jobs, isCheck)
		case Save, Spawn, WrapUp, Dispatch:
			s.jobs = append(s.jobs, e)
		}
	}
	if s.state.State != Running {
		s.jobs = nil
	}
	s.checkAnswers()
	return err == nil
}

func isCheck(e Effect) bool { _, is := e.(Check); return is }

// checkAnswers holds that no call of an org's tool waits without an end in sight.
func (s *simulation) checkAnswers() {
	for _, a := range s.agents {
		for id, kind := range a.asks {
			if kind != orgTool || a.closing || s.state.Role(a.Role).Phase != Working {
				continue
			}
			answered := slices.ContainsFunc(a.inbox, func(e hostabi.Event) bool { r, _ := e.(hostabi.ToolResult); return r.Ask == id })
			vetted := slices.ContainsFunc(s.vets, func(v Vet) bool { return v.Order.By == a.Origin && v.Order.Ask == id })
			timed := s.state.Stop == nil && slices.ContainsFunc(s.state.Roles, func(r *Role) bool { return r.replacing() && r.Replacement.Ask == id })
			vetted = vetted || slices.ContainsFunc(s.jobs, func(e Effect) bool { j, _ := e.(Spawn); return j.By == a.Origin && j.Ask == id })
			vetted = vetted || slices.ContainsFunc(s.state.Outbox, func(o Outgoing) bool { return o.Author == a.Role && o.Ask == id })
			timed = timed || s.state.Stop == nil && slices.ContainsFunc(s.state.Role(a.Role).Waits, func(w *Wait) bool { return w.Ask == id && w.blocks() })
			ensure(answered || vetted || timed, "%s waits for an answer that will not come", a.Role)
		}
	}
}

// checkBudgets holds that no budget is passed even if every open call uses all that
// it may, and that no call goes to a provider that is paused.
func (s *simulation) checkBudgets(records []Record) {
	worst := func(spent spend.Amount, roles ...*Role) spend.Amount {
		for _, r := range roles {
			for _, c := range r.OpenCalls {
				spent.Add(spend.Amount{CacheWrite: c.Input, Output: int64(c.MaxOutput)}.At(c.Price))
			}
		}
		return spent
	}
	for _, record := range records {
		granted, ok := record.event.(*callGranted)
		if !ok {
			continue
		}
		st, r := s.state, s.state.Role(record.Role)
		family := slices.DeleteFunc(slices.Clone(st.Roles), func(other *Role) bool { return Root(other.ID) != Root(r.ID) })
		for _, a := range []spend.Account{
			{Budget: st.Limits.Budget, Spent: worst(st.Spend, st.Roles...)},
			{Budget: st.Limits.Daily, Spent: worst(st.Books.SpentOn(s.now), st.Roles...)},
			{Budget: st.root(r).Budget, Spent: worst(st.root(r).Spend, family...)},
		} {
			ensure(a.Budget == spend.Limit{} || granted.MaxOutput > 0, "a call under a budget has no cap")
			ensure(a.Budget.Tokens == 0 || a.Spent.Tokens() <= a.Budget.Tokens, "%+v could be overspent", a)
			ensure(a.Budget.NanoUSD == 0 || a.Spent.NanoUSD <= a.Budget.NanoUSD, "%+v could be overspent", a)
		}
		ensure(!st.providerPaused(r), "%s calls a provider that is paused", r.ID)
	}
}

func (s *simulation) agent(role string) *agent {
	return s.agents[slices.IndexFunc(s.agents, func(a *agent) bool { return a.Role == role })]
}

func (s *simulation) anyRole() string { return pick(s, "lead", "a", "B", "c", "nobody") }

func (s *simulation) disturb() {
	switch n := s.IntN(200); {
	case s.state.State == Paused && n < 150:
		s.resume()
	case n < 3:
		s.lose()
		s.input(Recover{})
	case n < 5:
		s.input(Pause{Reason: "test", Now: s.chance(50)})
	case n < 7:
		s.input(Hold{On: s.chance(40)})
	case n < 9:
		if spec := s.randomSpec(); s.input(Reload{Spec: spec}) {
			s.spec = spec
		}
	case n < 12:
		if vet, err := s.state.Vetting(Respawn{Role: s.anyRole(), Briefing: "do better"}, "", ""); err == nil {
			s.vets = append(s.vets, vet)
		}
	case n < 16:
		s.input(Send{To: s.anyRole(), Text: "from the operator"})
	case n < 26:
		s.rule()
	case n < 34:
		s.tick(pick(s, time.Second, 20*time.Second, 2*time.Minute, 48*time.Hour, -time.Hour))
	case n < 40:
		s.stale()
	case n < 41 && s.chance(20):
		s.lose()
		s.input(Fork{Run: "r", Workspace: "/w", Checkout: s.state.Checkout})
	case n < 42:
		s.input(Pressure{On: s.chance(50)})
	case n < 44 && len(s.agents) > 0:
		from := pick(s, s.agents...).Origin
		s.input(pick[Input](s, Evict{from}, Sized{from, "cli", s.Int64N(1 << 30), false}))
	case n < 46:
		s.input(Receive{Parcel{Key: fmt.Sprint(s.IntN(1000)), From: "far:lead", To: "sim:" + s.anyRole(), Text: pick(s, "odd", "even"), Hops: 1}})
	case n < 50:
		s.checkpoint()
	default:
		s.work()
	}
}

// lose ends the process without warning.
func (s *simulation) lose() {
	for _, a := range s.agents {
		s.gone = append(s.gone, a.Origin)
	}
	s.agents, s.vets, s.jobs = nil, nil, nil
	s.crash()
}

func (s *simulation) resume() {
	if !s.diligent && s.chance(25) {
		s.spec = s.randomSpec()
	} else if s.diligent {
		// The operator raises every budget.
		s.spec.Revision, s.spec.Limits.Budget, s.spec.Limits.Daily = "raised", spend.Limit{}, spend.Limit{}
		s.spec.Roles = slices.Clone(s.spec.Roles)
		for i := range s.spec.Roles {
			s.spec.Roles[i].Budget = spend.Limit{}
		}
	}
	ensure(s.input(Resume{Spec: s.spec, Shift: s.randomShift()}), "a paused run does not resume")
}

func (s *simulation) rule() bool {
	for _, q := range s.state.Pending {
		rule := Rule{Request: q.ID, Approve: s.chance(70)}
		switch {
		case !rule.Approve:
		case q.Kind == KindQuestion:
			rule.Answer = "yes"
		case q.Kind == KindApproval:
			s.approvals++
			rule.Always = s.chance(5)
			s.widened = s.widened || rule.Always
		}
		ensure(s.input(rule), "a pending request cannot be decided")
		return true
	}
	ensure(!s.input(Rule{Request: "p1", Approve: true}), "a request was decided twice")
	return false
}

func (s *simulation) tick(by time.Duration) {
	s.now = s.now.Add(by)
	s.input(Tick{})
	deadline := s.state.Deadline()
	ensure(deadline.IsZero() || deadline.After(s.now), "a tick leaves a deadline in the past, so the engine would spin")
}

func (s *simulation) stale() {
	if len(s.gone) == 0 {
		return
	}
	from, seq := pick(s, s.gone...), s.state.Seq
	s.input(pick[Input](s,
		Report{from, hostabi.TurnEnded{}}, Report{from, hostabi.Ready{}}, Report{from, hostabi.Delivered{Prompt: s.state.Prompts}},
		Report{from, hostabi.AskTool{ID: 1, Name: "org_task", Body: []byte(`{"title":"x","assignee":"a"}`)}},
		Report{from, hostabi.Usage{Input: 1}}, Judged{Origin: from, Ask: 1, Ruling: Ask}, Crowded{from},
		Ended{Origin: from, Fail: &hostabi.Fail{Class: hostabi.FailAuth}}, Respawn{Role: "a", By: from, Ask: 1},
	))
	ensure(s.state.Seq == seq, "an input from a session that is gone did something")
}

// work has some agent or check take a step, and reports whether any could.
func (s *simulation) work() bool {
	if len(s.vets) > 0 && (s.diligent || s.chance(50)) {
		order := s.vets[0].Order
		s.vets, order.Seat = s.vets[1:], s.randomSeat(order.Role != "lead")
		if s.chance(15) {
			order.Unfit = errors.New("unfit")
		}
		s.input(order)
		return true
	}
	if len(s.jobs) > 0 && (s.diligent || s.chance(15)) {
		s.finishJob()
		return true
	}
	for _, i := range s.Perm(len(s.agents)) {
		if s.agents[i].step(s) {
			return true
		}
	}
	return false
}

func (s *simulation) cooperate() {
	switch {
	case s.state.State == Paused && s.state.Unattended() && s.rule():
	case s.state.State == Paused:
		s.resume()
	case s.state.Held:
		s.input(Hold{})
	case s.work(), s.rule():
	default:
		deadline := s.state.Deadline()
		ensure(!deadline.IsZero(), "the run is deadlocked")
		s.tick(max(0, deadline.Sub(s.now)))
	}
}
