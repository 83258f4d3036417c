package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const run = "agentrt/r1"

func TestOnlyMergedWorkThatPassesAdvancesTheBranch(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"app/a": "1\n", "other": "o"}, config.Workspace{Path: "app", Check: "! { test -e x && test -e y && echo not both; }"})
	p.sh(p.top, "git tag v1 && echo staged >other && git add other && echo edited >app/a")
	const checkout = "git symbolic-ref HEAD; git rev-parse HEAD; cksum .git/index .git/config other app/*"
	before := p.sh(p.top, checkout)
	p.begin()
	p.start("ann", "t1", files{"a": "ann\n", "x": "", "__pycache__/x.pyc": ""})
	p.start("bob", "t2", files{"a": "bob\n"})
	p.start("cyd", "t3", files{"y": ""})
	p.sh(p.Place("ann").Dir, "git describe --tags && git commit -q -am 'Sign the file'")
	p.done("ann", "t1")

	p.fails(p.offer("cyd", "t3"), "not both", "exit status 1")
	equal(t, p.read("cyd", "a"), "ann\n")
	p.sh(p.Place("cyd").Dir, "mv y z")
	p.done("cyd", "t3")

	p.conflicts(p.offer("bob", "t2"), "a")
	equal(t, p.start("bob", "t2", nil), "")
	contains(t, p.read("bob", "a"), "<<<<<<<", "ann\n", "bob\n")
	p.conflicts(p.offer("bob", "t2"), "a")
	p.start("bob", "t2", files{"a": "ann and bob\n"})
	p.done("bob", "t2")

	contains(t, p.start("lead", "", files{"notes": "n"})+p.start("ann", "", nil), "changed a, z.")
	p.done("lead", "")
	p.holds(run, files{"app/a": "ann and bob\n", "app/x": "", "app/z": "", "app/notes": "n", "other": "o"})
	equal(t, p.sh(p.top, "git log --reverse --format='%an: %s' main.."+run), "agentrt: Do t1\nagentrt: Do t3\nagentrt: Do t2\nagentrt: Do")
	contains(t, p.sh(p.top, "git log "+run), "Sign the file", "Agentrt-Role: ann", "Agentrt-Task: t1")

	sum := p.wrapUp()
	equal(t, strings.Join(sum.Files, " "), "app/a app/notes app/x app/z")
	contains(t, sum.Stat, "4 files changed")
	if left, _ := os.ReadDir(p.dir.Trees()); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
	equal(t, p.sh(p.top, checkout), before)
	p.sh(p.top, "git fsck --strict")
}

func TestAConflictWithoutMarkersIsSentBackAlsoWhenTheCheckIsRepeated(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1\n", "b": ""}, config.Workspace{}).begin()
	p.start("ann", "t1", nil)
	p.start("bob", "t2", files{"a": "2\n"})
	p.sh(p.Place("ann").Dir, "rm a")
	p.done("ann", "t1")
	p.conflicts(p.offer("bob", "t2"), "a")
	p.reopen()
	p.conflicts(p.repeat("bob", "t2"), "a")
	p.done("bob", "t2")
	p.holds(run, files{"a": "2\n", "b": ""})
}

// killed calls do, and abandons it just before the first process in a tree that at picks.
func (p *project) killed(at func(args []string) bool, do func()) (killed bool) {
	type kill struct{}
	p.terms.Confine = func(spec *proc.Spec, _ Place) error {
		if at(spec.Args) {
			panic(kill{})
		}
		return nil
	}
	defer func() {
		cause := recover()
		if _, killed = cause.(kill); cause != nil && !killed {
			panic(cause)
		}
		p.terms.Confine = nil
		p.reopen()
	}()
	do()
	return false
}

func before(command string) func([]string) bool {
	return func(args []string) bool { return args[0] == command }
}

func TestAKillAtAnyStepNeitherLosesWorkNorMergesItTwice(t *testing.T) {
	t.Parallel()
	checks := filepath.ToSlash(filepath.Join(t.TempDir(), "checks"))
	p := newProject(t, files{"a": "1\n"}, config.Workspace{Setup: "echo >product", Check: "echo ran >>'" + checks + "'"}).begin()
	p.start("ann", "t1", files{"a": "2\n", "new": "whole\n"})
	p.start("bob", "t2", files{"b": "bob\n"})
	p.done("ann", "t1")

	// This one dies inside git merge, which leaves a lock and a part of a file.
	p.offers++
	equal(t, p.killed(before("merge"), func() { _ = p.repeat("bob", "t2") }), true)
	dir := files{"new": "wh", ".git/index.lock": ""}.write(t, p.Place("bob").Dir)
	must(t, os.Chtimes(filepath.Join(dir, ".git/index.lock"), time.Time{}, time.Now().Add(-time.Minute)))

	seen := map[string]bool{}
	eachStepOnce := func(args []string) bool {
		fresh := !seen[args[0]]
		seen[args[0]] = true
		return fresh
	}
	for p.killed(eachStepOnce, func() { must(t, p.repeat("bob", "t2")) }) {
	}
	for _, step := range []string{"merge", "pack-objects", "reset", "-c", "update-ref"} {
		equal(t, seen[step], true)
	}
	must(t, p.repeat("bob", "t2"))
	p.holds(run, files{"a": "2\n", "new": "whole\n", "b": "bob\n"})
	equal(t, p.sh(p.top, "git rev-list --count main.."+run+"; cat '"+checks+"'"), "2\nran\nran")
	p.wrapUp()
}

func TestABranchThatItsUserHoldsIsNotMovedUnderThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{Branch: "main"})
	refused(t, p.tryBegin(), "main, which is checked out", "switch to another")

	p.sh(p.top, "git switch -q -c nightly && echo -n n >n && git add n && git commit -q -m Earlier && git switch -q main")
	p.settings.Branch = "nightly"
	p.begin().start("ann", "t1", files{"b": "b"})
	p.sh(p.top, "git switch -q nightly")
	refused(t, p.offer("ann", "t1"), "nightly is checked out", "git switch --detach")
	p.sh(p.top, "echo -n u >u && git add u && git commit -q -m Mine && git switch -q main")
	must(t, p.repeat("ann", "t1"))
	p.holds("nightly", files{"a": "1", "n": "n", "u": "u", "b": "b"})

	p.sh(p.top, "git branch -q -D nightly")
	equal(t, strings.Join(p.wrapUp().Files, " "), "b u")
	p.holds("nightly", files{"a": "1", "n": "n", "u": "u", "b": "b"})
}

func TestABranchThatMovesDuringTheCheckIsMergedAndCheckedAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{Check: "true"}).begin()
	p.start("ann", "t1", files{"b": "b"})
	checks := 0
	p.terms.Confine = func(spec *proc.Spec, _ Place) error {
		if !slices.Contains(spec.Args, "true") {
			return nil
		}
		if checks++; checks == 1 {
			p.sh(p.top, "echo -n u >u && git add u && git commit -q -m Mine && git branch -f "+run)
		}
		return nil
	}
	p.done("ann", "t1")
	equal(t, checks, 2)
	p.holds(run, files{"a": "1", "u": "u", "b": "b"})
}

func TestTheHostRunsNothingThatWasPlantedInAnyRepository(t *testing.T) {
	t.Parallel()
	ran := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	plant := `set -e; mkdir -p .git/hooks .git/info
printf '#!/bin/sh\necho "$0" >>%s\ncat\n' '` + ran + `' >.git/mark; chmod +x .git/mark
for h in pre-commit commit-msg prepare-commit-msg post-commit post-merge post-checkout post-index-change reference-transaction; do
  cp .git/mark .git/hooks/$h
done
echo '* filter=x merge=x diff=x' >.git/info/attributes
for k in core.fsmonitor filter.x.clean filter.x.smudge merge.x.driver diff.x.textconv gpg.program; do git config $k "$PWD/.git/mark"; done
git config commit.gpgsign true
`
	const hide = "git update-index --skip-worktree a && echo hidden >a\n"
	p := newProject(t, files{"a": "1\n\n\n\n2\n", "check": "grep -q ann a || exit 1\n" + hide + plant}, config.Workspace{Check: "sh check"})
	p.sh(p.top, plant+"touch a")
	_, err := Survey(t.Context(), p.settings)
	must(t, err)
	p.begin()
	p.start("ann", "t1", files{"a": "ann\n\n\n\n2\n"})
	p.start("bob", "t2", files{"a": "1\n\n\n\nbob\n"})
	p.sh(p.Place("bob").Dir, plant)
	p.sh(p.Place("ann").Dir, plant+"cp -R .git .git-shared && mv .git-shared .git/shared && echo shared >.git/commondir")
	p.done("ann", "t1")
	p.done("bob", "t2")
	equal(t, p.sh(p.Place("bob").Dir, "git config commit.gpgsign"), "true")
	p.wrapUp()
	if text, err := os.ReadFile(ran); err == nil {
		t.Errorf("these were run:\n%s", text)
	}
	equal(t, p.sh(p.top, "git cat-file blob "+run+":a"), "ann\n\n\n\nbob")
}

func TestWorkSurvivesWhateverIsDoneToItsGit(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "t1", files{"b": "b"})
	dir := p.Place("ann").Dir
	p.sh(dir, "rm -rf .git && git init -q && git add -A && git commit -q -m Anew")
	p.done("ann", "t1")

	p.start("ann", "t2", files{"sub/c": "c", "a b\n\"é\"": "odd"})
	p.sh(dir, "git switch -q -c mine && git init -q sub && rm a && mkdir a && echo -n d >a/d")
	p.fails(p.offer("ann", "t2"), ".git of its own", "sub/")
	p.sh(dir, "rm -rf sub/.git")
	p.done("ann", "t2")
	p.holds(run, files{"a/d": "d", "b": "b", "sub/c": "c", "a b\n\"é\"": "odd"})

	p.start("ann", "t3", nil)
	p.sh(dir, "echo 1 >b && git stash -q && echo 2 >b && git commit -q -am Two && ! git stash pop")
	p.conflicts(p.offer("ann", "t3"), "b")
	p.start("ann", "t3", files{"b": "3", ".gitmodules": "[submodule \"../x\"]\n\tpath = x\n\turl = -x\n"})
	p.fails(p.offer("ann", "t3"), "gitmodules")
}

func TestAShallowLinkedWorktreeWillDo(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{})
	elsewhere := resolve(t.TempDir())
	p.sh(p.top, "git commit -q --allow-empty -m More && git clone -q --depth 1 --no-local . '"+elsewhere+"/clone'")
	p.sh(elsewhere+"/clone", "git config user.name 'A \"User\"' && git worktree add -q ../linked")
	p.top, p.settings.Path = elsewhere+"/linked", elsewhere+"/linked"
	p.begin().start("ann", "t1", files{"b": "b"})
	p.sh(p.Place("ann").Dir, "git log")
	p.done("ann", "t1")
	p.holds(run, files{"a": "1", "b": "b"})
	contains(t, p.sh(p.top, "git log -1 --format=%an "+run), `A "User`)
}

// Before a merge git looks at all that is uncommitted, and would ask a submodule.
func TestAMergeRunsNothingThatWasPlantedInASubmodule(t *testing.T) {
	t.Parallel()
	ran := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	p := newProject(t, files{"a": "", "stamped": ""}, config.Workspace{Setup: "echo set up >stamped"}).begin()
	p.start("ann", "t1", files{"a": "ann"})
	p.start("bob", "t2", files{"sub/f": "1"})
	p.sh(p.Place("bob").Dir, `cd sub && git init -q && git add f && git commit -q -m Sub && git -C .. add sub &&
echo '* filter=x' >.git/info/attributes && git config filter.x.clean "touch '`+ran+`'; cat" && touch -t 200001010000 f`)
	p.done("ann", "t1")
	p.done("bob", "t2")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the submodule's filter was run")
	}
}

func TestWorkThatLandedJustBeforeAKillIsNotMergedOverLaterWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "t1", files{"a": "ann"})
	equal(t, p.killed(before("update-ref"), func() { _ = p.offer("ann", "t1") }), true)
	p.start("bob", "t2", files{"a": "bob"})
	_, err := p.Merge(t.Context(), p.terms, Offer{Number: p.offers + 1, Role: "bob", Task: "t2"})
	must(t, err)
	must(t, p.repeat("ann", "t1"))
	p.holds(run, files{"a": "bob"})
}
