package proc

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// A Sandbox confines a tree to some files, and keeps it from signalling or
// inspecting any process outside itself. The network is left open.
//
// Paths are absolute, and stand for all that lies beneath them. They are looked
// up each time a tree starts, and one that is missing then is left out.
type Sandbox struct {
	// Read may be read and run. Write may also be changed, and its sockets
	// connected to. Nothing else is allowed, not even the system's folders.
	Read, Write []string
	// Hide is left out of any wider grant. A grant of the very path, or of one
	// beneath it, still holds.
	//
	// Landlock cannot make a hole, so there the wider grant is split among the
	// folder's other entries: nothing can be added to the folders on the way to a
	// hidden path, and the names in it can be listed.
	Hide []string
	// Distrust names folders that other sandboxes may write. A grant is left out
	// if it goes through a link in one of them or in Write, as an earlier tree
	// could have pointed that anywhere.
	Distrust []string
}

// With returns a copy that grants more. It returns nil for nil, which confines
// nothing.
func (s *Sandbox) With(read, write []string) *Sandbox {
	if s == nil {
		return nil
	}
	wider := *s
	wider.Read, wider.Write = slices.Concat(s.Read, read), slices.Concat(s.Write, write)
	return &wider
}

// A Wall is what this system can put around a tree.
type Wall struct {
	// Kind is "Landlock" or "Seatbelt". If it is empty, Missing says why.
	Kind, Missing string
	// Gaps are what it would stop on a newer system.
	Gaps []string
}

// Access is what a sandbox lets a tree do with a path.
type Access int

// Each allows what those before it do.
const (
	NoAccess Access = iota
	ReadAccess
	WriteAccess
)

// Access judges a path by where it leads. The path need not exist.
func (s *Sandbox) Access(path string) Access {
	path = realpath.Of(path)
	r := s.resolved()
	covers := func(grant string) bool {
		return realpath.Within(path, grant) && !slices.ContainsFunc(r.holes(grant), func(hole string) bool { return realpath.Within(path, hole) })
	}
	switch {
	case slices.ContainsFunc(r.Write, covers):
		return WriteAccess
	case slices.ContainsFunc(r.Read, covers):
		return ReadAccess
	}
	return NoAccess
}

// resolved returns the sandbox with no link in any path.
func (s *Sandbox) resolved() *Sandbox {
	all := func(paths, distrusted []string) (direct []string) {
		for _, path := range paths {
			if path, ok := realpath.Resolve(path, distrusted...); ok {
				direct = append(direct, path)
			}
		}
		slices.Sort(direct)
		return slices.Compact(direct)
	}
	distrusted := all(slices.Concat(s.Write, s.Distrust), nil)
	return &Sandbox{Read: all(s.Read, distrusted), Write: all(s.Write, distrusted), Hide: all(s.Hide, nil)}
}

// holes returns the hidden paths that lie strictly beneath a grant.
func (s *Sandbox) holes(grant string) []string {
	return slices.DeleteFunc(slices.Clone(s.Hide), func(hole string) bool { return hole == grant || !realpath.Within(hole, grant) })
}
