package tools

import "strings"

// wildmatch reports whether a path matches a pattern as git reads it. That differs from the
// org file's globs: it goes by bytes, has classes such as [[:digit:]], and has no braces.
func wildmatch(pattern, name string) bool {
	// After a mismatch the last star takes one more byte, or else the last "**/" one more folder.
	type retry struct{ p, n int }
	var star, folders retry
	for p, n := 0, 0; p < len(pattern) || n < len(name); {
		if rest := strings.TrimLeft(pattern[p:], "*"); len(rest) < len(pattern[p:]) {
			deep := len(pattern[p:])-len(rest) > 1 && (p == 0 || pattern[p-1] == '/')
			switch p = len(pattern) - len(rest); {
			case deep && rest == "":
				return true
			case deep && rest[0] == '/':
				p++
				star, folders = retry{}, retry{p, n}
			default:
				star = retry{p, n}
			}
			continue
		}
		if p < len(pattern) && n < len(name) {
			if rest, ok := matchByte(pattern[p:], name[n]); ok {
				p, n = len(pattern)-len(rest), n+1
				continue
			}
		}
		switch slash := strings.IndexByte(name[folders.n:], '/'); {
		case star.p > 0 && star.n < len(name) && name[star.n] != '/':
			star.n++
			p, n = star.p, star.n
		case folders.p > 0 && slash >= 0:
			star, folders.n = retry{}, folders.n+slash+1
			p, n = folders.p, folders.n
		default:
			return false
		}
	}
	return true
}

// matchByte holds b against the start of a pattern, which is no star.
func matchByte(pattern string, b byte) (rest string, ok bool) {
	switch pattern[0] {
	case '?':
		return pattern[1:], b != '/'
	case '[':
		rest, ok = matchSet(pattern[1:], b)
		return rest, ok && b != '/'
	}
	plain, rest := cutPlain(pattern)
	return rest, plain == b
}

// cutPlain undoes an escape. A backslash at the end gives 0, which is in no name.
func cutPlain(pattern string) (plain byte, rest string) {
	if pattern = strings.TrimPrefix(pattern, `\`); pattern == "" {
		return 0, ""
	}
	return pattern[0], pattern[1:]
}

// classes has the first and last byte of each range.
var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x01\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

// matchSet takes what follows a "[". A set that is not closed, or names an unknown class,
// matches nothing.
func matchSet(set string, b byte) (rest string, ok bool) {
	negated := strings.HasPrefix(set, "!") || strings.HasPrefix(set, "^")
	if negated {
		set = set[1:]
	}
	var from byte // the plain byte just read, if any
	for rest = set; rest != ""; {
		switch class, after, isClass := cutClass(rest); {
		case rest[0] == ']' && rest != set:
			return rest[1:], ok != negated
		case isClass && classes[class] == "":
			return "", false
		case isClass:
			for ranges := classes[class]; ranges != ""; ranges = ranges[2:] {
				ok = ok || ranges[0] <= b && b <= ranges[1]
			}
			from, rest = 0, after
		case rest[0] == '-' && from != 0 && !strings.HasPrefix(rest, "-]"):
			var to byte
			to, rest = cutPlain(rest[1:])
			from, ok = 0, ok || from <= b && b <= to
		default:
			from, rest = cutPlain(rest)
			ok = ok || from == b
		}
	}
	return "", false
}

func cutClass(set string) (class, rest string, ok bool) {
	if set, ok = strings.CutPrefix(set, "[:"); !ok {
		return "", "", false
	}
	class, rest, closed := strings.Cut(set, "]")
	class, ok = strings.CutSuffix(class, ":")
	return class, rest, ok && closed
}
