package headroom

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// unlimited is less than any figure by which version 1 says "no limit", which
// depends on the page size.
const unlimited = 1 << 62

// dialect holds the names that one version of cgroups uses.
type dialect struct {
	limits      []string // files
	usage       string   // a file
	reclaimable []string // keys of memory.stat
	inherited   string   // the key of memory.stat, if any, with the ancestors' limit
}

var (
	version1 = dialect{
		limits:      []string{"memory.limit_in_bytes"},
		usage:       "memory.usage_in_bytes",
		reclaimable: []string{"total_active_file", "total_inactive_file"},
		inherited:   "hierarchical_memory_limit",
	}
	// Past memory.high nothing is killed, but everything crawls.
	version2 = dialect{
		limits:      []string{"memory.max", "memory.high"},
		usage:       "memory.current",
		reclaimable: []string{"active_file", "inactive_file", "slab_reclaimable"},
	}
)

// cgroup is a process's place in the memory hierarchy.
type cgroup struct {
	dialect
	root   fs.FS
	levels []string // its folder, then those of the ancestors that are in sight
}

// findCgroup returns a cgroup without levels if none is mounted.
func findCgroup(root fs.FS) (*cgroup, error) {
	memberships, err := readIfPresent(root, "proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	mounts, err := readIfPresent(root, "proc/self/mountinfo")
	if err != nil {
		return nil, err
	}
	c := &cgroup{root: root}
	for line := range strings.Lines(memberships) {
		_, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		switch {
		case listsMemory(controllers): // where both versions are mounted, this one has the controller
			c.dialect, c.levels = version1, levels(mounts, "cgroup", group)
			return c, nil
		case controllers == "":
			c.dialect, c.levels = version2, levels(mounts, "cgroup2", group)
		}
	}
	return c, nil
}

func listsMemory(list string) bool { return slices.Contains(strings.Split(list, ","), "memory") }

var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace

// levels finds group in mounts, which has the format of proc_pid_mountinfo(5).
// A container's mount often shows only a part of the hierarchy.
func levels(mounts, fsType, group string) []string {
	var most []string
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		mount, source := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(source) < 3 || source[0] != fsType || fsType == "cgroup" && !listsMemory(source[2]) {
			continue
		}
		shown, point := unescape(mount[3]), unescape(mount[4])
		below, ok := strings.CutPrefix(group+"/", strings.TrimSuffix(shown, "/")+"/")
		if !ok || strings.HasPrefix(below, "../") {
			continue
		}
		folders := []string{path.Join(".", point)}
		for name := range strings.FieldsFuncSeq(below, func(r rune) bool { return r == '/' }) {
			folders = slices.Insert(folders, 0, path.Join(folders[0], name))
		}
		if len(folders) > len(most) {
			most = folders
		}
	}
	return most
}

func (c *cgroup) read() (Space, error) {
	var tightest Space
	var errs []error
	for i, folder := range c.levels {
		space, err := c.readLevel(folder, i == len(c.levels)-1)
		tightest, errs = tightest.within(space), append(errs, err)
	}
	return tightest, errors.Join(errs...)
}

// readLevel lets the top level stand in for the ancestors that are out of sight.
func (c *cgroup) readLevel(folder string, top bool) (Space, error) {
	limit := int64(unlimited)
	for _, name := range c.limits {
		n, err := c.number(path.Join(folder, name), unlimited)
		if err != nil {
			return Space{}, err
		}
		limit = min(limit, n)
	}
	if limit == unlimited && (!top || c.inherited == "") {
		return Space{}, nil
	}
	stat, err := readIfPresent(c.root, path.Join(folder, "memory.stat"))
	if err != nil {
		return Space{}, err
	}
	var reclaimable int64
	for line := range strings.Lines(stat) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch n, err := strconv.ParseInt(value, 10, 64); {
		case err != nil: // too large to be a size
		case key == c.inherited:
			limit = min(limit, n)
		case slices.Contains(c.reclaimable, key):
			reclaimable += n
		}
	}
	if limit == unlimited {
		return Space{}, nil
	}
	usage, err := c.number(path.Join(folder, c.usage), 0)
	return Space{Total: limit, Free: min(max(limit-usage+reclaimable, 0), limit)}, err
}

// number reads a file that holds one size. A level at which the controller is
// off has no such files.
func (c *cgroup) number(file string, ifAbsent int64) (int64, error) {
	text, err := readIfPresent(c.root, file)
	if text = strings.TrimSpace(text); err != nil || text == "" || text == "max" {
		return ifAbsent, err
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return ifAbsent, fmt.Errorf("/%s holds %q, which is not a size", file, text)
	}
	return int64(min(n, unlimited)), nil
}

func readIfPresent(root fs.FS, file string) (string, error) {
	data, err := fs.ReadFile(root, file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}
