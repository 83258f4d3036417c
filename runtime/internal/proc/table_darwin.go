package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

const descriptorFolder = "/dev/fd"

// stateZombie is SZOMB of <sys/proc.h>.
const stateZombie = 5

func processTable() ([]member, error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, os.NewSyscallError("sysctl kern.proc.all", err)
	}
	table := make([]member, len(rows))
	for i := range rows {
		table[i] = memberOf(&rows[i])
	}
	return table, nil
}

func inspect(pid int) (member, error) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return member{}, os.NewSyscallError("sysctl kern.proc.pid", err)
	}
	return memberOf(row), nil
}

func memberOf(row *unix.KinfoProc) member {
	pid := int(row.Proc.P_pid)
	session, err := unix.Getsid(pid)
	if err != nil {
		session = -1 // it has ended
	}
	return member{
		identity: identity{pid: pid, birth: uint64(row.Proc.P_starttime.Nano())},
		parent:   int(row.Eproc.Ppid),
		group:    int(row.Eproc.Pgid),
		session:  session,
		zombie:   row.Proc.P_stat == stateZombie,
	}
}

// startingEnv returns NUL-separated variables after the arguments, or nothing
// if they are hidden.
func startingEnv(pid int) []byte {
	env, _ := unix.SysctlRaw("kern.procargs2", pid)
	return env
}
