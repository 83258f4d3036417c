package rehearsal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	_, err := rehearsal.Parse("script.toml", []byte(`[[reply]]
herd = "x"
matches = '(t\d+'
times = 0
delay = 2
call = [{ path = "a" }, { tool = "x", args = "{}", more = 1 }, { tool = "x", args = [1] }, { tool = "x", n = nan }]

[[reply]]
matches = '(t\d+)'
say = "$1x"
call = [{ tool = "shell", command = "cd $HOME" }]
usage = { input = -1 }

[[reply]]
say = "unheard"
error = { status = 600, kind = "qouta" }

[[reply]]
heard = 7
error = { message = "?" }

[[reply]]
error = { kind = "cut", status = 500 }
`))
	want := `script.toml:2: unknown key "herd" in [[reply]]
  did you mean "heard"?
script.toml:3: reply.matches is not a regular expression: error parsing regexp: missing closing ): '(t\d+'
  use RE2 syntax in single quotes, as in '\[task (t\d+)\]'; for plain text, use heard
script.toml:4: reply.times cannot be 0
  use 1 or more
script.toml:5: reply.delay must be a length of time, not a number
  write delay = "90s", "5m" or "1h30m"
script.toml:6: missing key "tool" in [[reply.call]]
  add tool = …
script.toml:6: this call has both args and other arguments
  move them all into args = { … }
script.toml:6: reply.call.args must be a table or a string
  for an argument that is itself named args, write args = { args = … }
script.toml:6: an argument is nan or inf, which JSON cannot hold
  write all the arguments as a string: args = '…'
script.toml:10: reply.say uses $1x, but matches has no such group
  write $$ for a dollar sign, and ${1} where a letter, digit or _ follows
script.toml:11: reply.call uses $HOME, but matches has no such group
  write $$ for a dollar sign, and ${1} where a letter, digit or _ follows
script.toml:12: reply.usage.input cannot be -1
  use 0 or more
script.toml:15: say has no effect, because the error takes the reply's place
  remove it, or add in_stream = true to the error to send it after the reply has begun
script.toml:16: reply.error.kind cannot be "qouta"
  did you mean "quota"?
script.toml:16: 600 is not an HTTP status
  use one from 400 to 599
script.toml:19: reply.heard must be a string, not a number
  write heard = "…"
script.toml:20: the error has neither a kind nor a status
  add status = 500, or as its kind one of: auth, quota, rate_limit, context_overflow, overloaded, server, invalid, cut, length
script.toml:23: status has no effect with kind = "cut", which sends no error
  remove it`
	equal(t, "problems", strings.ReplaceAll(fmt.Sprint(err), "`", "'"), want)
}

func TestLoadReadsAFileSavedOnWindows(t *testing.T) {
	file := filepath.Join(t.TempDir(), "script.toml")
	_, err := rehearsal.Load(file)
	contains(t, fmt.Sprint(err), file+": there is no such file")

	must(t, os.WriteFile(file, []byte("\uFEFF[[reply]]\r\nsay = 'hi'\r\n"), 0o600))
	_, err = rehearsal.Load(file)
	must(t, err)
}

func TestTheManualsScriptsAreValid(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/getting-started.md")
	must(t, err)
	examples := regexp.MustCompile("(?s)```toml script\r?\n(.*?)```").FindAllSubmatch(manual, -1)
	equal(t, "has examples", len(examples) > 0, true)
	for i, example := range examples {
		_, err := rehearsal.Parse(fmt.Sprint("example ", i+1), example[1])
		must(t, err)
	}
}

func TestAScriptsPatternsHaveALimitTogether(t *testing.T) {
	_, err := rehearsal.Parse("script.toml", []byte(strings.Repeat("[[reply]]\nmatches = '(a|b){1000}x'\n", 2000)))
	contains(t, fmt.Sprint(err), "reply.matches takes the file's regular expressions past 250000 steps")
	equal(t, "problems", strings.Count(fmt.Sprint(err), "script.toml:"), 1)
}

func TestAScriptsWarningsPastAHundredAreCounted(t *testing.T) {
	var text []byte
	for i := range 150 {
		text = fmt.Appendf(text, "[[reply]]\nrole = 'r%d'\n", i)
	}
	script, err := rehearsal.Parse("script.toml", text)
	must(t, err)
	warnings := script.Unmatched([]string{"lead"})
	equal(t, "warnings", len(warnings), 101)
	equal(t, "the last", warnings[100].Cause, "and 50 more, not shown")
}
