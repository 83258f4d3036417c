package tools

import (
	"os"
	"path"
	"slices"
	"strings"
)

// ignores are the rules of the ignore files above a folder, outermost first.
type ignores []ignoreRule

type ignoreRule struct {
	// folder holds the ignore file. It is empty or ends in a slash.
	folder, glob         string
	negated, foldersOnly bool
}

// maxIgnoreRules bounds the rules that each name is held against. Later ones are left out,
// which makes a search look in more files.
const maxIgnoreRules = 10_000

// maxIgnoreRule bounds the bytes of one rule, and so the time that it takes to match.
const maxIgnoreRule = 1 << 10

// with adds the rules of an ignore file, if it can be read, for a folder.
func (rules ignores) with(root *os.Root, folder, name string) ignores {
	text, err := file{root, path.Join(folder, name)}.load()
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if len(rules) == maxIgnoreRules {
			break
		}
		line = trimRule(line)
		if line == "" || line[0] == '#' || len(line) > maxIgnoreRule {
			continue
		}
		var rule ignoreRule
		if folder != "." {
			rule.folder = folder + "/"
		}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		rule.glob = strings.TrimPrefix(line, "/")
		rules = append(rules, rule)
	}
	return rules
}

// trimRule drops a line's ending, and the spaces before it unless they are escaped.
func trimRule(line string) string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	end := len(strings.TrimRight(line, " "))
	escapes := end - len(strings.TrimRight(line[:end], `\`))
	return line[:min(end+escapes%2, len(line))]
}

// cover reports whether a path is ignored: the last rule that matches decides.
func (rules ignores) cover(name string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isFolder || !rule.foldersOnly) && wildmatch(rule.glob, name[len(rule.folder):]) {
			return !rule.negated
		}
	}
	return false
}
