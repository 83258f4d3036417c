package rehearsal

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/agentrt/agentrt/runtime/internal/amount"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Load reads a script. Its error is [tomlfile.Problems], with its mistakes.
func Load(file string) (*Script, error) {
	text, err := tomlfile.ReadText(file)
	if err != nil {
		return nil, err
	}
	return parse(file, text)
}

// Parse is [Load] for a script in memory, which its problems call name.
func Parse(name string, content []byte) (*Script, error) {
	text, err := tomlfile.DecodeText(name, content)
	if err != nil {
		return nil, err
	}
	return parse(name, text)
}

func parse(name, text string) (*Script, error) {
	f, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	script, patterns := &Script{}, &regex.Budget{}
	for i, v := range f.Get("reply").Tables() {
		script.rules = append(script.rules, parseRule(v, i+1, patterns))
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return script, nil
}

func parseRule(v *tomlfile.Value, number int, patterns *regex.Budget) rule {
	r := rule{
		number:  number,
		role:    v.Get("role").Word(""),
		roleAt:  v.Get("role").Place(),
		model:   v.Get("model").Word(""),
		heard:   parseHeard(v.Get("heard")),
		after:   v.Get("after").Word(""),
		matches: parsePattern(v.Get("matches"), patterns),
		times:   v.Get("times").Int(0, 1),
		think:   v.Get("think").Text(""),
		say:     v.Get("say").Text(""),
		delay:   v.Get("delay").Duration(0),
		stall:   v.Get("stall").Duration(0),
		fault:   parseFault(v.Get("error")),
		usage:   parseUsage(v.Get("usage")),
	}
	checkGroups(v.Get("think"), r.think, r.matches)
	checkGroups(v.Get("say"), r.say, r.matches)
	for _, call := range v.Get("call").Tables() {
		c := parseCall(call)
		checkGroups(call, c.args, r.matches)
		r.calls = append(r.calls, c)
	}
	if r.fault.isError() && !r.fault.inStream {
		for _, key := range []string{"think", "say", "call", "stall", "usage"} {
			if unused := v.Get(key); unused.IsSet() {
				unused.Fail(key+" has no effect, because the error takes the reply's place",
					"remove it, or add in_stream = true to the error to send it after the reply has begun")
			}
		}
	}
	return r
}

func parseHeard(v *tomlfile.Value) []string {
	items := []*tomlfile.Value{v}
	if _, list := v.Any().([]any); list || !v.IsSet() {
		items = v.Items()
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, item.Exact(""))
	}
	return texts
}

func parsePattern(v *tomlfile.Value, patterns *regex.Budget) *regexp.Regexp {
	text := v.Exact("")
	if !v.OK() {
		return nil
	}
	pattern, err := patterns.Compile(text)
	switch {
	case errors.Is(err, regex.ErrSpent):
	case errors.Is(err, regex.ErrTooLarge), errors.Is(err, regex.ErrTooMany):
		v.Fail(fmt.Sprintf("%s %v", v.Name(), err), regex.Hint)
	case err != nil:
		v.Fail(fmt.Sprintf("%s is not a regular expression: %v", v.Name(), err),
			`use RE2 syntax in single quotes, as in '\[task (t\d+)\]'; for plain text, use heard`)
	}
	return pattern
}

// groupReference is what [regexp.Regexp.Expand] replaces.
var groupReference = regexp.MustCompile(`\$(?:\$|([\pL\p{Nd}_]+)|\{([\pL\p{Nd}_]+)\})`)

// checkGroups reports a reference to a group that pattern lacks. It would expand
// to nothing, and so silently take $HOME out of a shell command.
func checkGroups(v *tomlfile.Value, value any, pattern *regexp.Regexp) {
	if pattern == nil {
		return
	}
	tomlfile.MapStrings(value, func(text string) string {
		for _, ref := range groupReference.FindAllStringSubmatch(text, -1) {
			if name := ref[1] + ref[2]; name != "" && !hasGroup(pattern, name) {
				v.Fail(fmt.Sprintf("%s uses %s, but matches has no such group", v.Name(), ref[0]),
					"write $$ for a dollar sign, and ${1} where a letter, digit or _ follows")
			}
		}
		return text
	})
}

func hasGroup(pattern *regexp.Regexp, name string) bool {
	if n, err := strconv.Atoi(name); err == nil && name == strconv.Itoa(n) {
		return n <= pattern.NumSubexp()
	}
	return pattern.SubexpIndex(name) >= 0
}

func parseCall(v *tomlfile.Value) scriptedCall {
	inline := object{}
	for _, entry := range v.Entries() {
		if key := entry.Key(); key != "tool" && key != "args" {
			inline[key] = entry.Any()
		}
	}
	c := scriptedCall{tool: v.Get("tool").Required().Word(""), args: inline}
	if args := v.Get("args"); args.OK() {
		c.args = args.Any()
		switch c.args.(type) {
		case string, object:
		default:
			args.Fail(args.Name()+" must be a table or a string", `for an argument that is itself named args, write args = { args = … }`)
		}
		if len(inline) > 0 {
			args.Fail("this call has both args and other arguments", "move them all into args = { … }")
		}
	}
	if _, err := json.Marshal(c.args); err != nil {
		v.Fail("an argument is nan or inf, which JSON cannot hold", "write all the arguments as a string: args = '…'")
	}
	return c
}

func parseFault(v *tomlfile.Value) *fault {
	if !v.IsSet() {
		return nil
	}
	named, status := v.Get("kind"), v.Get("status")
	var names []string
	for _, k := range kinds {
		names = append(names, string(k))
	}
	f := &fault{
		status:     status.Int(0, http.StatusBadRequest),
		message:    v.Get("message").Text(""),
		retryAfter: v.Get("retry_after").Duration(0),
		inStream:   v.Get("in_stream").Bool(false),
	}
	f.kind = kind(named.OneOf(string(kindOf(f.status)), names...))
	if f.status > 599 {
		status.Fail(fmt.Sprintf("%d is not an HTTP status", f.status), "use one from 400 to 599")
	}
	if !named.IsSet() && !status.IsSet() {
		v.Missing("the error has neither a kind nor a status", "add status = 500, or as its kind one of: "+tomlfile.List(names))
	}
	if !f.isError() {
		for _, key := range []string{"status", "message", "retry_after", "in_stream"} {
			if unused := v.Get(key); unused.IsSet() {
				unused.Fail(fmt.Sprintf("%s has no effect with kind = %q, which sends no error", key, f.kind), "remove it")
			}
		}
	}
	return f
}

func parseUsage(v *tomlfile.Value) *Usage {
	if !v.IsSet() {
		return nil
	}
	count := func(key string) int64 { return int64(amount.TokenCount(v.Get(key), 0)) }
	return &Usage{Input: count("input"), CacheRead: count("cache_read"), CacheWrite: count("cache_write"), Output: count("output")}
}
