package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// A Destination is a folder for a run's outputs, by a path without links. It may lie where
// agents write, and the host must not write wherever they point it.
type Destination string

// NewDestination makes the folder. It is called before any agent works.
func NewDestination(dir, workspace string) (Destination, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, direct := realpath.Resolve(dir, resolve(workspace))
	if !direct {
		return "", fmt.Errorf("the folder for the outputs, %s, is behind a link in the workspace, which an agent could have made\n  name the real folder", dir)
	}
	if err := os.MkdirAll(resolved, 0o777); err != nil {
		return "", fmt.Errorf("the folder for the outputs cannot be made: %w\n  name another", err)
	}
	return Destination(resolved), nil
}

// Receive copies outputs, each under its path in the workspace, and replaces files of the
// same name. It goes on after a file that fails. Of those copied, unmerged are not on the
// run's branch.
func (d Destination) Receive(ctx context.Context, o Outputs) (copied, unmerged []string, err error) {
	dir := string(d)
	if now, direct := realpath.Resolve(dir); !direct || now != dir {
		return nil, nil, fmt.Errorf("a link was put in the way of %s during the run", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	for _, name := range o.Files() {
		file := o.files[name]
		if d.isEarlierCopy(name, file) {
			continue
		}
		if failure := receive(ctx, root, name, file); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
			continue
		}
		if copied = append(copied, name); file.unmerged {
			unmerged = append(unmerged, name)
		}
	}
	return copied, unmerged, err
}

// isEarlierCopy holds for a file in a destination that lies within the workspace. Each run
// would otherwise copy it one level deeper.
func (d Destination) isEarlierCopy(name string, file output) bool {
	if file.path == "" {
		return false
	}
	rel, inside := below(string(d), resolve(file.path))
	return inside && len(rel) < len(name)
}

// receive renames the copy into place, which replaces a link and does not follow it.
func receive(ctx context.Context, root *os.Root, name string, file output) error {
	if behindLink(root, name) {
		return errors.New("a link is in the way of its copy")
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if file.executable {
		mode = 0o777
	}
	partial := path.Join(path.Dir(name), ".partial-"+rand.Text())
	to, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(file.writeTo(ctx, to), to.Close()); err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(partial))
	}
	return nil
}
