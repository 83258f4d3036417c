package proc

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
)

// The files that a keeper inherits, by position. Its own standard streams are
// not used, since any package's init function may write to them.
const (
	fileOrders = iota
	fileReports
	fileStdin
	fileStdout
	fileStderr
	fileLock
)

// pipes holds the host's ends of everything shared with a keeper.
type pipes struct {
	orders, reports       *os.File
	stdin, stdout, stderr *os.File // stderr is nil when merged
	lock                  *os.File // nil without Spec.Lock
	keeperEnds            [fileLock]*os.File
}

func openPipes(spec Spec) (*pipes, error) {
	p := new(pipes)
	var err error
	pipe := func(r, w **os.File) {
		if err == nil {
			*r, *w, err = os.Pipe()
		}
	}
	pipe(&p.keeperEnds[fileOrders], &p.orders)
	pipe(&p.reports, &p.keeperEnds[fileReports])
	pipe(&p.keeperEnds[fileStdin], &p.stdin)
	pipe(&p.stdout, &p.keeperEnds[fileStdout])
	if spec.MergeStderr {
		p.keeperEnds[fileStderr] = p.keeperEnds[fileStdout]
	} else {
		pipe(&p.stderr, &p.keeperEnds[fileStderr])
	}
	if err == nil && spec.Lock != "" {
		// Taken here and inherited, so that the host cannot die at an instant
		// when a keeper exists but does not hold the lock yet.
		p.lock, err = holdLock(spec.Lock)
	}
	if err != nil {
		p.closeKeeperEnds()
		p.closeControl()
		closeFiles(p.stdout, p.stderr)
		return nil, err
	}
	return p, nil
}

func (p *pipes) keeperFiles() []*os.File {
	if p.lock == nil {
		return p.keeperEnds[:]
	}
	return append(p.keeperEnds[:], p.lock)
}

func (p *pipes) closeKeeperEnds() { closeFiles(p.keeperEnds[:]...) }

// closeControl closes all but the outputs, which may still hold data.
func (p *pipes) closeControl() { closeFiles(p.orders, p.reports, p.stdin, p.lock) }

// closeFiles accepts nil and closed files. Closing a pipe or a lock loses no
// data, so there is no error worth having.
func closeFiles(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// output is a child's stdout or stderr, which closes itself at EOF.
type output struct {
	file    *os.File
	drained atomic.Bool
}

// newOutput makes an empty stream of a nil file.
func newOutput(f *os.File) *output {
	o := &output{file: f}
	o.drained.Store(f == nil)
	return o
}

func (o *output) Read(b []byte) (int, error) {
	if o.drained.Load() {
		return 0, io.EOF
	}
	n, err := readPipe(o.file, b)
	if errors.Is(err, io.EOF) {
		o.drained.Store(true)
		closeFiles(o.file)
	}
	return n, err
}

func (o *output) Close() error {
	closeFiles(o.file)
	return nil
}
