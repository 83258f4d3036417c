package sdk

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

const openTest = `{"type":"open","runner":"test","seed":"s"}`

type sessionFunc func(hostabi.Event)

func (f sessionFunc) Handle(event hostabi.Event) { f(event) }

// guestThat has one runner, which calls handle for each event after Open.
func guestThat(handle func(*Host)) *guest {
	return &guest{runners: []Runner{{
		Manifest: hostabi.Runner{Name: "test"},
		Open: func(h *Host, _ hostabi.Open) Session {
			return sessionFunc(func(hostabi.Event) { handle(h) })
		},
	}}}
}

// exchange returns each action of a step as its header and then its body.
func exchange(t *testing.T, g *guest, events ...string) (actions []string) {
	t.Helper()
	var batch []byte
	for _, header := range events {
		batch = hostabi.AppendFrame(batch, []byte(header), nil)
	}
	for frames := g.step(batch); len(frames) > 0; {
		header, body, rest, err := hostabi.CutFrame(frames)
		if err != nil {
			t.Fatal(err)
		}
		actions, frames = append(actions, string(header)+string(body)), rest
	}
	return actions
}

func wantActions(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheManifestListsEachRunner(t *testing.T) {
	got := string(guestThat(nil).describe())
	if want := `{"runners":[{"name":"test","title":"","kind":"","grants":{}}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASessionHearsOnlyKnownEventsAfterOpen(t *testing.T) {
	g := guestThat(func(h *Host) { h.Do(hostabi.Called{}) })
	got := exchange(t, g, `{"type":"timer"}`, openTest, `{"type":"later"}`, `{"later":{"type":"x"},"type":"timer"}`)
	wantActions(t, got, `{"type":"called"}`)
	wantActions(t, exchange(t, g))
}

func TestOpenStartsAfreshAndKeepsTheBatchsEarlierActions(t *testing.T) {
	g := guestThat(func(h *Host) { h.Do(hostabi.AskCall{ID: h.NewID()}) })
	got := exchange(t, g, openTest, `{"type":"timer"}`, `{"type":"timer"}`, openTest, `{"type":"timer"}`)
	wantActions(t, got, `{"type":"ask_call","id":1}`, `{"type":"ask_call","id":2}`, `{"type":"ask_call","id":1}`)
}

func TestFailEndsASessionUntilTheNextOpen(t *testing.T) {
	heard := 0
	g := guestThat(func(h *Host) {
		heard++
		h.Do(hostabi.Fail{Class: hostabi.FailAuth})
		h.Do(hostabi.Ready{})
	})
	for range 2 {
		wantActions(t, exchange(t, g, openTest, `{"type":"timer"}`, `{"type":"timer"}`), `{"type":"fail","class":"auth"}`)
	}
	if heard != 2 {
		t.Errorf("two sessions heard %d events", heard)
	}
}

func TestOpeningAnUnknownRunnerFails(t *testing.T) {
	wantActions(t, exchange(t, guestThat(nil), `{"type":"open","runner":"other"}`, `{"type":"timer"}`),
		`{"type":"fail","class":"fatal","message":"the module has no runner named other"}`)
}

func TestWriteLineSendsOneLineOfJSON(t *testing.T) {
	g := guestThat(func(h *Host) { h.WriteLine(3, Object{"text": "a\nb"}) })
	wantActions(t, exchange(t, g, openTest, `{"type":"timer"}`), `{"type":"write_stdin","process":3}{"text":"a\nb"}`+"\n")
}

func TestAPointerToAnActionPanicsRatherThanLoseItsFields(t *testing.T) {
	wantPanic(t, func() { new(Host).Do(&hostabi.Text{Body: []byte("hello")}) })
}

func TestUUIDsFollowFromTheSeed(t *testing.T) {
	g := guestThat(func(h *Host) { h.Do(hostabi.Log{Body: []byte(h.NewUUID())}) })
	draw := func(seed string) []string {
		return exchange(t, g, strings.Replace(openTest, `"s"`, seed, 1), `{"type":"timer"}`, `{"type":"timer"}`)
	}
	first, other := draw(`"a"`), draw(`"b"`)
	wantActions(t, draw(`"a"`), first...)
	if first[0] == first[1] || first[0] == other[0] {
		t.Errorf("a UUID repeats in %q and %q", first, other)
	}
	if !regexp.MustCompile(`}[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(first[0]) {
		t.Errorf("%s has no version 4 UUID", first[0])
	}
}
