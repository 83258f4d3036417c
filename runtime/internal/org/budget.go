package org

import (
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

const warnAtPercent = 80

// classBudget is the failure of a role whose own budget is used up.
const classBudget hostabi.FailureClass = "budget"

// A scope says whose budget an account is.
type scope string

// Every call draws on all three scopes.
const (
	scopeRun  scope = "run"
	scopeDay  scope = "day"
	scopeRole scope = "role"
)

type account struct {
	spend.Account
	scope scope
	// reserved is for its open calls.
	reserved spend.Limit
}

func (d *decision) accounts(r *Role) [3]account {
	r = d.root(r)
	return [3]account{
		{spend.Account{Budget: d.Limits.Budget, Spent: d.Spend}, scopeRun, d.Reserved},
		{spend.Account{Budget: d.Limits.Daily, Spent: d.Books.SpentOn(d.local)}, scopeDay, d.Reserved},
		{spend.Account{Budget: r.Budget, Spent: r.Spend}, scopeRole, r.Reserved},
	}
}

// checkFunds stops a role that has nothing left to spend, and reports whether it may
// go on. That is all that can be done for calls that are not reserved.
func (d *decision) checkFunds(r *Role) bool {
	if r.Metering == Unmetered {
		return true
	}
	for _, a := range d.accounts(r) {
		if a.Past(100) {
			d.exhaust(r, a, "is used up", spend.Amount{})
			return false
		}
	}
	return true
}

// exhaust stops a role for want of money. Its turn is taken up once there is more.
// need is the reservation that did not fit, if there was one.
func (d *decision) exhaust(r *Role, a account, state string, need spend.Amount) {
	owner := d.root(r)
	name, key := "the run's budget", "tokens or usd under [budget]"
	switch a.scope {
	case scopeDay:
		name, key = "today's budget", "daily_tokens or daily_usd under [budget], or wait until tomorrow"
	case scopeRole:
		name, key = "the budget of role "+owner.ID, "its budget under [roles."+owner.ID+"]"
	}
	f := Failure{Class: classBudget, Reason: fmt.Sprintf("%s %s: %s", name, state, a.describe()), Hint: "raise " + key}
	if !need.Empty() {
		size := fmt.Sprintf("%d tokens", need.Tokens())
		if a.Budget.NanoUSD > 0 {
			size += ", or " + dollars(need.NanoUSD)
		}
		f.Hint = "the next call has to set aside " + size + "; " + f.Hint
	}
	if a.scope == scopeRole && owner != d.lead() {
		if owner.Leaving == nil && owner.Phase != GivenUp {
			d.emit(owner, &budgetExhausted{Scope: a.scope, Failure: f})
		}
		for _, b := range owner.Batches {
			d.cancelBatch(b, f.Reason)
		}
		d.dismiss(owner)
		return
	}
	d.stop(Stop{State: Paused, Reason: f.Reason, Hint: f.Hint, Cause: a.cause()})
	for _, other := range d.live.sorted() {
		// Those whose calls are reserved may go on while theirs still fit.
		if other == r || other.Metering == Reported && a.scope != scopeRole {
			d.closeSession(other, false)
		}
	}
}

// pauseForPrice pauses the run even if the budget is a role's own, as for any mistake
// that only the operator can mend.
func (d *decision) pauseForPrice(r *Role, model string) {
	d.stop(Stop{
		State:  Paused,
		Reason: fmt.Sprintf("role %s: the price of %s is unknown, so a budget in dollars cannot be kept", r.ID, model),
		Hint:   "set price on provider " + r.Provider,
	})
	d.closeSession(r, false)
}

func (a account) describe() string {
	var parts []string
	if a.Budget.Tokens > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d tokens", a.Spent.Tokens(), a.Budget.Tokens))
	}
	if a.Budget.NanoUSD > 0 {
		parts = append(parts, dollars(a.Spent.NanoUSD)+" of "+dollars(a.Budget.NanoUSD))
	}
	return strings.Join(parts, " and ") + " spent"
}

// dollars shows small amounts too.
func dollars(nano int64) string {
	if nano > 0 && nano < 1e8 {
		return fmt.Sprintf("$%.4f", float64(nano)/1e9)
	}
	return fmt.Sprintf("$%.2f", float64(nano)/1e9)
}

// unfunded reports whether only its budget keeps the role from its work.
func (r *Role) unfunded() bool {
	return r.Phase == GivenUp && !r.Removed && r.Trouble.Class == classBudget && (r.hasWork() || r.Task != "")
}

// budgetExhausted says that a role stops alone. A budget that stops the run is the
// reason of its run.stopping.
type budgetExhausted struct {
	Scope scope `json:"scope"`
	Failure
}

func (e *budgetExhausted) apply(_ *State, r *Role) { r.Leaving = new(e.Failure) }

// warn says once of each budget that most of it is gone.
func (d *decision) warn(r *Role) {
	for _, a := range d.accounts(r) {
		if !a.Past(warnAtPercent) {
			continue
		}
		key, told := fmt.Sprint(a.scope, a.Budget), d.lead()
		switch a.scope {
		case scopeDay:
			key += d.Books.Day
		case scopeRole:
			key, told = key+Root(r.ID), d.root(r)
		}
		if !d.Warned[key] {
			d.emit(told, &budgetWarning{Scope: a.scope, Text: a.describe(), Key: key})
			d.sendNote(told, &noteSent{ID: budgetNote, Text: prompt.Note("budget_low", prompt.Facts{"Scope": a.scope, "Spent": a.describe()}), Quiet: true})
		}
	}
}

type budgetWarning struct {
	Scope scope  `json:"scope"`
	Text  string `json:"text"`
	// Key differs for a budget that has since been raised.
	Key string `json:"key"`
}

func (e *budgetWarning) apply(s *State, _ *Role) {
	if s.Warned == nil {
		s.Warned = map[string]bool{}
	}
	s.Warned[e.Key] = true
}
