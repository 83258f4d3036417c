package contract

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestScrubCatchesPiecesOfPathsAndShortHostNames(t *testing.T) {
	for text, want := range map[string]string{
		`dir "/tmp/real24/tmp"`:                   `dir "/tmp"`,
		`"tmp/real28/tmp/case37/workspace"`:       `"/case/workspace"`,
		`"mp/real73/tmp/case2"`:                   `"/case"`,
		`"/tmp/.../case41/private"`:               `"/case/private"`,
		`"/tmp/case"`:                             `"/case"`,
		`{"hostname":"pc"}`:                       `{"hostname":"localhost"}`,
		`{"status":"disabled","serverName":"pc"}`: `{"status":"disabled","serverName":"localhost"}`,
		`{"serverName":"org","cwd":"/case/tmp"}`:  `{"serverName":"org","cwd":"/case/tmp"}`,
	} {
		if got := scrub(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestRecordingsHoldNoTraceOfTheirMachine(t *testing.T) {
	path := regexp.MustCompile(`(/|%2F|tmp-)(real|case)\d+|/tmp/(real|case)|"/(home|root|Users|var/folders)/`)
	host := regexp.MustCompile(`"(?:hostname|serverName)\\*":\\*"([\w.-]+)`)
	files, err := filepath.Glob("testdata/*/*.jsonl")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no recordings: %v", err)
	}
	for _, file := range files {
		for i, line := range strings.Split(contents(file), "\n") {
			if trace := path.FindString(line); trace != "" {
				t.Errorf("%s:%d holds the path %s", file, i+1, trace)
			}
			if name := host.FindStringSubmatch(line); name != nil && name[1] != "localhost" && name[1] != "org" {
				t.Errorf("%s:%d holds the host name %s", file, i+1, name[1])
			}
		}
	}
}
