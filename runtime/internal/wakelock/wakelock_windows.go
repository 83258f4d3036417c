package wakelock

import (
	"errors"
	"runtime"

	"golang.org/x/sys/windows"
)

// The flags of SetThreadExecutionState.
const (
	continuous     = 0x80000000
	systemRequired = 0x00000001
)

var setExecutionState = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")

// Take holds off sleep until release is called, or says why it cannot. It gives the lock a
// thread of its own, since that is what Windows ties it to.
func Take() (release func(), err error) {
	taken, released := make(chan bool), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		before, _, _ := setExecutionState.Call(continuous | systemRequired)
		if taken <- before != 0; before != 0 {
			<-released
			_, _, _ = setExecutionState.Call(continuous)
		}
	}()
	if !<-taken {
		return nil, errors.New("the system refused SetThreadExecutionState")
	}
	return func() { close(released) }, nil
}
