package lines

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func readEvents(r io.Reader, limit int) ([]framed, error) {
	var all []framed
	for events := NewEvents(r, limit); ; {
		e, err := events.Next()
		if err != nil {
			return all, err
		}
		all = append(all, framed{e.Name, string(e.Data), e.Cut})
	}
}

func TestEvents(t *testing.T) {
	for name, c := range map[string]struct {
		in   string
		want []framed
	}{
		"a name lasts for one event":   {"event: e\ndata: a\n\ndata: b\n\n", []framed{{name: "e", text: "a"}, {text: "b"}}},
		"data lines are joined":        {"data: a\ndata\ndata:  b\n\n", []framed{{text: "a\n\n b"}}},
		"empty data is an event":       {"data\n\n", []framed{{}}},
		"a name alone is none":         {"event: e\n\ndata:a\n\n", []framed{{text: "a"}}},
		"comments and other fields":    {": hi\nid: 1\nretry: 5\nData: x\ndata: a:b\n\n", []framed{{text: "a:b"}}},
		"all three endings":            {"data: a\rdata: b\r\ndata: c\n\r\n", []framed{{text: "a\nb\nc"}}},
		"only the first BOM":           {"\uFEFFdata: a\n\n\uFEFFdata: b\n\n", []framed{{text: "a"}}},
		"no blank line at the end":     {"data: a\n", []framed{{text: "a"}}},
		"an unfinished line drops all": {"data: a\ndata: b", nil},
		"the limit spans lines":        {"data: 12345\ndata: 67890\n\ndata: a\n\n", []framed{{text: "12345\n6789", cut: 1}, {text: "a"}}},
		"comments are not counted":     {":" + strings.Repeat("x", 99) + "\ndata: a\n\n", []framed{{text: "a"}}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readEvents(iotest.OneByteReader(strings.NewReader(c.in)), 10)
			if !errors.Is(err, io.EOF) || !slices.Equal(got, c.want) {
				t.Errorf("got %+v, %v; want %+v", got, err, c.want)
			}
		})
	}
}

// parseWhole is the standard's algorithm for a stream that is all in memory.
func parseWhole(text string, limit int) (events []framed) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	var name string
	var data []string
	for line := range strings.SplitSeq(text, "\n") {
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case line == "":
			if data != nil {
				events = append(events, clipped(name, strings.Join(data, "\n"), limit))
			}
			name, data = "", nil
		case field == "event":
			name = value[:min(len(value), limit, 4096)]
		case field == "data":
			data = append(data, value)
		}
	}
	return events
}

func TestEventsDoNotDependOnChunking(t *testing.T) {
	streams := texts("\ndata: ", "\n\n", "\rdata:", "\r\nevent: ", "\n", "\r", "\r\n", "data", ":", " ", "\uFEFF")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"data: ", "\uFEFFdata: ", "\uFEFF", ""}).Draw(t, "start") + streams.Draw(t, "text")
		limit := limits.Draw(t, "limit")
		want := parseWhole(text, limit)
		if got, err := readEvents(chunk(t, text), limit); !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestEventEndingInCRComesWithoutWaitingForLF(t *testing.T) {
	e, err := NewEvents(io.MultiReader(strings.NewReader("data: a\r\r"), silent{t}), 9).Next()
	if err != nil || string(e.Data) != "a" {
		t.Errorf("got %q, %v", e.Data, err)
	}
}

func TestBrokenStreamYieldsNoHalfEvent(t *testing.T) {
	in := io.MultiReader(strings.NewReader("data: a\n\ndata: b\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	got, err := readEvents(in, 9)
	if !errors.Is(err, io.ErrUnexpectedEOF) || !slices.Equal(got, []framed{{text: "a"}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func BenchmarkEventOf100MB(b *testing.B) {
	b.SetBytes(100e6)
	b.ReportAllocs()
	for b.Loop() {
		in := io.MultiReader(strings.NewReader("data: "), long(100e6), strings.NewReader("\n\n"))
		if e, err := NewEvents(in, 8<<20).Next(); err != nil || e.Cut == 0 {
			b.Fatal(e.Cut, err)
		}
	}
}
