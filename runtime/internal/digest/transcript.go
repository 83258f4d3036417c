package digest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// The bounds of a page.
const (
	usualEvents = 100
	mostEvents  = 1000
	mostBytes   = 1 << 20
)

// blockSize is how many events are read to find those of a role among them.
const blockSize = 1 << 10

// An index lists for each role, by its id in lower case, the blocks of the journal that
// hold some of its transcript or of its sub-agents'. Block 0 begins with event 1.
type index map[string][]int64

func blockOf(seq int64) int64 { return (seq - 1) / blockSize }

func (x *index) note(seq int64, line []byte) {
	agents, told := concerns(line)
	if !told {
		return
	}
	if *x == nil {
		*x = index{}
	}
	for _, agent := range agents {
		role := org.Root(agent)
		if blocks := (*x)[role]; len(blocks) == 0 || blocks[len(blocks)-1] != blockOf(seq) {
			(*x)[role] = append(blocks, blockOf(seq))
		}
	}
}

// concerns returns, in lower case, whose transcripts an event belongs to beside the
// run's. Bookkeeping is told in none.
func concerns(line []byte) (agents []string, told bool) {
	kind := gjson.GetBytes(line, "type").Str
	switch family, _, _ := strings.Cut(kind, "."); {
	case family == "call", family == "usage", slices.Contains(bookkeeping, kind):
		return nil, false
	case kind == "message.sent":
		agents = append(agents, strings.ToLower(gjson.GetBytes(line, "to").Str))
	}
	if role := gjson.GetBytes(line, "role").Str; role != "" {
		agents = append(agents, strings.ToLower(role))
	}
	return agents, true
}

var bookkeeping = []string{"prompt.delivered", "conversation.marked", "conversation.measured", "memory.measured", "memory.sampled"}

// A Scroll is where in a journal a transcript lies.
type Scroll struct {
	run    string
	agent  string
	blocks []int64
	last   int64
}

// Scroll finds the transcript of a role or sub-agent, or with "" of the whole run.
func (d *Digest) Scroll(agent string) (Scroll, error) {
	s := Scroll{run: d.state.Run, agent: strings.ToLower(agent), last: d.seq}
	role := org.Root(s.agent)
	switch {
	case agent == "":
		for block := range blockOf(d.seq) + 1 {
			s.blocks = append(s.blocks, block)
		}
	case d.state.Role(role) == nil:
		return s, fmt.Errorf("run %s has no role %q\n  list its roles with: agentrt replay %[1]s", s.run, agent)
	default:
		s.blocks = slices.Clone(d.Index[role])
	}
	return s, nil
}

// Page returns up to limit events that precede event before, or with 0 the last ones.
func (s Scroll) Page(ctx context.Context, st *store.Store, before int64, limit int) (api.Transcript, error) {
	if before < 0 || limit < 0 {
		return api.Transcript{}, fmt.Errorf("a page cannot have %d events before event %d", limit, before)
	}
	limit = min(cmp.Or(limit, usualEvents), mostEvents)
	page := api.Transcript{Events: []api.Event{}, Seq: s.last}
	if before > 0 {
		page.Seq = min(before-1, s.last)
	}
	size := 0
search:
	for _, block := range slices.Backward(s.blocks) {
		lines, err := s.read(ctx, st, block*blockSize, min((block+1)*blockSize, page.Seq))
		if err != nil {
			return api.Transcript{}, err
		}
		for _, line := range slices.Backward(lines) {
			if n := len(page.Events); n == limit || size > mostBytes {
				page.Before = page.Events[n-1].Seq
				break search
			}
			var event api.Event
			if err := event.UnmarshalJSON(line); err != nil {
				return api.Transcript{}, err
			}
			page.Events, size = append(page.Events, event), size+len(line)
		}
	}
	slices.Reverse(page.Events)
	return page, nil
}

// read returns the transcript's lines that follow one event, up to another.
func (s Scroll) read(ctx context.Context, st *store.Store, after, last int64) (lines [][]byte, err error) {
	if after >= last {
		return nil, nil
	}
	for line, err := range st.Events(s.run, after) {
		if err != nil {
			return nil, err
		}
		if agents, told := concerns(line); told && (s.agent == "" || slices.Contains(agents, s.agent)) {
			lines = append(lines, line)
		}
		if after++; after == last {
			break
		}
	}
	return lines, ctx.Err()
}
