package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/api"
)

func omitted(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return "Not listed: " + plural(n, noun) + ". The run's events have all."
}

func taskChapter(r api.Report) chapter {
	c := chapter{Title: "Tasks", Detail: "result", Headings: []heading{wordColumn("task"), wordColumn("state"), wordColumn("assignee"), outsideColumn("title")}}
	for _, t := range r.Tasks {
		c.add(detailed(t.Result), t.ID, t.State, t.Assignee, t.Title)
	}
	return c
}

func fileChapter(r api.Report) chapter {
	c := chapter{Title: "Changed files", Headings: []heading{wordColumn("by"), outsideColumn("file")}}
	c.Note = "These are the writes that the journal shows, and not what programs wrote on their own."
	if r.FilesFrom == "branch" {
		c.Note = "These are the files that differ between the result's branch and its base."
	}
	c.Note = join(" ", c.Note, omitted(r.Omitted.Writes, "further write"))
	for _, f := range r.Files {
		c.add(record{}, list(f.Roles), f.Path)
	}
	return c
}

func denialChapter(r api.Report) chapter {
	c := chapter{
		Title: "Denied by policy", Detail: "reason", Note: omitted(r.Omitted.Denials, "later denial"),
		Headings: []heading{wordColumn("role"), figureColumn("times"), outsideColumn("call")},
	}
	for _, d := range r.Denials {
		c.add(detailed(d.Reason), d.Role, count(int64(d.Count)), cmp.Or(d.Text, d.Tool))
	}
	return c
}

func decisionChapter(r api.Report) chapter {
	c := chapter{
		Title: "Decisions", Detail: "answer", Note: omitted(r.Omitted.Decisions, "earlier request"),
		Headings: []heading{wordColumn("request"), wordColumn("role"), wordColumn("outcome"), figureColumn("after"), outsideColumn("asked")},
	}
	for _, d := range r.Decisions {
		after := ""
		if !d.Closed.IsZero() {
			after = lasting(d.Closed.Sub(d.Opened).Milliseconds())
		}
		c.add(detailed(d.Note), d.ID, d.Role, d.Outcome, after, d.Text)
	}
	return c
}

// whose names a role, or its sub-agents together.
func whose(role string, subAgents bool) string {
	if subAgents {
		return role + "'s sub-agents"
	}
	return role
}

func modelOf(c api.Cost) string { return join("/", c.Provider, c.Model) }

var spendColumns = []heading{figureColumn("cost"), figureColumn("tokens"), figureColumn("output"), figureColumn("cache reads")}

// addSpend weighs a record by cost, or by tokens where some price is unknown.
func (c *chapter) addSpend(s, whole api.Spend, cells ...string) {
	r := record{Share: percentOf(s.Tokens, whole.Tokens)}
	if s.USD != nil && whole.USD != nil && *whole.USD > 0 {
		r.Share = 100 * *s.USD / *whole.USD
	}
	c.add(r, append(cells, cmp.Or(dollars(s, api.Budget{}), "unknown"), about(s)+count(s.Tokens), count(s.Output), count(s.CacheRead))...)
}

func costChapter(r api.Report) chapter {
	c := chapter{Title: "Cost by role", Headings: append([]heading{wordColumn("role"), outsideColumn("model")}, spendColumns...)}
	for _, cost := range r.Costs {
		c.addSpend(cost.Spend, r.Spend, whose(cost.Role, cost.SubAgents), modelOf(cost))
	}
	if len(r.Costs) > 1 {
		c.addSpend(r.Spend, r.Spend, "all", "")
		c.Records[len(r.Costs)].Total, c.Records[len(r.Costs)].Share = true, 0
	}
	if r.Spend.Estimated {
		c.Note = "A figure marked ~ is partly an estimate."
	}
	if r.Spend.Subscription && r.Spend.USD != nil {
		c.Note = join(" ", c.Note, "The cost of use on a CLI's own login is an estimate at list prices, not a bill.")
	}
	return c
}

func modelChapter(r api.Report) chapter {
	var models []string
	sums := map[string]api.Spend{}
	for _, cost := range r.Costs {
		model, s := modelOf(cost), cost.Spend
		if was, seen := sums[model]; !seen {
			models = append(models, model)
		} else {
			s.Tokens, s.Output, s.CacheRead = s.Tokens+was.Tokens, s.Output+was.Output, s.CacheRead+was.CacheRead
			s.Estimated, s.Subscription = s.Estimated || was.Estimated, s.Subscription || was.Subscription
			if s.USD = nil; cost.Spend.USD != nil && was.USD != nil {
				s.USD = new(*cost.Spend.USD + *was.USD)
			}
		}
		sums[model] = s
	}
	c := chapter{Title: "Cost by model", Headings: append([]heading{outsideColumn("model")}, spendColumns...)}
	for _, model := range models {
		c.addSpend(sums[model], r.Spend, model)
	}
	return c
}

// longestFirst returns the keys of some waits, and their sum.
func longestFirst(waits map[string]int64) (keys []string, sum int64) {
	for _, ms := range waits {
		sum += ms
	}
	return slices.SortedFunc(maps.Keys(waits), func(a, b string) int {
		return cmp.Or(cmp.Compare(waits[b], waits[a]), cmp.Compare(a, b))
	}), sum
}

// longestWaits names the first few, with their lengths.
func longestWaits(waits map[string]int64) string {
	const most = 4
	keys, _ := longestFirst(waits)
	var parts []string
	for _, key := range keys[:min(len(keys), most)] {
		parts = append(parts, key+" "+lasting(waits[key]))
	}
	if len(keys) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(keys)-most))
	}
	return strings.Join(parts, ", ")
}

func waitChapter(r api.Report) chapter {
	c := chapter{Title: "Waiting", Headings: []heading{wordColumn("for"), figureColumn("time"), wordColumn("who")}}
	reasons, sum := longestFirst(r.Time.WaitingMS)
	for _, reason := range reasons {
		by := map[string]int64{}
		for _, t := range r.Times {
			if ms := t.WaitingMS[reason]; ms > 0 {
				by[whose(t.Role, t.SubAgents)] = ms
			}
		}
		ms := r.Time.WaitingMS[reason]
		c.add(record{Share: percentOf(ms, sum)}, reason, lasting(ms), longestWaits(by))
	}
	if r.PausedMS > 0 {
		c.Note = "The " + lasting(r.PausedMS) + " for which the run was paused is not counted."
	}
	return c
}

func timeChapter(r api.Report) chapter {
	c := chapter{Title: "Time by role", Headings: []heading{wordColumn("role"), figureColumn("working"), figureColumn("waiting"), wordColumn("for")}}
	for _, t := range r.Times {
		if _, waited := longestFirst(t.WaitingMS); waited > 0 || t.WorkingMS > 0 {
			c.add(record{}, whose(t.Role, t.SubAgents), lasting(t.WorkingMS), lasting(waited), longestWaits(t.WaitingMS))
		}
	}
	return c
}
