package proc

import (
	"syscall"
	"unsafe"
)

// census is the process table. It misses an orphan that has left its keeper's
// session, which only the keeper has followed.
type census struct{ table []member }

func (c *census) take([]*Process) (err error) {
	c.table, err = processTable()
	return err
}

func (c *census) size(p *Process) (sum int64) {
	keeper := p.keeper.Process.Pid
	for _, m := range family(c.table, func(m member) bool { return m.session == keeper }) {
		sum += footprint(m.pid)
	}
	return sum
}

// footprint is the figure that Activity Monitor shows, or 0 if the process has
// ended. It makes the system call behind proc_pid_rusage, which needs no cgo.
func footprint(pid int) int64 {
	const callPidRusage, version0 = 9, 0
	var info struct { // rusage_info_v0
		_         [16]byte  // uuid
		_         [7]uint64 // times, wake-ups, page-ins, wired and resident sizes
		footprint uint64
		_         [2]uint64 // start and exit times
	}
	if _, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPidRusage, uintptr(pid), version0, 0,
		uintptr(unsafe.Pointer(&info)), 0); errno != 0 {
		return 0
	}
	return int64(info.footprint)
}
