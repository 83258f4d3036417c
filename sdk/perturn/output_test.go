package perturn

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

func TestOutputIsBoundedAndSaysWhatItCut(t *testing.T) {
	line := func(text string) hostabi.Line { return hostabi.Line{Body: []byte(text)} }
	almost := strings.Repeat("x", maxOutput-1)
	for name, c := range map[string]struct {
		lines []hostabi.Line
		want  string
	}{
		"short":             {[]hostabi.Line{line("a"), line(""), line(" b")}, "a\n\n b"},
		"just fits":         {[]hostabi.Line{line(almost + "y")}, almost + "y"},
		"later lines":       {[]hostabi.Line{line(almost), line("abc"), line("d")}, almost + "\n[6 more bytes of output were left out]"},
		"blank lines":       {[]hostabi.Line{line(almost + "y"), line(""), line("")}, almost + "y\n[2 more bytes of output were left out]"},
		"within a letter":   {[]hostabi.Line{line(almost + "é")}, almost + "\n[3 more bytes of output were left out]"},
		"a line cut before": {[]hostabi.Line{{Body: []byte("a"), Cut: 9}, line("b")}, "a\n[12 more bytes of output were left out]"},
	} {
		t.Run(name, func(t *testing.T) {
			var out Output
			for _, l := range c.lines {
				out.Add(l)
			}
			if got := string(out.Take()); got != c.want {
				t.Errorf("got %d bytes ending %q, want %d", len(got), got[max(len(got)-50, 0):], len(c.want))
			}
			if rest := out.Take(); len(rest) > 0 {
				t.Errorf("%d bytes outlived Take", len(rest))
			}
		})
	}
}
