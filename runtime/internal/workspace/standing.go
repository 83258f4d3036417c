package workspace

import (
	"bufio"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A Standing is all of a tree that travels between machines, as the ids of git objects.
type Standing struct {
	// Head is the commit that is checked out, and Merging the one that is being merged into it, if any.
	Head    string `json:"head,omitempty"`
	Merging string `json:"merging,omitempty"`
	// Files is a tree object of all that would be committed.
	Files string `json:"files,omitempty"`
}

var objectID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// check comes before any of it is given to git, since it is another machine's word.
func (s Standing) check() error {
	if slices.ContainsFunc(s.ids(), func(id string) bool { return !objectID.MatchString(id) }) {
		return errors.New("the other machine named something that is not a git object")
	}
	return nil
}

func (s Standing) ids() []string {
	if s.Merging == "" {
		return []string{s.Head, s.Files}
	}
	return []string{s.Head, s.Files, s.Merging}
}

const mergeHead = ".git/MERGE_HEAD"

// stand stages the files. nested is as in [work].
func (t *tree) stand(ctx context.Context) (s Standing, nested []string, err error) {
	if s.Head, err = t.git(ctx, args("rev-parse", "--verify", "HEAD^{commit}")); exitCode(err) > 0 {
		s.Head, err = t.Base, t.replaceGit(ctx)
	}
	if err != nil {
		return s, nil, err
	}
	if _, nested, err = t.stage(ctx); err != nil {
		return s, nil, err
	}
	if _, err := t.unstageProducts(ctx); err != nil {
		return s, nil, err
	}
	if f, err := openPlain(t.root, mergeHead); err == nil {
		defer f.Close()
		if line, _, _ := bufio.NewReader(f).ReadLine(); objectID.Match(line) {
			s.Merging = string(line)
		}
	}
	s.Files, err = t.git(ctx, args("write-tree"))
	return s, nested, err
}

// point gives the tree the history of s, and leaves its files alone.
func (t *tree) point(ctx context.Context, s Standing) error {
	if err := t.do(ctx, "update-ref", "-m", "agentrt", "HEAD", s.Head); err != nil {
		return err
	}
	if s.Merging == "" {
		return t.root.RemoveAll(mergeHead)
	}
	return t.write(mergeHead, strings.NewReader(s.Merging+"\n"), 0o644)
}
