package tty

import (
	"context"
	"os"
	"strings"

	"golang.org/x/term"
)

// A Keyboard reads a person's answers. It reads only when it is asked to, so
// whatever else they type is left for their shell.
type Keyboard struct{ file *os.File }

// KeyboardOf returns the keyboard on in, if a person is there to see out and
// type: both are terminals, and this process is in the foreground.
func KeyboardOf(in, out *os.File) (Keyboard, bool) {
	return Keyboard{in}, term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd())) && foreground(in)
}

// Discard drops all that has been typed so far, also a line that is unfinished.
func (k Keyboard) Discard() error { return flushInput(k.file) }

// ReadLine returns the next line without the space around it. It gives up when
// ctx ends, and leaves no read behind.
func (k Keyboard) ReadLine(ctx context.Context) (string, error) {
	var line []byte
	buffer := make([]byte, 1024)
	for {
		n, err := read(ctx, k.file, buffer)
		if err != nil {
			return "", err
		}
		line = append(line, buffer[:n]...)
		if text, _, whole := strings.Cut(string(line), "\n"); whole {
			return strings.TrimSpace(text), nil
		}
	}
}
