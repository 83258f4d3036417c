package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

const (
	// maxRefusals keeps a search through forbidden folders from earning a page of them.
	maxRefusals = 3
	maxLookups  = 20
	maxPath     = 1 << 10
	// lookBack is how many lines above a bare "Permission denied" may name its path.
	lookBack = 3
)

var (
	refused = regexp.MustCompile(`(?i)permission denied|operation not permitted|\bEACCES\b|\bEPERM\b`)
	// A login shell goes on without its start-up files, which often hold keys.
	beside  = regexp.MustCompile(`\(publickey|^\S*sh: \S+/\.(bash_profile|bash_login|bash_logout|bashrc|profile|zshenv|zprofile): `)
	writing = regexp.MustCompile(`(?i)creat|mkdir|writ|touch|remov|unlink|rename|lock`)
	// mention matches a quoted name, a word with a slash, and the word before the error.
	mention = regexp.MustCompile("(?:^|[\\s(])['\"`‘]([^'\"`’]+)['\"`’]|([^\\s'\"`:,()]*/[^\\s'\"`:,()]*)|([^\\s:]+): (?i:permission|operation)")
)

// Refusals explains the errors in a command's output that the sandbox has caused,
// and says which key would allow each. No system reports them to an ordinary user,
// so it goes by what programs print, and checks that against the sandbox.
func (b *Box) Refusals(output string) []string {
	if b == nil || !refused.MatchString(output) {
		return nil
	}
	var refusals []string
	lines, lookups := strings.Split(output, "\n"), 0
	for i, line := range lines {
		if !refused.MatchString(line) || beside.MatchString(line) {
			continue
		}
		path, where := mentioned(lines[max(0, i-lookBack) : i+1])
		if path == "" || len(path) > maxPath {
			continue
		}
		if !filepath.IsAbs(path) {
			path = b.needs.Dir + "/" + path // not cleaned, as ".." may follow a link
		}
		text := b.refusal(realpath.Of(path), writing.MatchString(strings.ReplaceAll(where, path, "")))
		if text != "" && !slices.Contains(refusals, text) {
			refusals = append(refusals, text)
		}
		if lookups++; len(refusals) == maxRefusals || lookups == maxLookups {
			break
		}
	}
	return refusals
}

// MayHaveRefused is false for output in which no [Box.Refusals] finds any.
func MayHaveRefused(output string) bool { return refused.MatchString(output) }

// Footnotes returns refusals as lines to follow the output that they explain.
func Footnotes(refusals []string) string {
	var text strings.Builder
	for _, refusal := range refusals {
		text.WriteString("\n[" + refusal + "]")
	}
	return text.String()
}

// mentioned returns the last path in the lines, and its line. Earlier ones tend to
// name the program, or the source of a copy.
func mentioned(lines []string) (path, line string) {
	for _, line := range slices.Backward(lines) {
		var bare string
		for _, match := range slices.Backward(mention.FindAllStringSubmatch(line, -1)) {
			if name := match[1] + match[2] + match[3]; strings.Contains(name, "/") {
				return name, line
			} else if bare == "" {
				bare = name
			}
		}
		if bare != "" {
			return bare, line
		}
	}
	return "", ""
}

// refusal is empty if the sandbox is not why a path could not be used.
func (b *Box) refusal(path string, write bool) string {
	box, env := b.survey(), newEnvironment(b.needs.Env)
	access := box.Access(path)
	// The nearest that exists is what could be granted, and missing is next below it.
	nearest, missing := path, ""
	for !exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest, missing = filepath.Dir(nearest), nearest
	}
	info, err := os.Stat(nearest)
	write = write || access != proc.NoAccess || missing != "" || err == nil && info.Mode().Type() == fs.ModeSocket
	if missing != "" {
		access = box.Access(nearest)
	}
	split := slices.ContainsFunc(box.Hide, func(hole string) bool { return realpath.Within(hole, nearest) && hole != nearest }) && missing != ""
	if access == proc.WriteAccess && !split || !permitted(nearest, write) {
		return ""
	}

	verb, key := "reading", "sandbox_read"
	if write {
		verb, key = "writing", "sandbox_write"
	}
	text := fmt.Sprintf("the sandbox forbids %s %s; ", verb, env.abbreviate(path))
	if write && (nearest == realpath.Of("/tmp") || nearest == realpath.Of("/var/tmp")) {
		text += "temporary files belong in $TMPDIR; "
	}
	switch {
	case write && b.needs.ReadOnly && realpath.Within(path, realpath.Of(b.needs.Dir)):
		return text + "the workspace is read-only under write = [], unless a folder in it is added to sandbox_write in " + b.needs.Table
	case b.site.inState(path):
		return text + "it belongs to agentrt, and no key allows that"
	case missing != "" && (split || env.coversHome(nearest)):
		return text + fmt.Sprintf("to allow it, the operator can create %q and add it to sandbox_write in %s", env.abbreviate(missing), b.needs.Table)
	}
	text += fmt.Sprintf("to allow it, the operator can add %q to %s in %s", env.abbreviate(nearest), key, b.needs.Table)
	if !write {
		text += ", or to sandbox_write if it is to be changed"
	}
	return text
}
