//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// The rehearsal and each recipe of docs/getting-started.md have a script in testdata/recipes,
// which runs the files and commands that the page shows.
func init() {
	scriptPatterns = append(scriptPatterns, "testdata/recipes/*.txtar")
	systemCommands["recipe"], systemCommands["rehearse"], systemCommands["follow"] = cmdRecipe, cmdRehearse, cmdFollow
}

var (
	codeBlock     = regexp.MustCompile("(?ms)^```(toml|toml script|sh)\n(.*?)^```$")
	providerTable = regexp.MustCompile(`(?m)^\[providers\.[\w-]+\].*$`)
)

// recipe HEADING [OLD NEW]... takes up the section whose heading begins so, with each OLD
// replaced. Its toml blocks become org.toml and script.toml, and its sh blocks wait for follow.
func cmdRecipe(ts *testscript.TestScript, _ bool, args []string) {
	page, err := os.ReadFile("../../docs/getting-started.md")
	ts.Check(err)
	_, section, found := strings.Cut(string(page), "## "+args[0])
	if !found {
		ts.Fatalf("the page has no section %q", args[0])
	}
	section, _, _ = strings.Cut(section, "\n##")
	for i := 1; i < len(args); i += 2 {
		if !strings.Contains(section, args[i]) {
			ts.Fatalf("the section has no %q", args[i])
		}
	}
	steps := 0
	for _, block := range codeBlock.FindAllStringSubmatch(strings.NewReplacer(args[1:]...).Replace(section), -1) {
		switch block[1] {
		case "toml":
			ts.Check(os.WriteFile(ts.MkAbs("org.toml"), []byte(block[2]), 0o600))
		case "toml script":
			ts.Check(os.WriteFile(ts.MkAbs("script.toml"), []byte(block[2]), 0o600))
		default:
			steps++
			ts.Setenv("STEP"+strconv.Itoa(steps), block[2])
		}
	}
}

// rehearse SCRIPT has a script answer for each provider table of org.toml, and keeps the
// run from waiting for free memory.
func cmdRehearse(ts *testscript.TestScript, _ bool, args []string) {
	script := "\nscript = " + strconv.Quote(filepath.ToSlash(ts.MkAbs(args[0])))
	org := providerTable.ReplaceAllStringFunc(ts.ReadFile("org.toml"), func(table string) string { return table + script })
	ts.Check(os.WriteFile(ts.MkAbs("org.toml"), []byte(org+"\n[memory]\nreserve = \"0B\"\n"), 0o600))
}

// follow N CODE runs the section's Nth sh block, to the first command that fails, and
// checks its exit code.
func cmdFollow(ts *testscript.TestScript, _ bool, args []string) {
	step := ts.Getenv("STEP" + args[0])
	if step == "" {
		ts.Fatalf("the section has no sh block %s", args[0])
	}
	ts.Logf("%s", step)
	checkExit(ts, args[1], ts.Exec("sh", "-ec", step))
}
