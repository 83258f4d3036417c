package tools

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/policy"
)

func TestReadReturnsTheLinesAskedFor(t *testing.T) {
	r := newRole(t, open, files{"d/a": "1\n2\n3", "empty": "", "binary": "a\x00b", "latin": "caf\xe9\n"})
	r.gets("read_file", args{"path": "d/a"}, "1\n2\n3")
	r.gets("read_file", args{"path": r.path("d/a"), "offset": 2, "limit": nil}, "2\n3")
	r.gets("read_file", args{"path": "d/a", "offset": 2, "limit": 1}, "2\n[lines 2-2 shown; go on with offset=3]")
	r.gets("read_file", args{"path": "d/a", "limit": 3}, "1\n2\n3")
	r.gets("read_file", args{"path": "empty"}, "[the file is empty]")
	r.gets("read_file", args{"path": "latin"}, "caf?\n")
	r.gets("read_file", args{"path": "."}, "binary\nd/\nempty\nlatin\n")
	r.fails("read_file", args{"path": "d/a", "offset": 4}, "past the end, at line 3")
	r.fails("read_file", args{"path": "d/a", "column": 3}, "past the end of line 1")
	r.fails("read_file", args{"path": "binary"}, "binary file of 3 bytes")
	r.fails("read_file", args{"path": "missing"}, "missing: file does not exist")
	r.fails("read_file", args{"path": "../a"}, "outside the workspace")
}

func TestFollowingTheNotesReadsAllOfALargeFile(t *testing.T) {
	want := strings.Repeat("a short line\n", 5000) + strings.Repeat("€", 50_000) + "\n" + strings.Repeat("x", maxBody) + "\nend"
	r := newRole(t, open, files{"large": want})
	note := regexp.MustCompile(`(?:\n\[line \d+ is cut here|\[lines \S+ shown); go on with offset=(\d+)(?:, column=(\d+))?]$`)
	var got strings.Builder
	for next := (args{"path": "large"}); ; {
		text := r.call("read_file", next).Text
		m := note.FindStringSubmatch(text)
		if m == nil {
			got.WriteString(text)
			break
		}
		got.WriteString(strings.TrimSuffix(text, m[0]))
		next["offset"], _ = strconv.Atoi(m[1])
		next["column"], _ = strconv.Atoi(m[2])
	}
	if got.String() != want {
		t.Errorf("the pages add up to %d bytes that differ from the file's %d", got.Len(), len(want))
	}
}

func TestAListingHidesWhatTheRoleMayNotRead(t *testing.T) {
	r := newRole(t, policy.Rules{Read: []string{"src/**", "*.md"}}, files{"src/a": "", "secret/key": "", ".env": "", "README.md": ""})
	r.gets("read_file", args{"path": "."}, "README.md\nsrc/\n")
	r.fails("read_file", args{"path": "secret"}, `You may read only "src/**", "*.md"`)
}

func TestWriteMakesFoldersAndLeavesNothingElse(t *testing.T) {
	r := newRole(t, open, nil)
	r.gets("write_file", args{"path": "a/b/c", "content": "long text"}, "Wrote 9 bytes to a/b/c.")
	r.gets("write_file", args{"path": r.path("a/b/c"), "content": "x"}, "Wrote 1 byte to a/b/c.")
	r.fails("write_file", args{"path": "a/b", "content": ""}, "is a folder")
	r.fails("write_file", args{"path": "a/b/c/d", "content": ""}, "a/b/c/d: ")
	r.holds("a/b/c", "x")
	r.gets("read_file", args{"path": "a/b"}, "c\n")
}

func TestEditNeedsExactlyOneMatch(t *testing.T) {
	const text = "one\ntwo\ntwo\naaa\n"
	r := newRole(t, open, files{"a": text, "binary": "one\x00", "huge": ""})
	r.must(os.Truncate(r.path("huge"), 2*maxEditBytes))
	r.fails("edit_file", args{"path": "a", "old": "three", "new": "3"}, "0 times")
	r.fails("edit_file", args{"path": "a", "old": "two", "new": "2"}, "2 times, first at line 2 and last at line 3")
	r.fails("edit_file", args{"path": "a", "old": "aa", "new": "b"}, "2 times")
	r.fails("edit_file", args{"path": "binary", "old": "one", "new": "1"}, "binary")
	r.fails("edit_file", args{"path": "huge", "old": "one", "new": "1"}, "16 MiB")
	r.fails("edit_file", args{"path": "missing", "old": "one", "new": "1"}, "does not exist")
	r.holds("a", text)
	r.gets("edit_file", args{"path": "a", "old": "two\naaa\n", "new": ""}, "Edited a at line 3.")
	r.holds("a", "one\ntwo\n")
}

func TestEditKeepsTheLineEndingsOfAFile(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{"a\r\nb\r\n", "a\nb", "x\ny", "x\r\ny\r\n"},
		{"a\r\nb\r\n", "a\r\nb", "x\r\ny", "x\r\ny\r\n"},
		{"a\r\nb\r\n", "b", "x\ny", "a\r\nx\r\ny\r\n"},
		{"a\r\nb\r\n", "\nb", "\nx", "a\r\nx\r\n"},
		{"a\nb\nc\r\nd\n", "c\nd", "x\ny", "a\nb\nx\r\ny\n"},
		{"a\r\nb\r\nc\nd\r\n", "c\nd", "x\ny", "a\r\nb\r\nx\ny\r\n"},
	} {
		r := newRole(t, open, files{"a": c.text})
		r.call("edit_file", args{"path": "a", "old": c.old, "new": c.new})
		r.holds("a", c.want)
	}
}

func TestRolesThatEditOneFileAtOnceLoseNoEdit(t *testing.T) {
	var text string
	for i := range 20 {
		text += fmt.Sprintf("open %d\n", i)
	}
	r := newRole(t, open, files{"list": text})
	var roles sync.WaitGroup
	for line := range strings.Lines(text) {
		call := r.prepare("edit_file", args{"path": "list", "old": line, "new": strings.Replace(line, "open", "done", 1)})
		roles.Go(func() { call.Run(t.Context()) })
	}
	roles.Wait()
	r.holds("list", strings.ReplaceAll(text, "open", "done"))
}
