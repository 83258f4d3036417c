// Package prompt has every word that the host says to a model. The words
// themselves are in the text folder.
//
// Each item of a prompt begins with a line in square brackets that the host
// writes. What an agent wrote is quoted below it, line by line, or cut to one
// line where it stands in the host's own sentence. So no agent can begin a line
// of a prompt, and nothing that it writes can pass for the host's.
package prompt

import (
	"bytes"
	"embed"
	"io"
	"strings"
	"sync" //nolint:depguard // only to put off parsing the templates, which all runs share
	"text/template"
)

//go:embed text
var text embed.FS

// templates are parsed at first use, which most commands and every keeper never come to.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Option("missingkey=error").Funcs(template.FuncMap{
		"quote": quote,
		"line":  Line,
		"list":  func(items []string) string { return List(items, 20) },
		"age":   age,
	}).ParseFS(text, "text/*.tmpl"))
})

// render panics on an error, which can only be a mistake in a template or in
// the facts given to it.
func render(w io.Writer, name string, data any) {
	if err := templates().ExecuteTemplate(w, name, data); err != nil {
		panic(err)
	}
}

// Facts fill in a note.
type Facts map[string]any

// Note returns the named text of text/notes.tmpl.
func Note(name string, facts Facts) string {
	var b strings.Builder
	render(&b, name, facts)
	return strings.TrimSpace(b.String())
}

// Task is a task as its assignee gets it.
type Task struct {
	ID, Title, Brief, Creator string
	Deps                      []Dependency
	// Goal is set for the task of judging it, and Rejection is the host's note on the
	// task's last check.
	Goal, Rejection string
}

// Dependency is a finished task that another waited for.
type Dependency struct{ ID, Title, Result string }

// TaskList is some tasks, and how many More were left out.
type TaskList struct {
	Tasks []TaskLine
	More  int
}

// TaskLine is a task in a list.
type TaskLine struct {
	ID, State, Assignee, Title, Result string
	Deps                               []string
}

// A Builder puts the items of one prompt together. Where a method takes repeat,
// it says that the agent may have seen the item before.
type Builder struct{ buf bytes.Buffer }

// Goal adds the run's goal.
func (b *Builder) Goal(goal string, repeat bool) { b.add("item.goal", goal, repeat) }

// Task adds a task.
func (b *Builder) Task(t Task, repeat bool) { b.add("item.task", t, repeat) }

// Note adds the result of [Note].
func (b *Builder) Note(note string) { b.add("item.note", note, false) }

// WithNotes returns a copy of a finished prompt, with notes at its end.
func WithNotes(prompt []byte, notes []string) []byte {
	var b Builder
	b.buf.Write(prompt)
	for _, note := range notes {
		b.Note(note)
	}
	return b.Bytes()
}

// Bytes returns the prompt.
func (b *Builder) Bytes() []byte { return b.buf.Bytes() }

func (b *Builder) add(name string, item any, repeat bool) {
	b.begin()
	render(&b.buf, name, item)
	b.end(repeat)
}

func (b *Builder) begin() {
	if b.buf.Len() > 0 {
		b.buf.WriteString("\n\n")
	}
}

func (b *Builder) end(repeat bool) {
	if repeat {
		render(&b.buf, "item.repeat", nil)
	}
}
