//go:build !linux

package proc

// becomeExpendable has nothing to do: only Linux takes advice on whom to kill.
func becomeExpendable(int) (restore func()) { return func() {} }
