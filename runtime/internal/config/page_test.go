package config_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

func TestTheManualHasEveryKeyAndNoOther(t *testing.T) {
	page, _, _ := strings.Cut(readText(t, "../../../docs/org-file.md"), "\n## How a team works")
	keys := keysAskedFor(t)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !regexp.MustCompile("`" + key + "`|[{,] " + key + ` = |\[` + key + `[].]`).MatchString(page) {
			t.Errorf("the page lacks the key %s", key)
		}
	}
	tables := regexp.MustCompile(`(?m)^\| Key \|.*\n.*\n(?:\|.*\n)+`).FindAllString(page, -1)
	if len(tables) == 0 {
		t.Fatal("the page has no table of keys")
	}
	for row := range strings.Lines(strings.Join(tables, "")) {
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(strings.Split(row, "|")[1], -1) {
			if !keys[name[1]] {
				t.Errorf("the page has the key %s, which nothing reads", name[1])
			}
		}
	}
}

// keysAskedFor finds them in the source, since which of them a load asks for depends on the file.
func keysAskedFor(t *testing.T) map[string]bool {
	keys := map[string]bool{}
	for _, setting := range []hostabi.Setting{
		hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingContextWindow, hostabi.SettingMaxOutput,
	} {
		keys[string(setting)] = true
	}
	names, _ := filepath.Glob("*.go") // the pattern is valid
	for _, name := range names {
		if name == "lock.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, call := range regexp.MustCompile(`\.Get\("(\w+)"\)`).FindAllStringSubmatch(readText(t, name), -1) {
			keys[call[1]] = true
		}
	}
	return keys
}

func readText(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
