package gateway

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/lines"
)

const (
	// bytesPerToken is the usual rate for prose and code.
	bytesPerToken = 4
	// maxFigure keeps a server's nonsense from overflowing a sum.
	maxFigure = 1 << 40
)

// progress is how far a reply has got.
type progress int

const (
	writing  progress = iota
	finished          // the model has, but its figures have yet to come
	reported          // they have come
)

// A tally works out what one reply cost.
type tally struct {
	wire         *hostabi.Wire
	requestBytes int
	// several says that the first answer to finish need not be the last.
	several bool

	progress progress
	// ended says that the server closed the reply in good order.
	ended bool
	// failed says that it sent an error.
	failed       bool
	contentBytes int
	figures
}

// figures are as the wire gives them, so some may include others.
type figures struct{ input, cacheRead, cacheWrite, output, total int64 }

// with combines each figure with its like in g.
func (f figures) with(g figures, combine func(f, g int64) int64) figures {
	return figures{
		combine(f.input, g.input), combine(f.cacheRead, g.cacheRead), combine(f.cacheWrite, g.cacheWrite),
		combine(f.output, g.output), combine(f.total, g.total),
	}
}

func (t *tally) readWhole(body []byte) {
	if json.Valid(body) {
		t.progress = finished
		t.read(gjson.ParseBytes(body))
		t.end()
	}
}

// readEvent reports whether the client will read no further.
func (t *tally) readEvent(event lines.Event) (last bool) {
	if event.Cut > 0 {
		return false
	}
	data := string(event.Data)
	value := gjson.Parse(data)
	matches := func(e hostabi.WireEvent) (found bool) {
		if e.Field == "" {
			return strings.TrimSpace(data) == e.Is
		}
		visit(value, e.Field, func(v gjson.Result) {
			found = found || v.String() != "" && (e.Is == "" || v.Str == e.Is)
		})
		return found
	}
	if t.progress == writing && slices.ContainsFunc(t.wire.Final, matches) {
		t.progress = finished
	}
	t.read(value)
	if last = slices.ContainsFunc(t.wire.Last, matches); last {
		t.end()
	}
	return last
}

func (t *tally) end() { t.ended = true }

func (t *tally) read(value gjson.Result) {
	for _, name := range t.wire.Content {
		visit(value, name, func(v gjson.Result) { t.contentBytes += len(v.String()) })
	}
	for _, name := range t.wire.Usage.In {
		visit(value, name, t.readFigures)
		// An error is told in the object that would have had the figures.
		beside := name[:strings.LastIndexByte(name, '.')+1]
		visit(value, beside+"error", func(v gjson.Result) { t.failed = t.failed || v.IsObject() })
	}
}

// figuresIn reads a usage object, or adds up a list of them.
func (t *tally) figuresIn(usage gjson.Result) (f figures) {
	if usage.IsArray() {
		usage.ForEach(func(_, item gjson.Result) bool {
			if item.IsObject() {
				f = f.with(t.figuresIn(item), func(a, b int64) int64 { return min(a+b, maxFigure) })
			}
			return true
		})
		return f
	}
	figure := func(names ...string) (sum, largest int64) {
		for _, name := range names {
			visit(usage, name, func(v gjson.Result) {
				n := int64(min(max(v.Num, 0), maxFigure))
				sum, largest = sum+n, max(largest, n)
			})
		}
		return sum, largest
	}
	f.input, _ = figure(t.wire.Usage.Input...)
	f.output, _ = figure(t.wire.Usage.Output...)
	f.total, _ = figure(t.wire.Usage.Total)
	_, f.cacheRead = figure(t.wire.Usage.CacheRead...)
	_, f.cacheWrite = figure(t.wire.Usage.CacheWrite...)
	return f
}

func (t *tally) readFigures(usage gjson.Result) {
	now := t.figuresIn(usage)
	visit(usage, t.wire.Usage.Rounds, func(rounds gjson.Result) {
		now = now.with(t.figuresIn(rounds), func(a, b int64) int64 { return max(a, b) })
	})
	if t.progress == finished && now != (figures{}) {
		t.progress = reported
	}
	t.figures = now.with(t.figures, func(a, b int64) int64 { return cmp.Or(a, b) })
}

func (t *tally) usage() hostabi.Usage {
	if t.failed && t.contentBytes == 0 && t.figures == (figures{}) {
		return hostabi.Usage{} // a refusal, though it came under a status of success
	}
	u := hostabi.Usage{Input: t.input, CacheRead: t.cacheRead, CacheWrite: t.cacheWrite, Output: t.output}
	if t.wire.Usage.InputHasCache {
		u.Input = max(0, u.Input-u.CacheRead-u.CacheWrite)
	}
	prompt := u.Input + u.CacheRead + u.CacheWrite
	if prompt > 0 {
		u.Output = max(u.Output, t.total-prompt)
	}
	if t.progress == writing || !t.ended && (t.progress == finished || t.several) {
		u.Unknown = true
		return u
	}
	if prompt == 0 {
		u.Input, u.Estimated = estimate(t.requestBytes), true
	}
	if t.progress == finished {
		u.Output, u.Estimated = max(u.Output, estimate(t.contentBytes)), true
	}
	return u
}

func estimate(bytes int) int64 { return int64(bytes+bytesPerToken-1) / bytesPerToken }

// visit calls f with each value of a field, going through arrays on the way but
// not through arrays of arrays.
func visit(value gjson.Result, name string, f func(gjson.Result)) {
	key, rest, deeper := strings.Cut(name, ".")
	enter := func(_, element gjson.Result) bool {
		if !element.IsObject() {
			return true
		}
		if found := element.Get(gjson.Escape(key)); deeper {
			visit(found, rest, f)
		} else if found.Exists() {
			f(found)
		}
		return true
	}
	if value.IsArray() {
		value.ForEach(enter)
	} else {
		enter(gjson.Result{}, value)
	}
}
