package view

import (
	"cmp"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/runtime/api"
)

// An account is a report in words, before it is set as text, Markdown or HTML. All of it
// is safe for a terminal, and none of it yet for anything else.
type account struct {
	Org, Run string
	State    api.RunState
	// Passages are from outside, and Facts agentrt's own.
	Passages []passage
	Facts    []passage
	Chapters []chapter
}

type passage struct {
	Label string
	Lines []string
}

// A chapter is a table.
type chapter struct {
	Title    string
	Headings []heading
	Records  []record
	// Detail heads the records' details, if they have any.
	Detail string
	Note   string
}

type heading struct {
	Name string
	// Figure says that the column holds numbers, and Outside text that is not agentrt's.
	Figure, Outside bool
}

func wordColumn(name string) heading    { return heading{Name: name} }
func figureColumn(name string) heading  { return heading{Name: name, Figure: true} }
func outsideColumn(name string) heading { return heading{Name: name, Outside: true} }

type record struct {
	Cells []string
	// Detail is from outside.
	Detail []string
	// Share is its part of the chapter's whole, in percent, where that means anything.
	Share float64
	// Total says that it sums those above it.
	Total bool
}

// add takes cells that are not yet safe.
func (c *chapter) add(r record, cells ...string) {
	for _, cell := range cells {
		r.Cells = append(r.Cells, safe.Line(cell))
	}
	c.Records = append(c.Records, r)
}

func detailed(text string) record { return record{Detail: safe.Lines(strings.TrimSpace(text))} }

func accountOf(r api.Report) account {
	a := account{Org: safe.Line(r.Org), Run: r.Run, State: r.State}
	note := func(list *[]passage, label, text string) {
		if lines := safe.Lines(strings.TrimSpace(text)); len(lines) > 0 {
			*list = append(*list, passage{label, lines})
		}
	}
	result := cmp.Or(r.Result, &api.Result{})
	note(&a.Passages, "goal", r.Goal)
	note(&a.Passages, "summary", result.Summary)
	note(&a.Passages, "reason", r.Reason)
	note(&a.Passages, "hint", r.Hint)
	note(&a.Passages, "problem", result.Problem)

	note(&a.Facts, "started", r.Started.Local().Format("2006-01-02 15:04:05 MST"))
	ran := lasting(r.RunningMS)
	if r.PausedMS > 0 {
		ran += ", and was paused for " + lasting(r.PausedMS)
	}
	note(&a.Facts, "ran", ran)
	note(&a.Facts, "spent", join(", ", tokens(r.Spend, r.Budget), cmp.Or(dollars(r.Spend, r.Budget), "price unknown")))
	if r.Scripted {
		note(&a.Facts, "model", "scripted for some or all roles, whose use is counted but not billed")
	}
	note(&a.Facts, "results", safe.Line(result.Path))
	note(&a.Facts, "branch", safe.Line(join(": ", result.Branch, result.Stat)))
	for _, kept := range result.Kept {
		note(&a.Facts, "not merged", safe.Line(join(" on ", kept.Role, kept.Task)+", in "+cmp.Or(kept.Branch, kept.Path)))
	}

	a.Chapters = []chapter{taskChapter(r), fileChapter(r), denialChapter(r), decisionChapter(r), costChapter(r)}
	if models := modelChapter(r); len(models.Records) > 1 {
		a.Chapters = append(a.Chapters, models)
	}
	a.Chapters = append(a.Chapters, waitChapter(r), timeChapter(r))
	return a
}
