//go:build dist

package main

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

var dist = flag.String("dist", "", `the folder that "make test-dist" has built the packages into`)

const (
	modulePath = "github.com/agentrt/agentrt"
	checkout   = "../../../.."
	// awkward is in the path of each program, home and org.
	awkward = "Zoë's 世界 & co"
	nobody  = 65534
)

func TestTheDemoRunsHoweverTheProgramWasInstalled(t *testing.T) {
	site, err := os.MkdirTemp("", "agentrt-dist-") //nolint:usetesting // That of t.TempDir is closed to other users.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(site)) })
	check(t, os.Chmod(site, 0o755))
	users := []user{newUser(t, site, "self", nil)}
	if os.Geteuid() == 0 {
		users = append(users, newUser(t, site, "nobody", &syscall.Credential{Uid: nobody, Gid: nobody}))
	}

	for name, install := range map[string]func(t *testing.T, dir string) (bin string){
		"deb": installDeb, "archive": installArchive, "go install": installFromGit,
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(site, name, awkward)
			check(t, os.MkdirAll(dir, 0o755))
			bin := install(t, dir)
			for _, u := range users {
				u.runDemo(t, bin, name)
			}
		})
	}
}

func TestEveryPackageHasItsChecksum(t *testing.T) {
	verified := run(t, *dist, nil, "sha256sum", "--check", "checksums.txt")
	for _, ending := range []string{".deb", ".rpm", ".tar.gz"} {
		expect(t, verified, regexp.QuoteMeta(ending)+": OK$")
	}
}

// installDeb has dpkg take dir for the root of a system.
func installDeb(t *testing.T, dir string) string {
	run(t, dir, nil, "dpkg", "--root="+dir, "--log="+os.DevNull, "--force-not-root,bad-path", "--path-include=*", "--install", built(t, "*.deb"))
	share := filepath.Join(dir, "usr", "share")
	expectFiles(t, share, "doc/agentrt/copyright", "doc/agentrt/docs/getting-started.md", "man/man1/agentrt.1.gz", "man/man1/agentrt-plugin-new.1.gz",
		"bash-completion/completions/agentrt", "zsh/vendor-completions/_agentrt", "fish/vendor_completions.d/agentrt.fish")
	expectNotices(t, filepath.Join(share, "doc", "agentrt"))
	expectLinksToHold(t, filepath.Join(share, "doc", "agentrt"))
	return filepath.Join(dir, "usr", "bin")
}

func installArchive(t *testing.T, dir string) string {
	archive := built(t, "*.tar.gz")
	run(t, dir, nil, "tar", "-xzf", archive, "--strip-components=1")
	expectFiles(t, dir, "LICENSE", "docs/getting-started.md", "man/man1/agentrt-run.1.gz", "completions/agentrt.ps1")
	expectNotices(t, dir)
	expectLinksToHold(t, dir)
	release := strings.Split(filepath.Base(archive), "_")[1]
	expect(t, run(t, dir, nil, "./agentrt", "version"), "^agentrt v"+regexp.QuoteMeta(release)+`\nplugin ABI v1, store format \d+, .* linux/`+runtime.GOARCH)
	return dir
}

// installFromGit commits the checkout as it stands to a new repository, and has git
// take that for the module's address.
func installFromGit(t *testing.T, dir string) string {
	repository := t.TempDir()
	env := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GOPRIVATE=" + modulePath, "GOPROXY=off", "GOSUMDB=off", "GOBIN=" + dir, "CGO_ENABLED=0",
	}
	git := func(args ...string) string {
		return run(t, checkout, append(env, "GIT_DIR="+repository, "GIT_WORK_TREE=."), "git", args...)
	}
	run(t, repository, env, "git", "init", "--bare")
	git("add", "--all")
	git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=All")
	commit := strings.TrimSpace(git("rev-parse", "HEAD"))[:12]

	// The user's own module cache is used, because compiled libraries are kept by their path.
	cache := strings.TrimSpace(run(t, dir, nil, "go", "env", "GOMODCACHE"))
	t.Cleanup(func() { forget(t, cache, commit) })
	// Our own are at a new path, and so compiled again. That is faster without optimising.
	run(t, dir, env, "go", "install", "-gcflags="+modulePath+"/...=-N -l -dwarf=false", "-ldflags=-s -w", modulePath+"/cmd/agentrt@"+commit)

	expect(t, run(t, dir, nil, "./agentrt", "version"), `^agentrt v0\.0\.0-\d+-`+commit)
	run(t, dir, nil, "./agentrt", "plugin", "new", "acme")
	run(t, dir, []string{"GOPROXY=off", "GOMODCACHE=" + t.TempDir()}, "./agentrt", "plugin", "build", "acme")
	return dir
}

// forget takes the commit, and Go's clone of the repository, out of the module cache.
func forget(t *testing.T, cache, commit string) {
	traces := append(glob(t, cache, modulePath+"@*-"+commit), glob(t, cache, "cache/download/"+modulePath+"/@v/*-"+commit+".*")...)
	for _, info := range glob(t, cache, "cache/vcs/*.info") {
		if origin, _ := os.ReadFile(info); strings.HasSuffix(string(origin), modulePath) {
			traces = append(traces, glob(t, "", strings.TrimSuffix(info, ".info")+"*")...)
		}
	}
	for _, trace := range traces {
		run(t, cache, nil, "chmod", "-R", "u+w", trace)
		check(t, os.RemoveAll(trace))
	}
}

// A user has an empty home, and no Go on PATH unless the system has it.
type user struct {
	home       string
	credential *syscall.Credential
}

func newUser(t *testing.T, site, name string, credential *syscall.Credential) user {
	u := user{home: filepath.Join(site, name+" "+awkward), credential: credential}
	check(t, os.Mkdir(u.home, 0o700))
	if credential != nil {
		check(t, os.Chown(u.home, int(credential.Uid), int(credential.Gid)))
	}
	return u
}

func (u user) runDemo(t *testing.T, bin, folder string) {
	cmd := exec.Command("sh", "-c", `mkdir "$0" && cd "$0" && agentrt init --template demo && agentrt run`, folder)
	cmd.Dir, cmd.Env = u.home, []string{"HOME=" + u.home, "PATH=" + bin + ":/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: u.credential}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("the demo in %s: %v\n%s", u.home, err, out)
	}
	expect(t, string(out), "^demo: achieved")
	expect(t, string(out), "^results +"+regexp.QuoteMeta(u.home+"/.local/state/agentrt/"))
	expectFiles(t, u.home, ".cache/agentrt/cache")
}

func expectNotices(t *testing.T, dir string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "NOTICES.txt"))
	check(t, err)
	for _, pattern := range []string{
		"^Go: LICENSE$", "font/LICENSE.txt$", "SIL OPEN FONT LICENSE", `^github.com/tidwall/gjson v.*: LICENSE$`,
		`^github.com/tetratelabs/wazero v.*: NOTICE$`, "^github.com/inconshreveable/mousetrap ", // only on Windows
	} {
		if !regexp.MustCompile("(?m)" + pattern).Match(text) {
			t.Errorf("NOTICES.txt has no %s", pattern)
		}
	}
}

func expectLinksToHold(t *testing.T, dir string) {
	t.Helper()
	for _, page := range append(glob(t, dir, "docs/*.md"), filepath.Join(dir, "README.md")) {
		text, err := os.ReadFile(page)
		check(t, err)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s has a broken link: %v", filepath.Base(page), err)
			}
		}
	}
}

// expectFiles also checks that the files of a package are open to all.
func expectFiles(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		info, err := fs.Stat(os.DirFS(dir), name)
		check(t, err)
		if !info.IsDir() && info.Mode()&0o004 == 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func expect(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
		t.Errorf("there is no %s in:\n%s", pattern, text)
	}
}

func built(t *testing.T, pattern string) string {
	t.Helper()
	found := glob(t, *dist, pattern)
	if len(found) != 1 {
		t.Fatalf("-dist has %d files like %s; run: make test-dist", len(found), pattern)
	}
	return found[0]
}

func glob(t *testing.T, dir, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(dir, pattern))
	check(t, err)
	return found
}

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := output(cmd)
	check(t, err)
	return string(out)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
