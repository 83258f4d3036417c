package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var getProcessMemoryInfo = kernel32.NewProc("K32GetProcessMemoryInfo")

// census needs no table: a job lists its members.
type census struct {
	list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, listed uint32
		pids      [2048]uintptr
	}
}

func (*census) take([]*Process) error { return nil }

func (c *census) size(p *Process) (sum int64) {
	// A job that was just closed lists nothing, and a vast one as much as fits.
	c.list.listed = 0
	_, _, _ = queryJobInformation.Call(uintptr(p.backup.job), windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&c.list)), unsafe.Sizeof(c.list), 0)
	for _, pid := range c.list.pids[:c.list.listed] {
		sum += footprint(uint32(pid))
	}
	return sum
}

// footprint is 0 if the process has ended. The working set includes shared
// pages and the commit charge untouched ones, so the lesser is nearer the truth.
func footprint(pid uint32) int64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(process) //nolint:errcheck // The handle is valid.

	var info struct { // PROCESS_MEMORY_COUNTERS
		_, _          uint32 // size, page faults
		_, workingSet uintptr
		_             [4]uintptr // pool quotas
		committed, _  uintptr
	}
	if ok, _, _ := getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info)); ok == 0 {
		return 0
	}
	return int64(min(info.workingSet, info.committed))
}
