package home

import (
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// AcceptedFile holds the org as its operator last accepted it.
func (o Org) AcceptedFile() string { return filepath.Join(o.dir, "accepted.json") }

// AcceptedLock is the file to hold while that is changed.
func (o Org) AcceptedLock() string { return filepath.Join(o.dir, "accepted.lock") }

// KeepAccepted replaces the accepted org.
func (o Org) KeepAccepted(copied any) error { return atomicfile.WriteJSON(o.AcceptedFile(), copied) }

// ReadAccepted leaves copied as it is if the org was never accepted.
func (o Org) ReadAccepted(copied any) error { return atomicfile.ReadJSON(o.AcceptedFile(), copied) }
