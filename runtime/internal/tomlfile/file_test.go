package tomlfile_test

import (
	"os"
	"path/filepath"
	"slices"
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
