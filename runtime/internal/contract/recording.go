package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A Recording is the steps of a plugin, over one or more sessions.
type Recording []Step

// A Step is a batch of events, and the actions that the plugin answered with.
type Step struct {
	Events  []hostabi.Event
	Actions []hostabi.Action
}

// A line is one frame of an encoded recording.
type line struct {
	// Its header is in one of these. In begins a step, and And continues it.
	In  json.RawMessage `json:"in,omitempty"`
	And json.RawMessage `json:"and,omitempty"`
	Out json.RawMessage `json:"out,omitempty"`
	// Its body is in the most readable of these that keeps every byte. JSONLine
	// is followed by a line feed.
	JSON     json.RawMessage `json:"json,omitempty"`
	JSONLine json.RawMessage `json:"json_line,omitempty"`
	Text     string          `json:"text,omitempty"`
	Bytes    []byte          `json:"bytes,omitempty"`
}

func (l *line) setBody(body []byte) {
	object, isLine := bytes.CutSuffix(body, []byte("\n"))
	var compact bytes.Buffer
	isObject := bytes.HasPrefix(object, []byte("{")) && json.Compact(&compact, object) == nil && compact.Len() == len(object)
	switch {
	case !utf8.Valid(body):
		l.Bytes = body
	case isObject && isLine:
		l.JSONLine = object
	case isObject:
		l.JSON = object
	default:
		l.Text = string(body)
	}
}

func (l *line) body() []byte {
	if l.JSONLine != nil {
		return append(l.JSONLine, '\n')
	}
	return bytes.Join([][]byte{l.JSON, []byte(l.Text), l.Bytes}, nil)
}

// Encode returns the recording as JSON lines, one for each frame.
func (r Recording) Encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write := func(l line, body []byte, err error) {
		if l.setBody(body); err == nil {
			err = encoder.Encode(l)
		}
		if err != nil {
			panic(err) // Every frame has crossed the plugin's boundary as JSON.
		}
	}
	for _, step := range r {
		for i, event := range step.Events {
			if header, body, err := wasm.EncodeEvent(event); i == 0 {
				write(line{In: header}, body, err)
			} else {
				write(line{And: header}, body, err)
			}
		}
		for _, action := range step.Actions {
			header, body, err := wasm.EncodeAction(action)
			write(line{Out: header}, body, err)
		}
	}
	return abbreviate(out.Bytes())
}

// Decode reverses [Recording.Encode].
func Decode(encoded []byte) (Recording, error) {
	var r Recording
	number := 0
	for text := range bytes.Lines(spellOut(encoded)) {
		number++
		if err := r.decodeLine(text); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return r, nil
}

func (r *Recording) decodeLine(text []byte) error {
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return err
	}
	if l.In != nil || len(*r) == 0 {
		*r = append(*r, Step{})
	}
	step := &(*r)[len(*r)-1]
	if l.Out != nil {
		action, err := wasm.DecodeAction(l.Out, l.body())
		step.Actions = append(step.Actions, action)
		return err
	}
	event, err := wasm.DecodeEvent(append(l.In, l.And...), l.body())
	step.Events = append(step.Events, event)
	return err
}

var abbreviation = regexp.MustCompile(`^\d{1,6}»`)

const abbreviationStart = "«filler×"

// abbreviate writes each run of [filler] as its count.
func abbreviate(text []byte) []byte {
	var out []byte
	for {
		before, rest, found := bytes.Cut(text, []byte(filler))
		if out = append(out, before...); !found {
			return out
		}
		count := 0
		for found {
			text, count = rest, count+1
			rest, found = bytes.CutPrefix(text, []byte(filler))
		}
		out = fmt.Appendf(out, "%s%d»", abbreviationStart, count)
	}
}

func spellOut(text []byte) []byte {
	pieces := bytes.Split(text, []byte(abbreviationStart))
	out := bytes.Clone(pieces[0])
	for _, piece := range pieces[1:] {
		head := abbreviation.Find(piece)
		count, err := strconv.Atoi(strings.TrimSuffix(string(head), "»"))
		if err != nil {
			out = append(out, abbreviationStart...)
		}
		out = append(append(out, strings.Repeat(filler, count)...), piece[len(head):]...)
	}
	return out
}

// Replay gives a plugin the recorded events. The error shows its first action
// that is not the recorded one.
func (r Recording) Replay(ctx context.Context, module *wasm.Module) error {
	replayed, err := r.rerun(ctx, module)
	if err != nil {
		return err
	}
	want, got := strings.Split(string(r.Encode()), "\n"), strings.Split(string(replayed.Encode()), "\n")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Errorf("line %d:\nrecorded: %.2000s\nreplayed: %.2000s", i+1, want[i], got[i])
		}
	}
	return nil
}

// rerun returns the recording with the actions that the plugin takes now.
func (r Recording) rerun(ctx context.Context, module *wasm.Module) (Recording, error) {
	instance, err := module.Acquire(ctx, "replay")
	if err != nil {
		return nil, err
	}
	defer instance.Release()
	rerun := make(Recording, len(r))
	for i, step := range r {
		actions, err := instance.Step(ctx, step.Events)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		rerun[i] = Step{step.Events, actions}
	}
	return rerun, nil
}
