package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

const shelfSubject = "Unmerged work"

// A shelf is a side branch in the user's repository, with work that is not merged.
type shelf struct {
	Role   string `json:"role"`
	Task   string `json:"task,omitempty"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
	// Files is the id of the commit's tree object.
	Files     string   `json:"files"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Stray says that no task will take it up: it was done without one, or after its
	// task had gone to another role.
	Stray bool `json:"stray,omitempty"`
}

func (s shelf) awaits(task string) bool { return s.Task == task && !s.Stray }

// shelve puts the tree's work on a shelf, unless it is on one. It leaves the tree as it is.
func (t *tree) shelve(ctx context.Context, w work) (branch string, err error) {
	if w.empty || w.files == t.Given {
		return "", nil
	}
	r := t.run
	s := shelf{Role: t.Role, Task: t.Task, Files: w.files, Conflicts: t.Conflicts, Stray: t.Task == "" || t.Given != ""}
	shelves := r.snapshot().Shelves
	if i := slices.IndexFunc(shelves, func(old shelf) bool { return old.Task == s.Task && old.Files == s.Files }); i >= 0 {
		s = shelves[i]
	} else {
		subject, name := shelfSubject+" of "+t.Role, t.Task
		if t.Task != "" {
			subject += " on task " + t.Task
		}
		if s.Stray {
			name = "by-" + t.Role
		}
		if s.Commit, err = t.export(ctx, w, subject); err != nil {
			return "", err
		}
		// No shelf is ever moved, since its user may have it checked out.
		s.Branch = fmt.Sprintf("agentrt/%s-%s", runID(r.dir), name)
		if taken, _, err := r.repo.tip(ctx, s.Branch); err != nil {
			return "", err
		} else if taken != "" {
			s.Branch += "-" + s.Commit[:7]
		}
		if err := r.note(func(l *runLedger) { l.Shelves = append(slices.Clip(l.Shelves), s) }); err != nil {
			return "", err
		}
	}
	if err := r.repo.move(ctx, s.Branch, "", s.Commit); err != nil && !errors.Is(err, errMoved) {
		return "", err
	}
	// The work began from what the task's earlier shelves hold.
	return s.Branch, r.dropShelves(ctx, func(old shelf) bool { return !s.Stray && old.awaits(s.Task) && old.Branch != s.Branch })
}

// dropShelves leaves a branch that its user has added to or checked out.
func (r *Trees) dropShelves(ctx context.Context, drop func(shelf) bool) error {
	for _, s := range r.snapshot().Shelves {
		if !drop(s) {
			continue
		}
		at, checkout, err := r.repo.tip(ctx, s.Branch)
		if at == s.Commit && checkout == "" {
			err = r.repo.move(ctx, s.Branch, at, "")
		}
		if err == nil {
			err = r.note(func(l *runLedger) {
				l.Shelves = slices.DeleteFunc(slices.Clone(l.Shelves), func(old shelf) bool { return old.Branch == s.Branch })
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// collect shelves the work on a task that lies in another role's tree. That tree is
// cleared only when it is next used, since its agent may be in the middle of a turn.
func (r *Trees) collect(ctx context.Context, terms Terms, role, task string) error {
	holds := func(role string) (bool, error) {
		var l treeLedger
		err := atomicfile.ReadJSON(r.ledgerOf(role), &l)
		return l.Task == task && l.Given == "", err
	}
	if own, err := holds(role); err != nil || own || task == "" {
		return err
	}
	roles, err := r.roles()
	if err != nil {
		return err
	}
	for _, other := range roles {
		if has, err := holds(other); err != nil {
			return err
		} else if !has || strings.EqualFold(other, role) {
			continue
		}
		err := r.enter(ctx, terms, other, func(t *tree) error {
			if t.Task != task || t.Given != "" {
				return nil // it was merged meanwhile
			}
			w, err := t.commit(ctx)
			if err == nil {
				_, err = t.shelve(ctx, w)
			}
			if err != nil {
				return err
			}
			t.Given = w.files
			return t.save()
		})
		if err != nil {
			return fmt.Errorf("take the work on %s from %s: %w", task, other, err)
		}
	}
	return nil
}

// clear shelves the tree's work, and leaves it with the run's branch alone.
func (t *tree) clear(ctx context.Context) (branch string, err error) {
	w, err := t.commit(ctx)
	if err != nil {
		return "", err
	}
	if branch, err = t.shelve(ctx, w); err != nil {
		return "", err
	}
	head := t.run.snapshot().Head
	t.Base, t.Task, t.Given, t.Conflicts, t.Rewind = head, "", "", nil, &rewind{From: w.commit, To: head}
	if err := t.save(); err != nil {
		return "", err
	}
	return branch, t.rewind(ctx)
}

// turnTo makes the tree ready for a task: without another's work, with the run's
// branch, and with what was shelved of its own. With no task it only clears out work
// that was given away. It returns what the agent should know.
func (t *tree) turnTo(ctx context.Context, task string) (notes []string, conflict *Conflict, err error) {
	if earlier := t.Task; t.Given != "" || task != "" && earlier != "" && earlier != task {
		given := t.Given != ""
		branch, err := t.clear(ctx)
		switch {
		case err != nil:
			return nil, nil, err
		case given:
			notes = append(notes, fmt.Sprintf("Your work on task %s went with it to another role, and is no longer in your checkout.", earlier))
		case branch != "":
			notes = append(notes, fmt.Sprintf("Your unmerged work on task %s is no longer in your checkout. It is kept, and comes back if that task starts again.", earlier))
		}
	}
	if task == "" || task == t.Task {
		return notes, nil, nil
	}
	shelves := t.run.snapshot().Shelves
	last := -1
	for i, s := range shelves {
		if s.awaits(task) {
			last = i
		}
	}
	if last >= 0 {
		s := shelves[last]
		w, err := t.commit(ctx)
		if err == nil {
			conflict, err = t.merge(ctx, &w, s.Commit)
		}
		if err != nil {
			return nil, nil, err
		}
		t.Conflicts = append(t.Conflicts, s.Conflicts...)
		notes = append(notes, fmt.Sprintf("What %s had done of task %s is in your checkout, unmerged. Go on from it, or undo it.", s.Role, task))
	}
	t.Task = task
	return notes, conflict, t.save()
}
