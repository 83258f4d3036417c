package sdk

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"reflect"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// This is only a default: the command line is read after it.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func anyText() *rapid.Generator[string] {
	anyBytes := rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })
	return rapid.OneOf(rapid.String(), anyBytes, rapid.StringOf(rapid.SampledFrom([]rune("\"\\\n\r\t\x00\x7f\u2028\u2029\ufffd"))))
}

func anyValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(),
		anyText().AsAny(), rapid.SliceOf(anyText()).AsAny(), rapid.MapOf(rapid.String(), anyText()).AsAny(),
	}
	if depth > 0 {
		inner := anyValue(depth - 1)
		object := rapid.Map(rapid.MapOfN(rapid.String(), inner, 0, 4), func(m map[string]any) Object { return m })
		kinds = append(kinds, object.AsAny(), rapid.SliceOfN(object, 0, 4).AsAny(), rapid.SliceOfN(inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestJSONMeansWhatTheStandardLibrarysDoes(t *testing.T) {
	values := rapid.SliceOfN(anyValue(3), 20, 20)
	rapid.Check(t, func(t *rapid.T) {
		v := values.Draw(t, "values")
		ours := JSON(v)
		theirs, err := json.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		var got, want any
		if err := json.Unmarshal(theirs, &want); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(ours, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %s (%v), want %s", ours, err, theirs)
		}
		if !utf8.Valid(ours) || bytes.ContainsAny(ours, "\r\n\u2028\u2029") {
			t.Fatalf("%q is not one line of UTF-8", ours)
		}
	})
}

func TestJSONSpelling(t *testing.T) {
	for want, v := range map[string]any{
		`{"a":1,"b":2,"c":3}`:   Object{"c": 3, "a": 1, "b": 2},
		`[{"x": 1},null]`:       []any{Raw(`{"x": 1}`), Raw("")},
		`"text\ufffd"`:          []byte("text\xff"),
		`[[],{}]`:               []any{[]string(nil), Object(nil)},
		`9223372036854775807`:   int64(math.MaxInt64),
		`[1000000,0.5,0,1e+21]`: []any{1e6, 0.5, 0.0, 1e21},
		`[null,null]`:           []any{math.NaN(), math.Inf(-1)},
	} {
		if got := JSON(v); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestJSONPanicsOnATypeThatItDoesNotTake(t *testing.T) {
	wantPanic(t, func() { JSON(Object{"a": struct{}{}}) })
}

func wantPanic(t *testing.T, f func()) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Error("there was no panic")
		}
	}()
	f()
}
