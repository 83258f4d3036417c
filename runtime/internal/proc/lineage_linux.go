package proc

import (
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// executable still names this program after its file is replaced or deleted.
func executable() (string, error) { return "/proc/self/exe", nil }

// lineage needs no state on Linux: orphans become the keeper's children.
type lineage struct{}

func startLineage(cmd *exec.Cmd, _ string) (*lineage, error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("its keeper cannot adopt orphans: %s", err.Error())
	}
	// Only for looks: ps and top would call the keeper "exe".
	_ = os.WriteFile("/proc/self/comm", []byte("agentrt-keeper"), 0)
	cmd.SysProcAttr.Pdeathsig = unix.SIGKILL
	return &lineage{}, cmd.Start()
}

// members is empty if the process table cannot be read. That delays the end of
// the tree until the next look, and cannot fake it.
func (*lineage) members() []member {
	table, _ := processTable()
	self := os.Getpid()
	return family(table, func(m member) bool { return m.parent == self })
}

// hasStrays reports whether a keeper without children still has members.
func (*lineage) hasStrays() bool { return false }
