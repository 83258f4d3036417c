package admit

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

// In a transcript, indented lines are what the queue answers to the line above.
// Sizes are in MiB, and a blank line begins a new story. A claim is named
// [pool/]role[.suffix].
func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := strings.ReplaceAll(string(data), "\r\n", "\n")
			got := replay(want)
			if *update {
				equal(t, os.WriteFile(file, []byte(got), 0o644), nil)
			} else if got != want {
				t.Errorf("the queue now answers as follows; -update accepts that\n%s", got)
			}
		})
	}
}

func replay(transcript string) string {
	var out strings.Builder
	s := newStory()
	for line := range strings.Lines(transcript) {
		switch line[0] {
		case ' ':
		case '\n':
			s = newStory()
			fallthrough
		case '#':
			out.WriteString(line)
		default:
			out.WriteString(line)
			for _, answer := range s.step(strings.Fields(line)) {
				fmt.Fprintln(&out, "   ", strings.ReplaceAll(answer, "\n", "\n    "))
			}
		}
	}
	return out.String()
}

type story struct {
	queue
	clock time.Time
	pools map[string]*account
	named map[string]*claim
	names map[*claim]string
}

func newStory() *story {
	return &story{clock: time.Unix(1, 0), pools: map[string]*account{}, named: map[string]*claim{}, names: map[*claim]string{}}
}

func (s *story) locate(name string) (_ *account, role string) {
	pool, role, found := strings.Cut(name, "/")
	if !found {
		pool, role = "", name
	}
	if s.pools[pool] == nil {
		s.pools[pool] = &account{watched: map[string]int{}}
	}
	role, _, _ = strings.Cut(role, ".")
	return s.pools[pool], role
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (s *story) step(words []string) (answers []string) {
	size := func(i int) int64 { return must(strconv.ParseInt(words[i], 10, 64)) * mib }
	has := func(word string) bool { return slices.Contains(words[2:], word) }
	main, _ := s.locate("")
	switch verb := words[0]; verb {
	case "machine":
		s.reading.Machine = headroom.Space{Free: size(1), Total: size(3)}
	case "cgroup":
		s.reading.Cgroup = headroom.Space{Free: size(1), Total: size(3)}
	case "reserve":
		main.Reserve = size(1)
	case "limit":
		main.Limit = size(1)
	case "watch":
		main.watched[words[1]]++
	case "after":
		s.clock = s.clock.Add(must(time.ParseDuration(words[1])))
	case "sample":
		s.clock = s.clock.Add(beat)
		was := main.pressure.on
		if s.sample(); main.pressure.on != was {
			answers = append(answers, map[bool]string{true: "pressure begins", false: "pressure ends"}[!was])
		}
	case "line":
		for _, c := range s.line() {
			answers = append(answers, s.names[c]+": "+c.reason)
		}
	case "ask":
		pool, role := s.locate(words[1])
		r := Request{
			Role: role, Expect: size(2), Guess: has("guess"), Lead: has("lead"), Summoned: has("summoned"), Heavy: has("heavy"),
			Evict: func() {}, Overgrown: func(_, _ int64) {},
		}
		if has("limit") {
			r.Limit = size(len(words) - 1)
		}
		c := s.add(pool, r)
		s.named[words[1]], s.names[c] = c, words[1]
	case "uses":
		s.named[words[1]].measure(size(2))
	case "ready":
		s.named[words[1]].startEnds = time.Time{}
	case "release":
		s.remove(s.named[words[1]])
	case "finish": // a whole turn
		s.named[words[1]].enter(busy, s.clock)
		s.named[words[1]].enter(idle, s.clock)
	case "busy", "blocked", "idle":
		s.named[words[1]].enter(map[string]state{"busy": busy, "blocked": blocked, "idle": idle}[verb], s.clock)
	default:
		panic("unknown command " + verb)
	}
	for _, d := range s.decide(s.clock) {
		answers = append(answers, s.names[d.claim]+" "+describe(d))
	}
	return answers
}

func describe(d decision) string {
	return map[verdict]string{
		granted:   "starts with " + Size(d.claim.need),
		delayed:   "waits: " + d.claim.reason,
		refused:   "is refused: " + fmt.Sprint(d.err),
		evicted:   "is asked to park",
		overgrown: "is overgrown: " + Size(d.used) + " of " + Size(d.limit),
	}[d.verdict]
}
