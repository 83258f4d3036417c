package tomlfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

func write(t testing.TB, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "test.toml")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func read(t testing.TB, content string) *tomlfile.File {
	t.Helper()
	file, err := tomlfile.Read(write(t, content))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEveryKeyKnowsItsLine(t *testing.T) {
	file := read(t, `text = """
[not.a.header]
not_a_key = 1"""
a.b = 1 # [comment]
[[rule]]
say = "one"
[[rule]]
calls = [
  { tool = "x" },
  { tool = "y", args = { path = 'z' } },
]
[rule.error]
status = 429
`)
	rules := file.Get("rule").Tables()
	calls := rules[1].Get("calls").Tables()
	var lines []int
	for _, v := range []*tomlfile.Value{
		file.Get("text"), file.Get("a").Get("b"), rules[0].Get("say"), rules[1].Get("say"),
		calls[0].Get("tool"), calls[1].Get("tool"), calls[1].Get("args").Get("path"), rules[1].Get("error").Get("status"),
	} {
		lines = append(lines, v.Place().Line)
	}
	if want := []int{1, 4, 6, 7, 9, 10, 10, 13}; !slices.Equal(lines, want) {
		t.Errorf("lines = %v, want %v", lines, want)
	}
	if err := file.Err(); err != nil {
		t.Error(err)
	}
}

func TestListsOfTablesAreCheckedItemByItem(t *testing.T) {
	file := read(t, `[[rule]]
say = "hello"
last = "yes"
[[rule]]
sya = "bye"
heard = ["a", 2]
args = { any = { key = 1 } }
[step]
`)
	for _, rule := range file.Get("rule").Tables() {
		rule.Get("say").Required().Text("")
		rule.Get("last").Bool(false)
		rule.Get("heard").Texts()
		rule.Get("args").Any()
	}
	file.Get("step").Tables()

	problems, _ := errors.AsType[tomlfile.Problems](file.Err())
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%d: %s; %s", p.Line, p.Cause, p.Hint))
	}
	want := []string{
		`3: rule.last must be true or false, not a string; write last = true, without quotes`,
		`4: missing key "say" in [[rule]]; add say = …`,
		`5: unknown key "sya" in [[rule]]; did you mean "say"?`,
		`6: each item of rule.heard must be a string, not a number; write it as "…"`,
		`8: step must be a list of tables; write its header as [[step]]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
