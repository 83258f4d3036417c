package lines

import (
	"flag"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Set before the command line is parsed, so that it can choose another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

// texts joins tokens and runs of filler whose lengths fall around every size
// that the package treats specially.
func texts(tokens ...string) *rapid.Generator[string] {
	filler := rapid.Custom(func(t *rapid.T) string {
		n := rapid.SampledFrom([]int{12, 512, headSize, readSize}).Draw(t, "near")
		return strings.Repeat("0123456789", readSize)[:n+rapid.IntRange(-10, 2).Draw(t, "off")]
	})
	token := rapid.SampledFrom(tokens)
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(token, token, token, filler), 0, 60), func(parts []string) string {
		return strings.Join(parts, "")
	})
}

var limits = rapid.OneOf(
	rapid.IntRange(0, 30), rapid.IntRange(headSize-12, headSize+12), rapid.IntRange(readSize-12, readSize+12), rapid.Just(1<<20))

// chunked delivers text in pieces whose sizes repeat.
type chunked struct {
	text  string
	sizes []int
	reads int
}

func chunk(t *rapid.T, text string) *chunked {
	size := rapid.OneOf(rapid.IntRange(1, 4), rapid.IntRange(1, 2*readSize))
	return &chunked{text: text, sizes: rapid.SliceOfN(size, 1, 5).Draw(t, "sizes")}
}

func (c *chunked) Read(b []byte) (int, error) {
	n := copy(b[:min(len(b), c.sizes[c.reads%len(c.sizes)])], c.text)
	c.text, c.reads = c.text[n:], c.reads+1
	if c.text == "" && (n == 0 || c.reads%2 == 0) { // EOF may come with data or after it
		return n, io.EOF
	}
	return n, nil
}

// repeated is an endless stream of a block that is never empty.
type repeated string

func (r repeated) Read(b []byte) (int, error) { return copy(b, r), nil }

func long(n int64) io.Reader { return io.LimitReader(repeated(strings.Repeat("x", readSize)), n) }

// silent stands for a stream that has nothing more to say yet.
type silent struct{ t *testing.T }

func (s silent) Read([]byte) (int, error) {
	s.t.Error("waited for input that was not needed")
	return 0, io.EOF
}

// framed is a line or an event in comparable form.
type framed struct {
	name, text string
	cut        int64
}

func clipped(name, text string, limit int) framed {
	if len(name)+len(text) <= limit {
		return framed{name: name, text: text}
	}
	head := min(len(text), limit, 4096)
	return framed{name, text[:head], int64(len(text) - head)}
}
