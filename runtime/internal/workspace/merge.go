package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// An Offer is a role's work, put forward for the run's branch.
type Offer struct {
	// Number is the same when the offer is repeated after a pause or a kill.
	Number int
	// Task is empty for the goal, which takes whatever is in the role's tree.
	Role, Task, Title string
}

// Merge commits a role's work, merges it with the run's branch and checks the result.
// Only if that passes does it advance the branch, by one commit, which it returns.
//
// Its error is a [*Conflict] or a [*Failure] if the role can mend it. Repeating a call
// that was cut off at any point neither merges twice nor loses anything.
func (r *Trees) Merge(ctx context.Context, terms Terms, o Offer) (head string, err error) {
	if err := r.collect(ctx, terms, o.Role, o.Task); err != nil {
		return "", err
	}
	err = r.enter(ctx, terms, o.Role, func(t *tree) error {
		if t.SentBack != nil && t.SentBack.Check == o.Number {
			return t.SentBack
		}
		for err = errMoved; errors.Is(err, errMoved); {
			head, err = t.offer(ctx, o)
		}
		if conflict, ok := errors.AsType[*Conflict](err); ok {
			conflict.Check, t.SentBack = o.Number, conflict
			return cmp.Or(t.save(), err)
		}
		return err
	})
	return head, err
}

func (t *tree) offer(ctx context.Context, o Offer) (string, error) {
	r := t.run
	t.Landing = "" // of a try that found the branch moved
	head, err := r.head(ctx)
	if err != nil {
		return "", err
	}
	w, err := t.merged(ctx, o.Task, head)
	if err != nil {
		return "", err
	}
	commit := head
	if !w.empty {
		if commit, err = t.export(ctx, w, cmp.Or(o.Title, "Finish the goal")); err != nil {
			return "", err
		}
	}
	t.turn.checking.Store(true)
	err = r.check(ctx, t.terms, commit, w.files)
	if t.turn.checking.Store(false); err != nil {
		return "", err
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}

	t.Landing = commit
	if err := t.save(); err != nil {
		return "", err
	}
	if commit != head {
		if err := r.repo.move(ctx, r.ledger.Branch, head, commit); err != nil {
			return "", err
		}
		if err := r.note(func(l *runLedger) { l.Head = commit }); err != nil {
			return "", err
		}
	}
	if err := t.landed(ctx); err != nil {
		return "", unmendable(err) // the work is merged
	}
	return commit, nil
}

// merged returns the tree's work on a task, merged with head.
func (t *tree) merged(ctx context.Context, task, head string) (w work, err error) {
	if task != "" && t.Given == "" && t.Task != task {
		// The agent has done it without being prompted for it, among these files.
		t.Task = ""
	}
	_, conflict, err := t.turnTo(ctx, task)
	if err := either(conflict, err); err != nil {
		return w, err
	}
	if err := either(t.markers(ctx)); err != nil {
		return w, err
	}
	if w, err = t.commit(ctx); err != nil {
		return w, err
	}
	if w.nested = append(w.nested, t.Away.Nested...); len(w.nested) > 0 {
		return w, &Failure{Command: "git add", Output: fmt.Sprintf(
			"A folder that has a .git of its own cannot be committed: %s\nRemove that .git, or list the folder in .gitignore.", mention(w.nested, 20))}
	}
	// The commit may have come upon a merge of the agent's own.
	if err := either(t.markers(ctx)); err != nil {
		return w, err
	}
	if err := either(t.catchUp(ctx, &w, head)); err != nil {
		return w, err
	}
	return w, t.save()
}

// landed follows the work's arrival on the run's branch. What the agent has done
// since it was offered stays, as changes to that commit.
func (t *tree) landed(ctx context.Context) error {
	if err := t.mendGit(ctx); err != nil {
		return err
	}
	if err := t.do(ctx, "update-ref", "-m", "merged", "HEAD", t.Landing); err != nil {
		return err
	}
	if err := t.run.dropShelves(ctx, func(s shelf) bool { return s.awaits(t.Task) }); err != nil {
		return err
	}
	t.Base, t.Landing, t.Task, t.Conflicts = t.Landing, "", "", nil
	return t.save()
}
