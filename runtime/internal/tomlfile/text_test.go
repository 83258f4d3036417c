package tomlfile_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestEncodingsAndLineEndsReadAlike(t *testing.T) {
	const clean = "# 目標\ngoal = \"\"\"\ncafé\n修正 🚀\"\"\"\nlast = 1\n"
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with BOM":    unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			file := read(t, encode(t, e, strings.ReplaceAll(clean, "\n", end)))
			goal, line := file.Get("goal").Text(""), file.Get("last").Place().Line
			if err := file.Err(); err != nil || goal != "café\n修正 🚀" || line != 5 {
				t.Errorf("%s, %q: goal %q, last key on line %d, error %v", name, end, goal, line, err)
			}
		}
	}
}

func TestWhatIsNotTextIsNamed(t *testing.T) {
	for _, tt := range []struct{ file, want string }{
		{filepath.Join(t.TempDir(), "gone.toml"), ": there is no such file"},
		{t.TempDir(), ": this is a folder"},
		{write(t, encode(t, charmap.Windows1252, "a = 1\nb = \"café\"\n")), ":2: this line is not UTF-8"},
		{write(t, encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "a = 1\n")), ": the file is not UTF-8 or UTF-16 text"},
		{write(t, "goal = \"a stray \x00 in UTF-8\"\n"), ": the file is not UTF-8 or UTF-16 text"},
		{write(t, strings.Repeat("#", 16<<20+1)), ": the file is larger than 16 MiB"},
	} {
		if _, err := tomlfile.Read(tt.file); err == nil || !strings.HasPrefix(err.Error(), tt.file+tt.want) {
			t.Errorf("got %v, want %s%s", err, tt.file, tt.want)
		}
	}
}
