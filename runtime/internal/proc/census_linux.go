package proc

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// fewTrees are cheaper to walk thread by thread than every process is to list.
	fewTrees = 4
	// censusLife bounds how long a pid that was reused between two looks can be
	// taken for its last owner.
	censusLife = 20 * time.Second
	// worthSharing is the size from which a fork's pages are counted exactly.
	// That walks the page tables, a hundred times the cost of reading a total.
	worthSharing = 8 << 20
)

// listsChildren reports whether the kernel was built with proc_tid_children(5).
var listsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// census knows who is whose child.
type census struct {
	rows     map[int]member
	children map[int][]int
	begun    time.Time
	keeper   usage // keepers are alike, so each look measures one
	buffer   [4096]byte
}

func (c *census) take(trees []*Process) error {
	c.children, c.keeper = make(map[int][]int, len(trees)), usage{}
	if len(trees) > fewTrees || !listsChildren() {
		return c.listAll()
	}
	for _, p := range trees {
		c.walk(p.keeper.Process.Pid)
	}
	return nil
}

func (c *census) walk(pid int) {
	if _, seen := c.children[pid]; seen {
		return
	}
	c.children[pid] = nil
	threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task") // none if it has ended
	for _, thread := range threads {
		for child := range bytes.FieldsSeq(c.read(pid, "task/"+thread.Name()+"/children")) {
			c.children[pid] = append(c.children[pid], int(number(child)))
		}
	}
	for _, child := range c.children[pid] {
		c.walk(child)
	}
}

// listAll reads the status only of processes that are new or have lost their
// parent, so a crowded machine costs little.
func (c *census) listAll() error {
	pids, err := processIDs()
	if err != nil {
		return err
	}
	known := c.rows
	if time.Since(c.begun) > censusLife {
		known, c.begun = nil, time.Now()
	}
	c.rows = make(map[int]member, len(pids))
	for _, pid := range pids {
		c.rows[pid] = known[pid]
	}
	for _, pid := range pids {
		m := c.rows[pid]
		if _, present := c.rows[m.parent]; m.pid == 0 || !present && m.parent != 0 {
			if m, err = parseStat(pid, c.read(pid, "stat")); err != nil {
				continue // it has just ended
			}
			c.rows[pid] = m
		}
		c.children[m.parent] = append(c.children[m.parent], pid)
	}
	return nil
}

func (c *census) size(p *Process) int64 {
	keeper := p.keeper.Process.Pid
	if c.keeper == (usage{}) {
		c.keeper = c.usage(keeper)
	}
	return c.branch(keeper, c.keeper, false)
}

// branch sums a process and its descendants. One that shares pages with its
// parent or a child is charged only its part of them.
func (c *census) branch(pid int, own usage, shares bool) (sum int64) {
	children := c.children[pid]
	delete(c.children, pid) // reused pids could otherwise form a cycle
	for _, child := range children {
		used := c.usage(child)
		fork := min(own.anonymous, used.anonymous) >= worthSharing && c.forked(child)
		if fork && used == own && len(c.children[child]) == 0 {
			continue // the same memory, lent for the length of a vfork
		}
		shares = shares || fork
		sum += c.branch(child, used, fork)
	}
	if shares {
		return sum + c.share(pid, own)
	}
	return sum + own.anonymous
}

func (c *census) forked(pid int) bool {
	m, err := parseStat(pid, c.read(pid, "stat"))
	return err == nil && m.forked
}

// usage is a process's resident memory in bytes.
type usage struct{ anonymous, mapped int64 }

// usage reads the format of proc_pid_statm(5).
func (c *census) usage(pid int) usage {
	const resident, shared = 1, 2
	fields := bytes.Fields(c.read(pid, "statm"))
	if len(fields) <= shared {
		return usage{}
	}
	page := int64(os.Getpagesize())
	all, mapped := number(fields[resident])*page, number(fields[shared])*page
	return usage{anonymous: all - mapped, mapped: mapped}
}

// share divides each page among the processes that have it. Before Linux 5.3
// it cannot, and returns the whole.
func (c *census) share(pid int, whole usage) int64 {
	_, rest, found := bytes.Cut(c.read(pid, "smaps_rollup"), []byte("\nPss_Anon:"))
	if !found {
		return whole.anonymous
	}
	kib, _, _ := bytes.Cut(rest, []byte("kB"))
	return number(bytes.TrimSpace(kib)) << 10
}

// read returns nothing if the process has ended. The result lasts until the
// next read. It makes a third of the system calls that [os.ReadFile] would.
func (c *census) read(pid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, c.buffer[:])
	if err != nil {
		return nil
	}
	return c.buffer[:n]
}

func number(digits []byte) int64 {
	n, _ := strconv.ParseInt(string(digits), 10, 64) // the kernel wrote them
	return n
}
