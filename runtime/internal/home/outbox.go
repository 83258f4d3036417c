package home

import (
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

func (o Org) outboxFile() string { return filepath.Join(o.dir, "outbox.json") }

// OutboxLock is the file to hold while the outbox is changed.
func (o Org) OutboxLock() string { return filepath.Join(o.dir, "outbox.lock") }

// KeepOutbox saves the notices that have yet to reach the org's webhook.
func (o Org) KeepOutbox(outbox any) error { return atomicfile.WriteJSON(o.outboxFile(), outbox) }

// ReadOutbox leaves outbox as it is if none was kept.
func (o Org) ReadOutbox(outbox any) error { return atomicfile.ReadJSON(o.outboxFile(), outbox) }

// DropOutbox is for an org that no longer has a webhook.
func (o Org) DropOutbox() error { return remove(o.outboxFile()) }
