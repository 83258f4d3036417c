package policy

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A pattern is an entry of shell_allow or shell_deny. It is split into words as
// a command is. A * on its own stands for any number of words, and within a
// word for any text.
type pattern struct {
	source string
	words  []wordPattern
}

type wordPattern struct {
	text           string
	prefix, suffix string         // before the first * and after the last
	wild           *regexp.Regexp // nil without a *
}

// CheckPattern reports an entry of shell_allow or shell_deny that would not
// match what its author meant. The error says what to write instead.
func CheckPattern(source string) error {
	words := 0
	for _, err := range syntax.NewParser().WordsSeq(strings.NewReader(source)) {
		if err != nil {
			return errors.New("write the words of one command, with its quotes closed and without | ; & < > ( ): each command of a line is matched on its own")
		}
		words++
	}
	if words == 0 {
		return errors.New(`write a command, such as "go test *"`)
	}
	return nil
}

func parsePatterns(sources []string) []pattern {
	patterns := make([]pattern, len(sources))
	for i, source := range sources {
		patterns[i] = parsePattern(source)
	}
	return patterns
}

func parsePattern(source string) pattern {
	p := pattern{source: source}
	for w, err := range syntax.NewParser().WordsSeq(strings.NewReader(source)) {
		if err != nil {
			return splitPattern(source)
		}
		r := wordReader{source: source}
		r.read(w)
		text, start := r.text.String(), 0
		var pieces []string
		for _, star := range r.stars {
			pieces, start = append(pieces, text[start:star]), star+1
		}
		p.words = append(p.words, newWordPattern(append(pieces, text[start:])...))
	}
	return p
}

// splitPattern reads a pattern that is not shell syntax, such as "say it's *".
func splitPattern(source string) pattern {
	p := pattern{source: source}
	for field := range strings.FieldsSeq(source) {
		p.words = append(p.words, newWordPattern(strings.Split(field, "*")...))
	}
	return p
}

// newWordPattern takes the text around the wildcards.
func newWordPattern(pieces ...string) wordPattern {
	w := wordPattern{text: strings.Join(pieces, "*"), prefix: pieces[0], suffix: pieces[len(pieces)-1]}
	if len(pieces) > 1 {
		for i, piece := range pieces {
			pieces[i] = regexp.QuoteMeta(strings.ToValidUTF8(piece, "\uFFFD"))
		}
		w.wild = regexp.MustCompile("(?s)^" + strings.Join(pieces, ".*") + "$")
	}
	return w
}

func (w wordPattern) anyWords() bool { return w.wild != nil && w.text == "*" }

// fits reports whether arg matches whatever it turns into.
func (w wordPattern) fits(arg word) bool {
	if w.wild == nil || arg.text == w.text {
		return arg.text == w.text
	}
	if arg.form == fixed {
		return w.wild.MatchString(arg.text)
	}
	return w.text == w.prefix+"*"+w.suffix && strings.HasPrefix(arg.prefix, w.prefix) && strings.HasSuffix(arg.suffix, w.suffix)
}

// mightFit reports whether arg could turn into something that matches.
func (w wordPattern) mightFit(arg word) bool {
	if arg.form == fixed {
		return w.fits(arg)
	}
	return (strings.HasPrefix(w.prefix, arg.prefix) || w.wild != nil && strings.HasPrefix(arg.prefix, w.prefix)) &&
		(strings.HasSuffix(w.suffix, arg.suffix) || w.wild != nil && strings.HasSuffix(arg.suffix, w.suffix))
}

// A certainty is how sure a match has to be.
type certainty int

const (
	surely certainty = iota
	possibly
)

// matches runs the pattern as an automaton: reached[i] says that its first i
// words can account for the command so far.
func (p pattern) matches(command []word, c certainty) bool {
	reached := make([]bool, len(p.words)+1)
	next := make([]bool, len(reached))
	reached[0] = true
	for _, arg := range command {
		elastic := c == possibly && arg.form == several
		clear(next)
		for i, w := range p.words {
			switch {
			case !reached[i]:
			case w.anyWords():
				next[i], reached[i+1] = true, true
			case w.fits(arg) || c == possibly && w.mightFit(arg):
				next[i+1] = true
				reached[i+1] = reached[i+1] || elastic
			}
		}
		for i := range reached {
			reached[i] = next[i] || elastic && reached[i]
		}
	}
	for i, w := range p.words {
		reached[i+1] = reached[i+1] || reached[i] && w.anyWords()
	}
	return reached[len(p.words)]
}

// catches is matches for shell_deny, where it does not matter by which path a
// program is named.
func (p pattern) catches(command []word, c certainty) bool {
	if p.matches(command, c) {
		return true
	}
	name, known := program(command[0])
	if !known || len(p.words) == 0 {
		return false
	}
	if p.words[0].wild == nil {
		own, _ := program(literal(p.words[0].text))
		return own == name && pattern{words: p.words[1:]}.matches(command[1:], c)
	}
	return p.matches(slices.Concat([]word{literal(name)}, command[1:]), c)
}

// program returns the bare name of what a command's first word runs. It is in
// lower case, because on macOS and Windows RM finds rm.
func program(w word) (name string, known bool) {
	slash := strings.LastIndexAny(w.suffix, `/\`)
	if w.form == several || w.form == single && slash < 0 {
		return "", false
	}
	return strings.TrimSuffix(strings.ToLower(w.suffix[slash+1:]), ".exe"), true
}
