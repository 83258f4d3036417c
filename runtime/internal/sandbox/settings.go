package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/plainfile"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

const (
	npmSettings = "$HOME/.npmrc"
	maxSettings = 1 << 20
	gitPatience = 10 * time.Second
)

// credential finds a secret in a tool's settings. It errs towards finding one.
var credential = regexp.MustCompile(`(?i)_auth|authident|authorization|bearer|passw|passphrase|secret|token|api[-_.]?key|extraheader|^\s*key\b|://[^/\s]*(:[^/\s]*|[^/\s]{16})@|/t/[\w-]{16}`)

// unsafeSettings returns the toolchains' settings files that hold a credential, or are too
// large to tell.
func (e environment) unsafeSettings() []string {
	var unsafe []string
	for _, t := range toolchains {
		for _, file := range e.expand(strings.Fields(t.settings)) {
			if text, err := plainfile.Read(file, maxSettings); credential.Match(text) || errors.Is(err, plainfile.TooLargeError(maxSettings)) {
				unsafe = append(unsafe, file)
			}
		}
	}
	return unsafe
}

// copySettings returns the variables that point git and npm at copies of the user's
// settings without their credentials, and the files that those name.
// Where the original is granted there is no copy.
func (s *Site) copySettings(box *proc.Sandbox) (env, read []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.copied == nil || !exists(s.copies()) {
		if s.copied, err = s.writeCopies(); err != nil {
			return nil, nil, fmt.Errorf("copy your settings for the sandbox: %w", err)
		}
	}
	for _, c := range s.copied {
		if box.Access(c.original) == proc.NoAccess {
			env, read = append(env, c.variable+"="+filepath.Join(s.copies(), c.variable)), append(read, c.names...)
		}
	}
	return env, read, nil
}

type settingsCopy struct {
	variable, original, text string
	// names are the files that it refers to.
	names []string
}

func (s *Site) writeCopies() ([]settingsCopy, error) {
	env := newEnvironment(os.Environ())
	copies := []settingsCopy{gitCopy(env, s.Workspace)}
	for _, file := range env.expand([]string{npmSettings}) {
		if text, err := plainfile.Read(file, maxSettings); err == nil {
			lines := slices.DeleteFunc(strings.Split(string(text), "\n"), credential.MatchString)
			copies = append(copies, settingsCopy{variable: "NPM_CONFIG_USERCONFIG", original: file, text: strings.Join(lines, "\n")})
		}
	}
	if err := os.MkdirAll(s.copies(), 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(s.copies())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, c := range copies {
		if err := root.WriteFile(c.variable, []byte(c.text), 0o600); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

var (
	// Includes are already taken in. Signing needs a key, which is out of reach.
	gitKeyLeftOut = regexp.MustCompile(`^(include\.|includeif\.|(commit|tag|push)\.gpgsign$|tag\.forcesignannotated$)`)
	gitKeyOfFile  = regexp.MustCompile(`^(core\.(excludesfile|attributesfile|hookspath)|commit\.template|init\.templatedir|http\.sslcainfo)$`)
	gitQuoter     = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

// gitCopy asks git in the workspace, so that an identity for that folder counts. That
// git is not confined, so it is never one that an agent could have put on the PATH, as
// in the workspace's .venv/bin.
func gitCopy(env environment, workspace string) settingsCopy {
	c := settingsCopy{variable: "GIT_CONFIG_GLOBAL", original: filepath.Join(env["HOME"], ".gitconfig")}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	path := env.pathOutside(workspace)
	program := environment{"PATH": path}.find("git")
	for _, file := range env.expand([]string{"${GIT_CONFIG_GLOBAL:-$XDG_CONFIG_HOME/git/config:$HOME/.gitconfig}"}) {
		if program == "" || !exists(file) {
			continue
		}
		git := exec.CommandContext(ctx, program, "config", "--file", file, "--includes", "--list", "--null")
		git.Dir, git.Env = workspace, append(proc.Environ(), "PATH="+path)
		list, _ := git.Output() // without an identity, git says so when it needs one
		for entry := range strings.SplitSeq(string(list), "\x00") {
			key, value, valued := strings.Cut(entry, "\n")
			first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
			identity := key == "user.name" || key == "user.email"
			if first < 0 || gitKeyLeftOut.MatchString(key) || !identity && credential.MatchString(entry) {
				continue
			}
			section := key[:first]
			if first < last {
				section += ` "` + gitQuoter.Replace(key[first+1:last]) + `"`
			}
			if !valued {
				value = "true"
			}
			c.text += fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, key[last+1:], gitQuoter.Replace(value))
			if rest, ok := strings.CutPrefix(value, "~/"); ok {
				value = filepath.Join(env["HOME"], rest)
			}
			if gitKeyOfFile.MatchString(key) && !env.coversHome(realpath.Of(value)) {
				c.names = append(c.names, value)
			}
		}
	}
	return c
}
