package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

func TestUnmergedWorkFollowsItsTask(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "t1", files{"one": "ann"})
	equal(t, p.start("ann", "", nil), "")
	equal(t, p.killed(before("reset"), func() { p.start("ann", "t2", nil) }), true)
	p.start("ann", "t2", files{"two": "ann"})
	equal(t, p.read("ann", "one"), "")
	p.holds(run+"-t1", files{"a": "1", "one": "ann"})

	// From a shelf, and from under an agent that goes on writing.
	contains(t, p.start("bob", "t1", nil), "What ann had done of task t1")
	p.done("bob", "t1")
	p.start("bob", "t2", files{"more": "bob"})
	equal(t, p.read("bob", "two")+p.read("ann", "two"), "annann")
	files{"late": "ann"}.write(t, p.Place("ann").Dir)
	contains(t, p.start("ann", "", nil), "task t2 went with it")
	equal(t, p.read("ann", "two")+p.read("ann", "late"), "")
	p.done("bob", "t2")
	p.holds(run, files{"a": "1", "one": "ann", "two": "ann", "more": "bob"})

	stray := p.snapshot().Shelves[0].Branch
	p.wrapUp(Kept{Role: "ann", Task: "t2", Branch: stray})
	p.holds(stray, files{"a": "1", "two": "ann", "late": "ann"})
	equal(t, p.sh(p.top, "git for-each-ref --format='%(refname:short)'"), run+"\n"+run+"-by-ann\nmain")
}

func TestRefreshKeepsUncommittedWorkAndCostsNothingWhenNothingChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1\n"}, config.Workspace{Setup: "true"}).begin()
	p.start("lead", "", files{"a": "lead\n", "plan": "p"})
	p.start("ann", "t1", files{"a": "ann\n"})
	p.done("ann", "t1")
	contains(t, p.start("lead", "", nil), "conflict with others in a.")
	p.conflicts(p.offer("lead", ""), "a")

	// Markers go with their task too.
	p.start("lead", "t2", nil)
	p.start("ann", "t2", nil)
	p.conflicts(p.offer("ann", "t2"), "a")
	p.start("ann", "t2", files{"a": "both\n"})
	p.done("ann", "t2")
	p.holds(run, files{"a": "both\n", "plan": "p"})

	p.start("ann", "", nil)
	p.terms.Confine = func(spec *proc.Spec, _ Place) error { return fmt.Errorf("%s %v was run", spec.Path, spec.Args) }
	equal(t, p.start("ann", "", nil), "")
}

func TestWrapUpKeepsAllThatIsNotMerged(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "t1", files{"a": "2"})
	p.start("bob", "", files{"a": "3"})
	p.sh(p.Place("bob").Dir, "git stash -q")
	p.start("cyd", "t2", nil)
	kept := []Kept{{Role: "bob", Path: p.Place("bob").Root}, {Role: "ann", Task: "t1", Branch: run + "-t1"}}
	p.wrapUp(kept...)
	p.settings = config.Workspace{}
	p.reopen()
	equal(t, p.wrapUp(kept...).Stat, "")
	p.holds(run+"-t1", files{"a": "2"})
	left, err := Remaining(p.dir)
	must(t, err)
	equal(t, strings.Join(left, " "), p.Place("bob").Root)

	_, base := p.Branch()
	branch, err := p.Fork(t.Context(), home.Run(filepath.Join(t.TempDir(), "r2")), base)
	must(t, err)
	equal(t, branch, "agentrt/r2")
	p.holds(branch, files{"a": "1"})
}

func TestWrapUpKeepsWhatOnlyATreesGitKnowsOf(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1", ".gitignore": "side/"}, config.Workspace{}).begin()
	p.start("ann", "", files{"a": "2"})
	p.sh(p.Place("ann").Dir, "git stash -q && git checkout -q --orphan anew")
	p.start("bob", "", nil)
	p.sh(p.Place("bob").Dir, "git worktree add -q side && echo 3 >side/a")
	sum, err := p.WrapUp(t.Context(), p.terms)
	must(t, err)
	left, err := Remaining(p.dir)
	must(t, err)
	if len(left) != 2 || !slices.Equal(sum.Kept, []Kept{{Role: "bob", Path: left[0]}, {Role: "ann", Path: left[1]}}) {
		t.Fatalf("%+v are named, and %v remain", sum.Kept, left)
	}
	equal(t, p.sh(left[1], "git show stash:a"), "2")
}

func TestWrapUpKeepsATreeWhoseWorkNoShelfHolds(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "", files{"sub/b": "nested"})
	p.sh(p.Place("ann").Dir, "git init -q sub")
	p.start("bob", "", files{"b": "unshelved"})
	p.terms.Confine = func(spec *proc.Spec, _ Place) error {
		if spec.Args[0] == "pack-objects" {
			return errors.New("no room")
		}
		return nil
	}
	_, err := p.WrapUp(t.Context(), p.terms)
	refused(t, err, "the checkout of bob", "no room")
	equal(t, p.read("ann", "sub/b")+" "+p.read("bob", "b"), "nested unshelved")
}

func TestAShelfThatItsUserAddedToOutlastsItsTask(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "t1", files{"b": "ann"})
	p.start("bob", "t1", nil)
	p.sh(p.top, "git switch -q "+run+"-t1 && echo -n u >u && git add u && git commit -q -m Mine && git switch -q main")
	p.done("bob", "t1")
	p.holds(run+"-t1", files{"a": "1", "b": "ann", "u": "u"})
}
