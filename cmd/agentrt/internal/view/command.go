package view

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// DefaultFile is the org file of a command that names none.
const DefaultFile = "org.toml"

// A File is an org file as the user named it. It spells the commands that they
// can type next.
type File string

// Command returns the line that runs a command on this file.
func (f File) Command(words ...string) string {
	line := "agentrt " + strings.Join(words, " ")
	switch {
	case filepath.Clean(string(f)) == DefaultFile:
		return line
	case words[0] == "run" && !strings.HasPrefix(string(f), "-"):
		return line + " " + shellWord(string(f))
	}
	return line + " -f " + shellWord(string(f))
}

// suggestion is how the runtime, which knows no command line, ends a next step.
var suggestion = regexp.MustCompile(`with: agentrt ([a-z]+)( .*)?$`)

// Hint makes the commands in the runtime's next steps work on this file. It is not
// for text that an agent may have written.
func (f File) Hint(hint string) string {
	lines := strings.Split(hint, "\n")
	for i, line := range lines {
		if match := suggestion.FindStringSubmatch(line); match != nil {
			words := strings.Fields(match[1] + match[2])
			lines[i] = strings.TrimSuffix(line, match[0]) + "with: " + f.Command(words...)
		}
	}
	return strings.Join(lines, "\n")
}

func shellWord(path string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:", r) && r != os.PathSeparator
	}
	if !strings.ContainsFunc(path, special) {
		return path
	}
	if quoted, err := syntax.Quote(path, syntax.LangBash); err == nil && os.PathSeparator == '/' {
		return quoted
	}
	return `"` + path + `"`
}
