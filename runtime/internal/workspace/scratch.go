package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Scratch makes dest a copy of the folder source, which work in the copy cannot
// change by way of a link or a git repository. It leaves out the skip folders,
// dest itself, and whatever is not a file, folder or link. All that it copies
// is writable by its owner.
//
// dest appears only once it is complete, so Scratch does nothing if dest exists
// and is not empty. Calls for one dest must not overlap.
func Scratch(ctx context.Context, source, dest string, skip ...string) error {
	if err := scratch(ctx, copier{source: source, dest: dest}, skip); err != nil {
		return fmt.Errorf("make a scratch copy of %s: %w", source, err)
	}
	return nil
}

func scratch(ctx context.Context, c copier, skip []string) error {
	source, sourceErr := filepath.Abs(c.source)
	dest, destErr := filepath.Abs(c.dest)
	if err := errors.Join(sourceErr, destErr); err != nil {
		return err
	}
	if _, inside := below(resolve(dest), resolve(source)); inside {
		return fmt.Errorf("the copy, %s, would hold its own source\n  set workspace.path to another folder", dest)
	}
	switch entries, err := os.ReadDir(dest); {
	case len(entries) > 0:
		return nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w\n  move that out of the way", err)
	}
	switch info, err := os.Stat(source); {
	case err != nil:
		return fmt.Errorf("%w\n  set workspace.path to a folder that exists", err)
	case !info.IsDir():
		return errors.New("it is not a folder\n  set workspace.path to one")
	}

	partial := dest + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.MkdirAll(partial, 0o700); err != nil {
		return err
	}
	c.source, c.dest = resolve(source), partial
	for _, folder := range append([]string{dest, partial}, skip...) {
		if info, err := os.Stat(folder); err == nil {
			c.skip = append(c.skip, info)
		}
	}
	err := c.folder(ctx, c.source, partial)
	if err == nil {
		err = publish(partial, dest)
	}
	if errors.Is(err, fs.ErrPermission) {
		err = fmt.Errorf("%w\n  change its permissions, or set workspace.mode = \"shared\"", err)
	}
	return errors.Join(err, os.RemoveAll(partial))
}

func publish(partial, dest string) error {
	if err := os.Remove(dest); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(partial, dest)
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// below returns path relative to root, if it is root or lies in it.
func below(root, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(root, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// Duplicate is like [Scratch], for a folder in which agents have written. It takes a .git for
// a file like any other, since one of theirs could name a repository that they may not read.
func Duplicate(ctx context.Context, source, dest string) error {
	if err := scratch(ctx, copier{source: source, dest: dest, verbatim: true}, nil); err != nil {
		return fmt.Errorf("copy %s: %w", source, err)
	}
	return nil
}
