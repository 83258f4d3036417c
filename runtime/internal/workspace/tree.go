package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// A tree is one checkout, while one call has it to itself.
type tree struct {
	run   *Trees
	terms Terms
	root  *os.Root
	turn  *turn
	// env is added to that of its git.
	env []string
	treeLedger
}

// A treeLedger is what the host knows of a tree, and keeps outside it.
type treeLedger struct {
	// Role is spelt as in the org file. It is empty for the merge tree.
	Role string `json:"role,omitempty"`
	// Base is the newest commit of the run's branch that the tree has taken in.
	Base string `json:"base"`
	// Task is the one that its unmerged work is for, if any.
	Task string `json:"task,omitempty"`
	// Given is set once that work has gone to another role, and identifies the files
	// as they were then.
	Given string `json:"given,omitempty"`
	// Conflicts are the files that may still have markers.
	Conflicts []string `json:"conflicts,omitempty"`
	// SentBack is the answer to the last check that met a conflict.
	SentBack *Conflict `json:"sent_back,omitempty"`

	// Rewind is set while the files are being changed, and says how to undo that.
	Rewind *rewind `json:"rewind,omitempty"`
	// Landing is a commit of the tree's work that may have reached the run's branch.
	Landing string `json:"landing,omitempty"`

	Install install `json:"install"`
	Away    away    `json:"away,omitzero"`
}

// A rewind takes a tree to commit To. Its files are those of To or of From.
type rewind struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (t *tree) name() string { return filepath.Base(t.run.dir.Tree(t.Role)) }

func (t *tree) place() Place { return t.run.Place(t.Role) }

func (r *Trees) ledgerOf(role string) string {
	return filepath.Join(r.dir.Ledgers(), filepath.Base(r.dir.Tree(role))+".json")
}

func (t *tree) save() error { return atomicfile.WriteJSON(t.run.ledgerOf(t.Role), t.treeLedger) }

// write replaces a file of the tree whole, and follows no link out of the tree.
func (t *tree) write(name string, content io.Reader, mode os.FileMode) error {
	temp := ".git/agentrt.new"
	if err := errors.Join(t.root.MkdirAll(".git", 0o755), t.root.MkdirAll(path.Dir(name), 0o755), t.root.RemoveAll(temp)); err != nil {
		return err
	}
	f, err := t.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return t.root.Rename(temp, name)
}

// reads reports whether a file of the tree holds exactly text.
func (t *tree) reads(name, text string) bool {
	f, err := openPlain(t.root, name)
	if err != nil {
		return false
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, int64(len(text))+1))
	return err == nil && string(content) == text
}

func (t *tree) has(name string) bool {
	_, err := t.root.Lstat(name)
	return err == nil
}

// openPlain refuses links, and pipes, which would never open.
func openPlain(folder *os.Root, name string) (*os.File, error) {
	if info, err := folder.Lstat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return folder.Open(name)
}
