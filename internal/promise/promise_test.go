package promise

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnAnswerMayGrowAndNothingElse(t *testing.T) {
	long := strings.Repeat("x", 600)
	answer := func(text, rest string) []byte { return fmt.Appendf(nil, `{"text":%q,%s} 7`, text, rest) }
	const rest = `"hint":"Go.","usd":null,"roles":[{"id":"dev"}]`
	release := Release(t.TempDir())
	defer func(was string) { *recording = was }(*recording)
	*recording = release.Name()
	if err := release.Answers("a", answer(long, rest), "hint"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, rest, want string }{
		{long, `"hint":"Walk.","usd":null,"roles":[{"id":"dev","new":1}],"more":2`, "<nil>"},
		{long + "y", rest, "a[0].text was (600 bytes"},
		{long, `"hint":1,"usd":null,"roles":[{"id":"dev"}]`, "a[0].hint was Go., and is now of another kind"},
		{long, `"hint":"Go.","roles":[{"id":"dev"}]`, "a[0].usd is gone"},
		{long, `"hint":"Go.","usd":0,"roles":[{"id":"dev"}]`, "a[0].usd was"},
		{long, `"hint":"Go.","usd":null,"roles":[]`, "a[0].roles had 1 items, and now has 0"},
		{long, `"hint":"Go.","usd":null,"roles":[{"id":"qa"}]`, "a[0].roles[0].id was dev, and is now qa"},
		{long, `"hint":`, "this is not JSON"},
	} {
		if got := fmt.Sprint(release.Answers("a", answer(c.text, c.rest), "hint")); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.rest, got, c.want)
		}
	}
}

func TestOnlyTheReleaseBeingRecordedIsWrittenTo(t *testing.T) {
	if _, err := Release(t.TempDir()).Fixture("list.txt", []byte("new")); !os.IsNotExist(err) {
		t.Errorf("got %v, want that the fixture is missing", err)
	}
}

func TestFieldsFollowTheJSONForm(t *testing.T) {
	type inner struct {
		Time time.Time `json:"time,omitzero"`
	}
	type outer struct {
		inner
		Prices map[string]*float64 `json:"prices"`
		Parts  []outer             `json:"parts,omitempty"`
		Raw    json.RawMessage     `json:"raw,omitempty"`
		Left   bool                `json:"-"`
		Count  time.Duration
	}
	got := slices.Compact(slices.Sorted(slices.Values(Fields("x", reflect.TypeFor[outer]()))))
	want := []string{"x object", "x.Count always", "x.Count integer", "x.parts[] nested", "x.prices always", "x.prices.* number", "x.raw any", "x.time string"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
