// Package safe makes text from agents, providers and plugins fit for a terminal.
// Such text must not move the cursor, reorder or hide what is around it, or pass
// for a line of agentrt's own.
package safe

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line returns text as one line. Each run of blanks becomes one space, or a mark
// if it held a line break.
func Line(text string) string {
	var parts []string
	for line := range strings.Lines(text) {
		if words := strings.FieldsFunc(trimBreak(line), blank); len(words) > 0 {
			parts = append(parts, escape(strings.Join(words, " "), readable))
		}
	}
	return strings.Join(parts, " ⏎ ")
}

// Lines returns the lines of prose. Put a margin before each.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, " \t\r\n")) {
		lines = append(lines, escape(strings.ReplaceAll(trimBreak(line), "\t", "    "), readable))
	}
	return lines
}

// Exact is like [Lines] for text that a person must judge: it drops nothing, and
// spells out every character that cannot be seen.
func Exact(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escape(line, visible)
		if rest, spaced := strings.CutSuffix(lines[i], " "); spaced {
			lines[i] = rest + `\x20`
		}
	}
	return lines
}

// JSON returns the same value with escapes for the characters that JSON lets
// stand but a terminal would act on. The input must be on one line.
func JSON(value []byte) []byte {
	out := make([]byte, 0, len(value)+1)
	for _, r := range string(value) {
		if readable(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

func trimBreak(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

func blank(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

// visible reports whether r is a space or leaves a mark of its own.
func visible(r rune) bool {
	const blankBraille = '\u2800'
	if r < utf8.RuneSelf {
		return unicode.IsPrint(r)
	}
	return unicode.IsPrint(r) && r != blankBraille &&
		!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// readable also admits the wider spaces, and the joiners and selectors without
// which some scripts and emoji fall apart.
func readable(r rune) bool {
	return visible(r) || unicode.In(r, unicode.Zs, unicode.Join_Control) || r == '\ufe0e' || r == '\ufe0f'
}

func escape(text string, keep func(rune) bool) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case keep(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
		text = text[size:]
	}
	return out.String()
}
