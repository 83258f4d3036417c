//nolint:unused // The host calls these functions, which the linter cannot see.
package sdk

import "unsafe"

// These keep what the host is reading or writing from the garbage collector.
var input, output []byte

//go:wasmexport agentrt_abi_v1
func exportVersion() {}

//go:wasmexport agentrt_describe
func exportDescribe() uint64 { return publish(module.describe()) }

// Each batch gets a new buffer, because sessions may keep their events.
//
//go:wasmexport agentrt_buffer
func exportBuffer(size uint32) unsafe.Pointer {
	input = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(input))
}

//go:wasmexport agentrt_step
func exportStep(size uint32) uint64 { return publish(module.step(input[:size])) }

func publish(b []byte) uint64 {
	output = b
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(output))))<<32 | uint64(len(output))
}
