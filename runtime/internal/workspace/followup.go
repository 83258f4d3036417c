package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
)

// Continue is like [Begin], for a run that adds to the branch which an earlier one left at
// head. A branch that was deleted is made again: at the user's last commit if that has the
// earlier work, and else at head.
func Continue(ctx context.Context, terms Terms, settings config.Workspace, dir home.Run, branch, head string) (*Trees, error) {
	s, err := takeSurvey(ctx, settings.Path)
	if err != nil {
		return nil, err
	}
	tip, checkout, err := s.tip(ctx, branch)
	if err != nil {
		return nil, err
	} else if checkout != "" {
		return nil, fmt.Errorf("a follow-up adds to branch %s, which is checked out in %s, and a run never changes your checkout\n"+
			"  leave it there with: git switch --detach", branch, checkout)
	}
	base := tip
	if tip == "" {
		if base, err = s.restart(ctx, branch, head); err != nil {
			return nil, err
		}
	}
	return s.begin(ctx, terms, settings, dir, branch, tip, base)
}

func (s survey) restart(ctx context.Context, branch, head string) (string, error) {
	if merged, err := s.holds(ctx, s.head, head); merged || err != nil {
		return s.head, err
	}
	if _, err := s.git(ctx, args("cat-file", "-e", head+"^{commit}")); err != nil {
		return "", fmt.Errorf("branch %s is gone, and so is its last commit\n  say where the follow-up begins with: git branch %[1]s COMMIT", branch)
	}
	return head, nil
}

// SavePatch writes to a file what the last commit of a branch changes, in the repository of
// the workspace at path. It reports whether there still is such a branch.
func SavePatch(ctx context.Context, path, branch, file string) (saved bool, err error) {
	s, err := takeSurvey(ctx, path)
	if err != nil {
		return false, err
	}
	tip, _, err := s.tip(ctx, branch)
	if tip == "" || err != nil {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return false, err
	}
	to, err := os.Create(file)
	if err != nil {
		return false, err
	}
	_, err = s.git(ctx, gitCall{args: []string{"diff-tree", "-p", "--binary", "--no-commit-id", tip}, stdout: to})
	return true, errors.Join(err, to.Sync(), to.Close())
}
