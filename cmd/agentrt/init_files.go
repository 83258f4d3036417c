package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentrt/agentrt/internal/preset"
)

const initElsewhere = "nothing was written; name another folder, as in: agentrt init DIR"

// vacant refuses a path at which there is anything, even a link that leads nowhere.
func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and init overwrites nothing\n  %s", path, initElsewhere)
	}
	return nil
}

// createAll writes new files under dir and returns their paths. If it fails, it
// takes away what it made.
func createAll(dir string, files []preset.File) ([]string, error) {
	var paths []string
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		if err := vacant(path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	var made creation
	for i, path := range paths {
		if err := made.file(path, files[i].Content); err != nil {
			if left := made.undo(); left != nil {
				return nil, fmt.Errorf("%s cannot be written: %w\n  delete what is left: %w", path, err, left)
			}
			return nil, fmt.Errorf("%s cannot be written: %w\n  %s", path, err, initElsewhere)
		}
	}
	return paths, nil
}

// A creation lists the files and folders that it has made, in order.
type creation []string

func (c *creation) file(path string, content []byte) error {
	if err := c.folder(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*c = append(*c, path)
	_, err = f.Write(content)
	return errors.Join(err, f.Close())
}

func (c *creation) folder(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); err == nil || parent == path {
		return err
	}
	if err := c.folder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	*c = append(*c, path)
	return nil
}

func (c *creation) undo() error {
	var errs []error
	for _, path := range slices.Backward(*c) {
		errs = append(errs, os.Remove(path))
	}
	return errors.Join(errs...)
}
