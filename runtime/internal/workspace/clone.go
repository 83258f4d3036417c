package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// layOut gives the tree a new .git, with HEAD at a commit and no index.
func (t *tree) layOut(commit string) error {
	from, branch := t.run.ledger.Template, "refs/heads/agentrt/"+t.name()
	files := [][2]string{
		{"config", from.Config}, {"packed-refs", from.Tags}, {"shallow", from.Shallow}, {branch, commit + "\n"},
		{"objects/info/alternates", t.alternates()}, {"info/exclude", t.excludes()}, {"HEAD", "ref: " + branch + "\n"},
	}
	for _, file := range files {
		if file[1] == "" {
			continue
		}
		if err := t.write(".git/"+file[0], strings.NewReader(file[1]), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) alternates() string { return filepath.ToSlash(t.run.ledger.Template.Objects[0]) + "\n" }

// git runs in the tree, as its role would but with the host's configuration. What the
// tree's own has become is put aside meanwhile.
func (t *tree) git(ctx context.Context, c gitCall) (out string, err error) {
	const config, aside = ".git/config", ".git/config.aside"
	if hosts := t.run.ledger.Template.Config; !t.reads(config, hosts) {
		if t.has(config) {
			err = errors.Join(t.root.RemoveAll(aside), t.root.Rename(config, aside))
		}
		if err := errors.Join(err, t.write(config, strings.NewReader(hosts), 0o644)); err != nil {
			return "", err
		}
	}
	// This file would have git take its configuration from elsewhere.
	if err := t.root.RemoveAll(".git/commondir"); err != nil {
		return "", err
	}
	place := t.place()
	t.turn.ahead = true
	c.place, c.dir, c.lock = &place, place.Root, t.run.dir.TreeLock(t.Role)
	c.env = slices.Concat([]string{"GIT_DIR=" + filepath.Join(place.Root, ".git"), "GIT_WORK_TREE=" + place.Root}, isolated, t.env)
	c.settings = []setting{{"core.excludesFile", ""}, {"core.attributesFile", ""}}
	out, err = t.terms.git(ctx, c)
	if t.has(aside) {
		err = errors.Join(err, t.root.Rename(aside, config))
	}
	return out, err
}

// do is git for a command whose output does not matter.
func (t *tree) do(ctx context.Context, words ...string) error {
	_, err := t.git(ctx, args(words...))
	return err
}

// emptyGit spares the submodules that setup has fetched, which the host never enters.
func (t *tree) emptyGit() error {
	if info, err := t.root.Lstat(".git"); err != nil || !info.IsDir() {
		return t.root.RemoveAll(".git")
	}
	entries, err := fs.ReadDir(t.root.FS(), ".git")
	for _, entry := range entries {
		if entry.Name() != "modules" {
			err = errors.Join(err, t.root.RemoveAll(path.Join(".git", entry.Name())))
		}
	}
	return err
}

// keepIndex copies the index to a file outside the tree. A copy keeps its time, by which git
// knows which entries it cannot trust.
func (t *tree) keepIndex(file string) error {
	from, err := openPlain(t.root, ".git/index")
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close(), os.Chtimes(file, time.Time{}, info.ModTime()))
}

func (t *tree) restoreIndex(file, name string) error {
	from, err := os.Open(file)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	if err := t.write(name, from, 0o644); err != nil {
		return err
	}
	return t.root.Chtimes(name, time.Time{}, info.ModTime())
}
