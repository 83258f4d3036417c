package proc

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killedCode is the exit code given to killed processes: a shell's for SIGKILL.
const killedCode = 137

// job is a Job Object. Whatever a member starts is a member too.
type job windows.Handle

func newJob(limits uint32) (job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, os.NewSyscallError("CreateJobObject", err)
	}
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = limits
	if ok, _, err := setJobInformation.Call(uintptr(handle), windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info)); ok == 0 {
		job(handle).close()
		return 0, os.NewSyscallError("SetInformationJobObject", err)
	}
	return job(handle), nil
}

// These are called directly: the wrappers take the buffer as a uintptr, which
// would not follow a stack that moves.
var (
	kernel32            = windows.NewLazySystemDLL("kernel32.dll")
	setJobInformation   = kernel32.NewProc("SetInformationJobObject")
	queryJobInformation = kernel32.NewProc("QueryInformationJobObject")
)

func (j job) add(p *os.Process) error {
	return withHandle(p, func(process windows.Handle) error {
		return os.NewSyscallError("AssignProcessToJobObject", windows.AssignProcessToJobObject(windows.Handle(j), process))
	})
}

func withHandle(p *os.Process, use func(windows.Handle) error) (err error) {
	if gone := p.WithHandle(func(h uintptr) { err = use(windows.Handle(h)) }); gone != nil {
		return gone
	}
	return err
}

func (j job) kill() error {
	return os.NewSyscallError("TerminateJobObject", windows.TerminateJobObject(windows.Handle(j), killedCode))
}

func (j job) empty() (bool, error) {
	var info struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64  // times
		_      [2]uint32 // page faults, processes ever
		active uint32
		_      uint32 // processes terminated
	}
	if ok, _, err := queryJobInformation.Call(uintptr(j), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info), 0); ok == 0 {
		return false, os.NewSyscallError("QueryInformationJobObject", err)
	}
	return info.active == 0, nil
}

func (j job) close() { _ = windows.CloseHandle(windows.Handle(j)) }
