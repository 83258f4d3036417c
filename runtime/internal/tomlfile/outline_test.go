package tomlfile

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

func parsed(text string) *File {
	f := &File{name: "test.toml", homes: map[string]*Value{}}
	f.parse(text)
	return f
}

var validDocuments = []string{
	"",
	"a = 1 # no newline",
	`"quoted key".'literal key' . bare = "x # y"`,
	`"" = 'C:\dir\'`,
	"a = \"\"\"\nquotes \"\" \\\"\"\" \\\n  joined\"\"\"\"\"\nb = '''\n[x]\n''''\nc = \"\"\nd = ''",
	"n = [+1, -0.5, 1e3, 0xFF, 1_000, true, 1979-05-27 07:32:00Z, 07:32:00]",
	"a = [\n  [1],\n  [true]\n  , # ]\n  [false]\n  ,[[2]],\n]",
	"a = {\n  b = 1,\n  c.d = { e = [] },\n}\nf = {}",
	"[a.b.c]\nx = 1\n[a]\ny = 2\n[ a . d ]",
	"[t]\na.b = 1\na.c = 2\n[t.a.d]",
	"[[a]]\n[a.b]\nx = 1\n[[a.c]]\n[[a.c]]\n[[a]]\n[a.b]\nx = 2",
	"goal = \"“curly” inside\u00a0is text\"",
}

func TestValidTOMLHasNoProblems(t *testing.T) {
	for _, text := range validDocuments {
		if err := parsed(text).Err(); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
}

func FuzzOutlineAgreesWithTheLibrary(f *testing.F) {
	for _, text := range validDocuments {
		for cut := range len(text) {
			f.Add(text[:cut])
			f.Add(text[:cut] + text[cut+1:])
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = lineEnds.Replace(text)
		file := parsed(text)
		if file.Err() != nil {
			return
		}
		library := map[string]any{}
		if _, err := toml.Decode(text, &library); err != nil {
			t.Fatalf("accepted what the library refuses: %v", err)
		}
		got, gotErr := json.Marshal(file.Root().Any())
		want, wantErr := json.Marshal(library)
		if string(got) != string(want) {
			t.Errorf("got %s (%v), the library has %s (%v)", got, gotErr, want, wantErr)
		}
	})
}

func TestLimitsEndInOneClearMessage(t *testing.T) {
	for want, text := range map[string]string{
		"nested more than 32 deep":    "a = " + strings.Repeat("[", 100_000),
		"this is not a key":           strings.Repeat("a.", 100_000) + "a = 1",
		"too many syntax errors":      strings.Repeat("a = b\n", 100_000),
		"has more than 500000 values": "a = [" + strings.Repeat("[],", maxValues+2) + "]",
	} {
		problems := parsed(text).problems.Problems()
		if n := len(problems); n == 0 || n > MaxProblems+2 || !strings.Contains(problems[n-1].Cause, want) {
			t.Errorf("want %q last, got %v", want, problems)
		}
	}
}
