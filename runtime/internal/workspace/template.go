package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

// A template is what the .git of each of a run's trees is made from.
type template struct {
	Config string `json:"config"`
	// Exclude has what the user ignores beyond .gitignore files.
	Exclude string `json:"exclude"`
	// Tags is in the form of packed-refs. Builds often take their version from them.
	Tags    string `json:"tags"`
	Shallow string `json:"shallow"`
	// Objects are the folders that the repository keeps its objects in, its own first.
	Objects []string `json:"objects"`
}

// isolated keeps the user's and the system's configuration from git, with the
// programs that they may name.
var isolated = []string{"GIT_CONFIG_GLOBAL=" + nowhere, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"}

// alwaysIgnored is what merely running a program leaves behind. It differs from tree to
// tree, so any two roles would conflict in it.
const alwaysIgnored = "__pycache__/\n"

// chosenConfig begins the part of a template's Config that was not probed.
const chosenConfig = "[gc]\n\tauto = 0\n"

// probe makes a repository in folder, and returns its configuration, in which git has
// noted what the file system can do.
func probe(ctx context.Context, folder, objectFormat string) (string, error) {
	_, err := Terms{}.git(ctx, gitCall{
		args: []string{"init", "--quiet", "--template=", "--object-format=" + objectFormat, folder},
		env:  append([]string{"GIT_DEFAULT_REF_FORMAT=files"}, isolated...),
	})
	if err != nil {
		return "", err
	}
	probed, err := os.ReadFile(filepath.Join(folder, ".git", "config"))
	return string(probed), err
}

func (s survey) template(ctx context.Context, run home.Run) (t template, err error) {
	folder := filepath.Join(run.Ledgers(), "probe")
	defer os.RemoveAll(folder)
	probed, err := probe(ctx, folder, cmp.Or(s.settings["extensions.objectformat"], "sha1"))
	if err != nil {
		return t, err
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ").Replace
	t.Config = probed + chosenConfig + fmt.Sprintf("[user]\n\tname = \"%s\"\n\temail = \"%s\"\n[core]\n\tlongpaths = true\n", quote(s.Name), quote(s.Email))
	for _, key := range []string{"autocrlf", "eol"} {
		if value, ok := s.settings["core."+key]; ok {
			t.Config += fmt.Sprintf("\t%s = \"%s\"\n", key, quote(value))
		}
	}

	// Each of these files is there only if it is needed.
	read := func(name ...string) string {
		text, _ := plainfile.Read(filepath.Join(name...), maxGitFile)
		return string(text)
	}
	t.Exclude = alwaysIgnored + read(s.globalIgnores()) + "\n" + read(s.GitDir, "info", "exclude") + "\n"
	t.Shallow = read(s.GitDir, "shallow")
	t.Objects = []string{filepath.Join(s.GitDir, "objects")}
	counts, err := s.git(ctx, args("count-objects", "--verbose"))
	if err != nil {
		return t, err
	}
	for line := range strings.SplitSeq(counts, "\n") {
		if folder, ok := strings.CutPrefix(line, "alternate: "); ok {
			t.Objects = append(t.Objects, filepath.Clean(folder))
		}
	}
	if t.Tags, err = s.git(ctx, args("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")); t.Tags != "" {
		t.Tags += "\n"
	}
	return t, err
}

func (s survey) globalIgnores() string {
	userHome, _ := os.UserHomeDir()
	file := cmp.Or(s.settings["core.excludesfile"], filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(userHome, ".config")), "git", "ignore"))
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return filepath.Join(userHome, rest)
	}
	return file
}
