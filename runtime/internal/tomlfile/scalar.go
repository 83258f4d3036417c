package tomlfile

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agentrt/agentrt/internal/typed"
)

// Text returns a string, or def.
func (v *Value) Text(def string) string {
	if s, ok := as[string](v, "a string", `"…"`); ok {
		return s
	}
	return def
}

// Word returns a string without the spaces around it, or def. It reports an
// empty one, and what [Value.Exact] does. It is for names, where Text is for prose.
func (v *Value) Word(def string) string {
	s := strings.TrimFunc(v.Text(""), func(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) })
	if v.refuseLookalikes(s); !v.OK() {
		return def
	}
	if s == "" {
		v.Fail(v.Name()+" has an empty string", "fill it in, or remove it")
		return def
	}
	return s
}

// OneOf returns the choice that the value names, in any letter case, or def.
func (v *Value) OneOf(def string, choices ...string) string {
	s := v.Word("")
	if !v.OK() {
		return def
	}
	if slices.Contains(choices, s) { // choices may differ only in case
		return s
	}
	for _, choice := range choices {
		if strings.EqualFold(s, choice) {
			return choice
		}
	}
	v.Fail(fmt.Sprintf("%s cannot be %q", v.Name(), s), v.Suggest(s, choices))
	return def
}

// Bool returns true or false as written, or def.
func (v *Value) Bool(def bool) bool {
	if b, ok := as[bool](v, "true or false", "true, without quotes"); ok {
		return b
	}
	return def
}

// Int returns a whole number that is least or more, or def.
func (v *Value) Int(def, least int) int {
	n := v.Number(0)
	switch v.RefuseGroupingPoint(); {
	case !v.OK():
	case n != math.Trunc(n):
		v.Fail(v.Name()+" must be a whole number", "remove the fraction; to group digits, write 8_192")
	case n < float64(least):
		v.Fail(fmt.Sprintf("%s cannot be %.0f", v.Name(), n), fmt.Sprintf("use %d or more", least))
	case n > math.MaxInt32:
		v.Fail(v.Name()+" is too large", fmt.Sprintf("use %d or less", math.MaxInt32))
	default:
		return int(n)
	}
	return def
}

// Number returns a finite number, whole or not, or def.
func (v *Value) Number(def float64) float64 {
	if n, ok := v.data.(int64); ok {
		return float64(n)
	}
	n, ok := as[float64](v, "a number", "… in plain digits, without quotes or a unit")
	if !ok {
		return def
	}
	if math.IsNaN(n) || math.IsInf(n, 0) {
		v.Fail(v.Name()+" must be a finite number", "write it in digits")
		return def
	}
	return n
}

// Duration returns a length of time that is not negative, or def.
func (v *Value) Duration(def time.Duration) time.Duration {
	s, ok := as[string](v, "a length of time", `"90s", "5m" or "1h30m"`)
	if !ok {
		return def
	}
	switch d, ok := typed.Duration(s); {
	case !ok:
		v.Fail(v.Name()+" is not a length of time", typed.DurationHint)
	case d < 0:
		v.Fail(v.Name()+" cannot be negative", "remove the minus sign")
	default:
		return d
	}
	return def
}

// unexpanded is the start of a path that only a shell would understand.
var unexpanded = regexp.MustCompile(`^(?:\$\{?[A-Z_]+\}?|\$env:\w+|%\w+%|~\w+)(?:$|[/\\])`)

// Path returns an absolute path, or "". The value may be relative to the file's
// folder, or start with ~ for the home folder.
func (v *Value) Path() string {
	if strings.ContainsFunc(v.Text(""), unicode.IsControl) {
		v.Fail(v.Name()+` has a control character, as when the \t or \n of a Windows path is read as a tab or a new line`, backslashHint)
	}
	path, err := typed.Path(v.Word(""))
	switch {
	case !v.OK():
		return ""
	case err != nil:
		v.Fail(fmt.Sprintf("%s: %v", v.Name(), err), "write the path in full")
		return ""
	case unexpanded.MatchString(path):
		v.Fail(v.Name()+" starts with a variable or a user's name, which is not expanded", "write ~/ for your home folder, or the path in full; if a folder has that name, put ./ before it")
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(v.file.path), path)
}
