package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A copier copies one tree. Its paths are absolute, and source holds no link.
type copier struct {
	source, dest string
	skip         []fs.FileInfo
	// verbatim copies a .git as it is, and not the repository that it names.
	verbatim bool
}

// folder copies into to, which may exist, all but the entries named in except.
func (c copier) folder(ctx context.Context, from, to string, except ...string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if slices.Contains(except, entry.Name()) {
			continue
		}
		name := filepath.Join(from, entry.Name())
		if err := c.entry(ctx, name, filepath.Join(to, entry.Name())); err != nil && !vanished(name, err) {
			return err
		}
	}
	return os.Chmod(to, info.Mode().Perm()|0o700)
}

// vanished reports whether err is only that a file was deleted during the copy.
func vanished(name string, err error) bool {
	_, now := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist) && errors.Is(now, fs.ErrNotExist)
}

func (c copier) entry(ctx context.Context, from, to string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.skip, func(skip fs.FileInfo) bool { return os.SameFile(skip, info) }) {
		return nil
	}
	if info.Name() == ".git" && !c.verbatim {
		if gitDir, ok := findGitDir(from); ok {
			return c.repository(ctx, gitDir, to)
		}
	}
	switch {
	case info.IsDir():
		return c.folder(ctx, from, to)
	case info.Mode().IsRegular():
		return copyFile(ctx, from, to, info)
	case info.Mode()&fs.ModeSymlink != 0:
		return c.link(from, to)
	}
	return nil
}

// copyFile keeps the time of the last change, which make and git go by.
func copyFile(ctx context.Context, from, to string, info fs.FileInfo) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(out, in, 64<<20)
		}
	}
	if errors.Is(err, io.EOF) {
		err = out.Chmod(info.Mode().Perm() | 0o600)
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// link makes a link into the source lead into the copy, and any other to where
// it led before.
func (c copier) link(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		if folder, ok := below(c.source, filepath.Dir(from)); ok && filepath.IsLocal(filepath.Join(folder, target)) {
			return os.Symlink(target, to)
		}
		target = filepath.Join(filepath.Dir(from), target)
	}
	rel, inside := below(c.source, filepath.Join(resolve(filepath.Dir(target)), filepath.Base(target)))
	if !inside {
		rel, inside = below(c.source, resolve(target))
	}
	if inside {
		if target, err = filepath.Rel(filepath.Dir(to), filepath.Join(c.dest, rel)); err != nil {
			return err
		}
	}
	return os.Symlink(target, to)
}
