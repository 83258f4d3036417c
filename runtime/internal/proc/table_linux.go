package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const descriptorFolder = "/proc/self/fd"

// forkedWithoutExec is PF_FORKNOEXEC of <linux/sched.h>.
const forkedWithoutExec = 0x40

func processIDs() ([]int, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	pids := make([]int, 0, len(names))
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, nil
}

func processTable() ([]member, error) {
	pids, err := processIDs()
	if err != nil {
		return nil, err
	}
	var table []member
	for _, pid := range pids {
		if m, err := inspect(pid); err == nil { // else it has just ended
			table = append(table, m)
		}
	}
	return table, nil
}

func inspect(pid int) (member, error) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return member{}, err
	}
	return parseStat(pid, stat)
}

// parseStat reads the format of proc_pid_stat(5).
func parseStat(pid int, stat []byte) (member, error) {
	// Positions after the name, which may itself hold spaces and parentheses.
	const state, parent, group, session, flags, threads, birth = 0, 1, 2, 3, 6, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= birth {
		return member{}, fmt.Errorf("process %d: short status %q", pid, stat)
	}
	m := member{identity: identity{pid: pid}}
	var errs [5]error
	m.parent, errs[0] = strconv.Atoi(fields[parent])
	m.group, errs[1] = strconv.Atoi(fields[group])
	m.session, errs[2] = strconv.Atoi(fields[session])
	m.birth, errs[3] = strconv.ParseUint(fields[birth], 10, 64)
	var bits uint64
	bits, errs[4] = strconv.ParseUint(fields[flags], 10, 64)
	m.forked = bits&forkedWithoutExec != 0
	// A process whose first thread has exited shows as Z while the rest run.
	m.zombie = fields[state] == "Z" && fields[threads] == "1"
	return m, errors.Join(errs[:]...)
}

// startingEnv returns NUL-separated variables, or nothing if they are hidden.
func startingEnv(pid int) []byte {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return env
}
