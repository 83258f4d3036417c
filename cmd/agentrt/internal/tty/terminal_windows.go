package tty

import (
	"cmp"
	"context"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func enableCodes(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

func foreground(*os.File) bool { return true }

func flushInput(f *os.File) error { return windows.FlushConsoleInputBuffer(windows.Handle(f.Fd())) }

func read(ctx context.Context, f *os.File, buffer []byte) (int, error) {
	console, done := windows.Handle(f.Fd()), make(chan struct{})
	defer close(done)
	defer context.AfterFunc(ctx, func() {
		// A cancellation that comes before the read finds nothing, so it is repeated.
		for {
			_ = windows.CancelIoEx(console, nil)
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})()
	n, err := f.Read(buffer)
	return n, cmp.Or(ctx.Err(), err)
}
