package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
)

// packing is the call that writes to w the objects that want reaches and have does not.
func packing(w io.Writer, want, have []string) gitCall {
	revisions := slices.Clone(want)
	for _, id := range have {
		revisions = append(revisions, "^"+id, "^"+id+"^{tree}")
	}
	call := args("pack-objects", "--quiet", "--revs", "--stdout", "--missing=allow-promisor").reading("\n", revisions...)
	call.stdout = w
	return call
}

// unpack adds the objects of a pack, which may be nil, to the tree.
func (t *tree) unpack(ctx context.Context, pack io.Reader, flags ...string) error {
	if pack == nil {
		return nil
	}
	if _, err := t.git(ctx, gitCall{args: append([]string{"unpack-objects", "-q"}, flags...), stdin: pack}); err != nil {
		return fmt.Errorf("the work from the other machine was refused: %w", unmendable(err))
	}
	return nil
}

// A spool is a file that holds a pack or an archive on its way.
type spool struct{ *os.File }

func newSpool(dir string) (spool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return spool{}, err
	}
	f, err := os.CreateTemp(dir, "spool-")
	return spool{f}, err
}

// filled returns all that has been written, or nil if that is nothing.
func (s spool) filled() io.ReadSeeker {
	size, err := s.Seek(0, io.SeekEnd)
	if err == nil && size == 0 {
		return nil
	}
	return io.NewSectionReader(s, 0, size)
}

func (s spool) discard() {
	s.Close()
	os.Remove(s.Name())
}
