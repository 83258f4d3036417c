package home

import (
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// DutyLock is held by the process that serves the org.
func (o Org) DutyLock() string { return filepath.Join(o.dir, "duty.lock") }

func (o Org) dutyFile() string { return filepath.Join(o.dir, "duty.json") }

// KeepDuty is for the holder of [Org.DutyLock].
func (o Org) KeepDuty(record any) error { return atomicfile.WriteJSON(o.dutyFile(), record) }

// ReadDuty leaves record as it is if the org was never served.
func (o Org) ReadDuty(record any) error { return atomicfile.ReadJSON(o.dutyFile(), record) }
