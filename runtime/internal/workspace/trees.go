package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
)

// Trees are the checkouts of one run in worktree mode. They are safe for concurrent
// use, except that calls of [Trees.Merge] must not overlap.
type Trees struct {
	settings config.Workspace
	dir      home.Run
	repo     repository
	ports    *ports
	// copies is read when the first tree needs it, so edits count from the next resume.
	copies func() (copySet, error)

	// supplying has a mutex for each worker, by its name.
	supplying sync.Map

	mu sync.Mutex
	// Of the ledger, only Head, Passed and Shelves ever change, and need mu.
	ledger runLedger
	// turns has one for each tree, by its folder.
	turns map[string]*turn
}

// A runLedger is enough to wrap a run up without its org file.
type runLedger struct {
	Repository repository `json:"repository"`
	Template   template   `json:"template"`
	// Named is workspace.branch, and Branch what that came to.
	Named  string `json:"named"`
	Branch string `json:"branch"`
	// Base is where the run found its branch, and Head where it last saw it.
	Base string `json:"base"`
	Head string `json:"head"`
	// Passed identifies the files and commands that last passed.
	Passed  string  `json:"passed"`
	Shelves []shelf `json:"shelves"`
}

func ledgerFile(dir home.Run) string { return filepath.Join(dir.Ledgers(), "run.json") }

func runID(dir home.Run) string { return filepath.Base(string(dir)) }

// Begin makes a new run's branch, once a tree of its first commit has been set up.
// After an error the user's repository is as it was.
func Begin(ctx context.Context, terms Terms, settings config.Workspace, dir home.Run) (*Trees, error) {
	s, err := takeSurvey(ctx, settings.Path)
	if err != nil {
		return nil, err
	}
	branch := strings.ReplaceAll(settings.Branch, config.RunMark, runID(dir))
	tip, err := s.claim(ctx, branch)
	if err != nil {
		return nil, err
	}
	return s.begin(ctx, terms, settings, dir, branch, tip, cmp.Or(tip, s.head))
}

// begin takes a branch from its tip, which is empty if it is new, to base.
func (s survey) begin(ctx context.Context, terms Terms, settings config.Workspace, dir home.Run, branch, tip, base string) (_ *Trees, err error) {
	l := runLedger{Repository: s.repository, Named: settings.Branch, Branch: branch, Base: base, Head: base}
	if l.Template, err = s.template(ctx, dir); err != nil {
		return nil, err
	}
	r, err := newTrees(settings, dir, l)
	if err != nil {
		return nil, err
	}
	if err := r.try(ctx, terms, l.Base, ""); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteJSON(ledgerFile(dir), l); err != nil {
		return nil, err
	}
	return r, r.repo.move(ctx, l.Branch, tip, l.Base)
}

// Open takes up the trees of a run that was begun earlier. A caller that will only
// wrap them up may leave settings zero.
func Open(settings config.Workspace, dir home.Run) (*Trees, error) {
	var l runLedger
	if err := atomicfile.ReadJSON(ledgerFile(dir), &l); err != nil {
		return nil, err
	}
	if l.Branch == "" {
		return nil, fmt.Errorf("the record of the run's checkouts, %s, is gone", ledgerFile(dir))
	}
	return newTrees(settings, dir, l)
}

func newTrees(settings config.Workspace, dir home.Run, l runLedger) (*Trees, error) {
	r := &Trees{settings: settings, dir: dir, ledger: l, repo: l.Repository, turns: map[string]*turn{}}
	r.copies = sync.OnceValues(func() (copySet, error) { return findCopies(r.repo, settings.Copy) })
	var err error
	if r.ports, err = openPorts(dir, settings.Ports); err != nil {
		return nil, err
	}
	return r, r.ports.assign("")
}

// Fork makes a branch at head for a new run, which [Open] can then take up. No
// unmerged work goes with it.
func (r *Trees) Fork(ctx context.Context, dir home.Run, head string) (branch string, err error) {
	l := r.snapshot()
	name := l.Named
	if !strings.Contains(name, config.RunMark) {
		name = config.DefaultBranch
	}
	l.Branch, l.Head, l.Shelves = strings.ReplaceAll(name, config.RunMark, runID(dir)), head, nil
	if err := atomicfile.WriteJSON(ledgerFile(dir), l); err != nil {
		return "", err
	}
	return l.Branch, r.repo.move(ctx, l.Branch, "", head)
}

// Branch returns the run's branch, and the commit that it began at.
func (r *Trees) Branch() (name, base string) { return r.ledger.Branch, r.ledger.Base }

// Named returns workspace.branch as it was when the run began.
func (r *Trees) Named() string { return r.ledger.Named }

// Enrol gives a role its ports. It must come before [Trees.Place].
func (r *Trees) Enrol(role string) error { return r.ports.assign(role) }

// Place returns where a role works, which exists after [Trees.Prepare].
func (r *Trees) Place(role string) Place {
	root := r.dir.Tree(role)
	return Place{
		Role: role, Root: root, Dir: filepath.Join(root, filepath.FromSlash(r.repo.Prefix)),
		Borrowed: r.ledger.Template.Objects, Env: r.ports.env(role),
	}
}

func (r *Trees) snapshot() runLedger {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ledger
}

// note changes the ledger, which stays as it was if it cannot be stored.
func (r *Trees) note(change func(*runLedger)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.ledger
	change(&l)
	if err := atomicfile.WriteJSON(ledgerFile(r.dir), l); err != nil {
		return err
	}
	r.ledger.Head, r.ledger.Passed, r.ledger.Shelves = l.Head, l.Passed, l.Shelves
	return nil
}

// head asks the repository where the run's branch is, since its user may have added
// to it. One that was deleted is put back.
func (r *Trees) head(ctx context.Context) (string, error) {
	tip, _, err := r.repo.tip(ctx, r.ledger.Branch)
	switch known := r.snapshot().Head; {
	case err != nil || tip == known:
		return tip, err
	case tip == "":
		return known, r.repo.move(ctx, r.ledger.Branch, "", known)
	}
	return tip, r.note(func(l *runLedger) { l.Head = tip })
}

// roles returns those that have a tree, in lower case.
func (r *Trees) roles() (roles []string, err error) {
	roles, _, err = listTrees(r.dir)
	return roles, err
}

var salvageName = regexp.MustCompile(`^(.+)_` + salvageMark + `\d+$`)

// listTrees returns the roles that have a tree, and each .git that was taken from one.
func listTrees(dir home.Run) (roles []string, salvaged []Kept, err error) {
	entries, err := os.ReadDir(dir.Trees())
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		if role, ok := strings.CutSuffix(entry.Name(), "_"); ok {
			roles = append(roles, role)
		} else if match := salvageName.FindStringSubmatch(entry.Name()); match != nil {
			salvaged = append(salvaged, Kept{Role: match[1], Path: filepath.Join(dir.Trees(), entry.Name())})
		}
	}
	return roles, salvaged, err
}
