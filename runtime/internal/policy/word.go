package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A word is what can be known of a shell word without running anything.
type word struct {
	// text has quotes and escapes resolved. Expansions stay as written.
	text string
	form form
	// prefix and suffix are the fixed ends of whatever the word becomes.
	prefix, suffix string
}

// A form says how much of a word is left to the running shell.
type form int

const (
	fixed   form = iota // nothing
	single              // part of its text: "$x"
	several             // also into how many words it turns: $x, *.go, {a,b}
)

// anything stands for arguments that come from elsewhere.
var anything = word{text: "…", form: several}

func literal(text string) word { return word{text, fixed, text, text} }

func join(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

// A wordReader builds a word from its parts, left to right.
type wordReader struct {
	source string
	text   strings.Builder
	form   form
	// text[from:to] spans all that is not fixed.
	from, to int
	// split is set once the shell may cut the word anywhere, so no end is fixed.
	split bool
	// stars are the offsets in text of each unquoted *.
	stars []int
}

func readWord(source string, w *syntax.Word) word {
	r := wordReader{source: source}
	r.read(w)
	return r.word()
}

func (r *wordReader) word() word {
	text := r.text.String()
	switch {
	case r.form == fixed:
		return literal(text)
	case r.split:
		return word{text: text, form: several}
	}
	return word{text, r.form, text[:r.from], text[r.to:]}
}

func (r *wordReader) read(w *syntax.Word) {
	braced := &syntax.Word{Parts: slices.Clone(w.Parts)}
	syntax.SplitBraces(braced)
	special := "*?"
	if slices.ContainsFunc(braced.Parts, is[*syntax.BraceExp]) {
		special += "{}"
	}
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			r.unquoted(part.Value, special)
		case *syntax.SglQuoted:
			r.singleQuoted(part)
		case *syntax.DblQuoted:
			r.doubleQuoted(part)
		case *syntax.ProcSubst, *syntax.ArithmExp:
			r.open(written(r.source, part), single)
		default:
			r.open(written(r.source, part), several)
			r.split = true
		}
	}
}

func (r *wordReader) unquoted(s, special string) {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
			r.text.WriteByte(s[i])
		case c == ']' && strings.Contains(r.text.String(), "["):
			r.open("]", several)
			r.from = min(r.from, strings.Index(r.text.String(), "["))
		case strings.IndexByte(special, c) >= 0:
			if c == '*' {
				r.stars = append(r.stars, r.text.Len())
			}
			r.open(string(c), several)
		default:
			r.text.WriteByte(c)
		}
	}
}

func (r *wordReader) singleQuoted(q *syntax.SglQuoted) {
	text, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{q}})
	if err != nil || q.Dollar && strings.Contains(q.Value, `\c`) { // expand leaves control escapes as they are
		r.open(q.Value, single)
		return
	}
	r.text.WriteString(text)
}

var doubleQuoteEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`", "\\\n", "")

func (r *wordReader) doubleQuoted(q *syntax.DblQuoted) {
	for _, part := range q.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			r.text.WriteString(doubleQuoteEscapes.Replace(lit.Value))
			continue
		}
		text := written(r.source, part)
		if is[*syntax.ParamExp](part) && strings.ContainsAny(text, "@!") { // "$@", "${list[@]}", "${!name}"
			r.open(text, several)
			r.split = true
		} else {
			r.open(text, single)
		}
	}
}

// open appends a part whose value is not known.
func (r *wordReader) open(text string, f form) {
	if r.form == fixed {
		r.from = r.text.Len()
	}
	r.text.WriteString(text)
	r.form, r.to = max(r.form, f), r.text.Len()
}

func is[T syntax.WordPart](part syntax.WordPart) bool {
	_, ok := part.(T)
	return ok
}

// written returns a node as its source has it.
func written(source string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(source))
	return source[min(int(node.Pos().Offset()), end):end]
}

func first(words []word) word {
	if len(words) == 0 {
		return word{}
	}
	return words[0]
}
