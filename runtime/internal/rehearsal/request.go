package rehearsal

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A request is a call in terms common to all formats.
type request struct {
	model     string
	size      int // of the body, in bytes
	stream    bool
	noUsage   bool  // the client did not ask for it, in a format where it must
	maxOutput int64 // 0: no cap
	systems   []string
	tools     []tool
	entries   []entry

	// Set by listen.
	heard     string
	lastCalls []entry
}

// An entry is one step of a conversation. A message may make several.
type entry struct {
	what entryKind
	id   string // of a tool call, or the call that a result answers
	name string // of the called tool
	text string // for a tool call, its arguments
}

type entryKind int

const (
	userText entryKind = iota
	toolResult
	modelText
	toolCall
)

func (e entry) byModel() bool { return e.what == modelText || e.what == toolCall }

func (r *request) add(e entry) { r.entries = append(r.entries, e) }

func (r *request) instruct(text string) {
	if text != "" {
		r.systems = append(r.systems, text)
	}
}

func (r *request) system() string { return strings.Join(r.systems, "\n") }

func (r *request) toolNames() []string {
	var names []string
	for _, t := range r.tools {
		names = append(names, t.name)
	}
	return names
}

// listen finds the model's last message, the tools that it called, and all that
// was said after it.
func (r *request) listen() {
	end := len(r.entries)
	for end > 0 && !r.entries[end-1].byModel() {
		end--
	}
	var texts []string
	for _, e := range r.entries[end:] {
		texts = append(texts, e.text)
	}
	r.heard = strings.Join(texts, "\n")
	for ; end > 0 && r.entries[end-1].byModel(); end-- {
		if e := r.entries[end-1]; e.what == toolCall {
			r.lastCalls = append(r.lastCalls, e)
		}
	}
}

// A pairing is how soon a vendor wants a tool call's result.
type pairing int

const (
	atOnce   pairing = iota // before anything else is said
	sometime                // anywhere later, and a call that is still running may add more
)

// checkPairs refuses a conversation in which a tool call lacks its result, or a
// result its call. Real vendors do, so a runner that loses one must fail here.
func (r *request) checkPairs(when pairing) error {
	if len(r.entries) == 0 {
		return errors.New("the conversation is empty")
	}
	var open []string
	answered := map[string]bool{}
	for i, e := range r.entries {
		sameMessage := i > 0 && e.byModel() && r.entries[i-1].byModel()
		switch {
		case e.what == toolResult:
			if at := slices.Index(open, e.id); at >= 0 {
				open, answered[e.id] = slices.Delete(open, at, at+1), true
			} else if when == atOnce || !answered[e.id] {
				return fmt.Errorf("tool result %q answers no open tool call", e.id)
			}
		case len(open) > 0 && when == atOnce && !sameMessage:
			return fmt.Errorf("tool call %q is not followed by its result", open[0])
		case e.what == toolCall:
			open = append(open, e.id)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("tool call %q is not followed by its result", open[0])
	}
	return nil
}

// textOf reads content that is a string or a list of parts. Parts without text,
// such as images, add nothing.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, part := range content.Array() {
		if text := part.Get("text"); text.Exists() {
			texts = append(texts, text.String())
		}
	}
	return strings.Join(texts, "\n")
}
