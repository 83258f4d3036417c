package headroom

import (
	"strings"
	"testing"
	"testing/fstest"
)

const (
	mount2 = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
	mount1 = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n" +
		"40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n" +
		"46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
	none1 = "9223372036854771712"
)

// files are named from /sys/fs/cgroup.
type files map[string]string

func read(t *testing.T, membership, mounts string, contents files) (Space, error) {
	t.Helper()
	root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(membership)}, "proc/self/mountinfo": {Data: []byte(mounts)}}
	for name, text := range contents {
		root["sys/fs/cgroup/"+name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	c, err := findCgroup(root)
	if err != nil {
		t.Fatal(err)
	}
	return c.read()
}

func TestCgroupHeadroom(t *testing.T) {
	for name, c := range map[string]struct {
		membership, mounts string
		files              files
		want               Space
	}{
		"no cgroups":       {},
		"v2 without limit": {"0::/a\n", mount2, files{"a/memory.max": "max", "a/memory.current": "5"}, Space{}},
		"v2 page cache is free, shared memory and swap are not": {"0::/\n", mount2, files{
			"memory.max": "1000", "memory.current": "990", "memory.swap.current": "700",
			"memory.stat": "anon 200\nfile 780\nshmem 80\ninactive_file 400\nactive_file 300\nslab_reclaimable 10",
		}, Space{1000, 720}},
		"v2 throttles below its maximum": {"0::/\n", mount2, files{
			"memory.max": "1000", "memory.high": "600", "memory.current": "650",
		}, Space{600, 0}},
		"v2 parent filled by a sibling": {"0::/a/b/c\n", mount2, files{
			"a/b/c/memory.max": "500", "a/b/c/memory.current": "100",
			"a/b/memory.max": "max",
			"a/memory.max":   "2000", "a/memory.current": "1950",
		}, Space{500, 50}},
		"v2 controller off in the leaf": {"0::/a/b\n", mount2, files{"a/memory.max": "900", "a/memory.current": "100"}, Space{900, 800}},
		"v2 outside the namespace":      {"0::/../b\n", mount2, files{"memory.max": "900"}, Space{}},
		"a mount point with a space": {"0::/a:b\n", `1 1 0:1 / /sys/fs/cgroup/x\040y rw - cgroup2 none rw`, files{
			"x y/a:b/memory.max": "900",
		}, Space{900, 900}},
		"v1 without limit": {"4:memory:/\n", mount1, files{
			"memory/memory.limit_in_bytes": none1, "memory/memory.stat": "hierarchical_memory_limit " + none1,
		}, Space{}},
		"v1 without limit on an old kernel": {"4:memory:/\n", mount1, files{"memory/memory.limit_in_bytes": "18446744073709551615"}, Space{}},
		"v1 nested, beside v2": {"0::/\n4:memory:/a/b\n1:cpu:/\n", mount1, files{
			"memory/a/b/memory.limit_in_bytes": none1,
			"memory/a/memory.limit_in_bytes":   "1000", "memory/a/memory.usage_in_bytes": "900",
			"memory/a/memory.stat": "inactive_file 1\ntotal_inactive_file 300\ntotal_active_file 100",
		}, Space{1000, 500}},
		"v1 container under a hidden limit": {"4:cpu,memory:/pod/c\n", "1 1 0:1 /pod/c /sys/fs/cgroup/memory ro - cgroup cgroup rw,cpu,memory", files{
			"memory/memory.limit_in_bytes": none1, "memory/memory.usage_in_bytes": "100",
			"memory/memory.stat": "hierarchical_memory_limit 700",
		}, Space{700, 600}},
		"a mount of another group": {"0::/pod2\n", "1 1 0:1 /pod /sys/fs/cgroup ro - cgroup2 none rw", files{"memory.max": "9"}, Space{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := read(t, c.membership, c.mounts, c.files); err != nil || got != c.want {
				t.Errorf("got %v, %v; want %v", got, err, c.want)
			}
		})
	}
}

func TestAGarbledFileIsNamedAndOtherLevelsStillCount(t *testing.T) {
	got, err := read(t, "0::/a\n", mount2, files{"a/memory.max": "lots", "memory.max": "900"})
	if got != (Space{900, 900}) || err == nil || !strings.Contains(err.Error(), `/sys/fs/cgroup/a/memory.max holds "lots"`) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestThisMachineCanBeRead(t *testing.T) {
	r, err := new(Gauge).Read()
	if err != nil || r.Machine.Free <= 0 || r.Machine.Free > r.Machine.Total || r.Cgroup.Free > r.Cgroup.Total {
		t.Errorf("got %+v, %v", r, err)
	}
}
