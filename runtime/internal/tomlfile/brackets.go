package tomlfile

import (
	"fmt"
	"regexp"
)

func (o *outliner) value(v *Value, depth int) bool {
	o.skipSpace()
	switch {
	case depth > maxDepth:
		v.Fail(fmt.Sprintf("lists and tables are nested more than %d deep", maxDepth), "check the brackets")
		o.file.partial = true
		return false
	case o.take("["):
		v.data = &list{}
		return o.elements(v, "]", startsStatement, func() bool { return o.value(v.add(o.line), depth+1) })
	case o.take("{"):
		v.data = &table{origin: byBraces}
		return o.elements(v, "}", startsHeader, func() bool { return o.pair(v, depth+1) })
	}
	return o.literal(v, depth > 0)
}

// elements reads what stands between brackets or braces. A line for which
// outside holds shows that the closer was forgotten.
func (o *outliner) elements(v *Value, closer string, outside func(string) bool, element func() bool) bool {
	multiline := o.atLineEnd()
	for separated := true; ; {
		before := o.cursor
		o.skipBlank()
		newLine := o.line > before.line
		switch {
		case o.take(closer):
			return true
		case o.rest != "" && o.pastLimit():
			v.failed = true
			return false
		case !separated && o.take(","):
			separated = true
			continue
		case o.rest == "", newLine && outside(o.rest),
			newLine && !multiline && !separated && startsStatement(o.rest):
			v.Fail(v.Name()+" is not closed", "add "+closer+" after its last item")
			o.cursor = before
			return false
		case !separated:
			o.file.report(before.line, fmt.Sprintf("%s needs a comma or %s here", v.Name(), closer), "put a comma between items, and "+closer+" after the last")
		}
		if separated = !element(); separated {
			v.failed, o.file.partial = true, true
			if !multiline {
				return false
			}
			o.skipLine()
		}
	}
}

var (
	keyLine    = regexp.MustCompile(`^[\w.-]+[ \t]*=`)
	headerLine = regexp.MustCompile(`^\[\[?([A-Za-z][\w.-]*)\]\]?[ \t]*(?:#|\n|$)`)
)

func startsStatement(text string) bool { return keyLine.MatchString(text) || startsHeader(text) }

// startsHeader tells [limits] from a list within a list, such as [true].
func startsHeader(text string) bool {
	match := headerLine.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	_, isValue := decodeLiteral(match[1])
	return !isValue
}
