package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"
)

// These variables make the test binary a child that uses the store in a folder.
const (
	childJobVar = "STORE_TEST_JOB"
	childDirVar = "STORE_TEST_DIR"
)

// A child prints 0 before it opens the store, then a number for each step done.
var childJobs = map[string]func(*Store) error{
	"write":  writeForEver,
	"hold":   writeAndHold,
	"delete": deleteAndHold,
}

func TestMain(m *testing.M) {
	job, isChild := childJobs[os.Getenv(childJobVar)]
	if !isChild {
		os.Exit(m.Run())
	}
	fmt.Println(0)
	s, err := Open(os.Getenv(childDirVar))
	if err == nil {
		err = job(s)
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

// Step n of a child's work commits stepEvents events and one entry. Some steps
// take several transactions, and some end with a checkpoint.
const stepEvents = 3

func stepBatch(n int64) Batch {
	size := 100
	if n%4 == 0 {
		size = txnLimit * 2 / 3
	}
	return Batch{
		Run:     "r",
		Events:  events((n-1)*stepEvents, stepEvents, size),
		Entries: []Entry{{"dev/1", event(n, 0), event(n, size)}},
	}
}

func stepState(n int64) []byte { return event(n, txnLimit+chunkSize) }

func step(s *Store) error {
	last, err := s.LastSeq("r")
	if err != nil {
		return err
	}
	n := last/stepEvents + 1
	if err := s.Commit(stepBatch(n)); err != nil {
		return err
	}
	fmt.Println(n)
	if n%5 == 0 {
		return s.SaveCheckpoint("r", n*stepEvents, 1, stepState(n))
	}
	return nil
}

func writeForEver(s *Store) error {
	for {
		if err := step(s); err != nil {
			return err
		}
	}
}

const heldSteps = 3

func writeAndHold(s *Store) error {
	for range heldSteps {
		if err := step(s); err != nil {
			return err
		}
	}
	return hold()
}

func deleteAndHold(s *Store) error {
	fmt.Println(1)
	if err := s.DeleteRuns("old"); err != nil {
		return err
	}
	return hold()
}

func hold() error {
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}

// checkSteps returns how many steps the store holds, or an error unless it can
// be read. Anything read that is wrong, or part of a step, fails the test.
func checkSteps(t *testing.T, s *Store) (int64, error) {
	t.Helper()
	journal, journalErr := readEvents(s, "r", 0)
	entries, entriesErr := s.Conversation("r", "dev/1")
	if err := errors.Join(journalErr, entriesErr); err != nil {
		return 0, err
	}
	if len(journal) != len(entries)*stepEvents {
		t.Fatalf("a batch is not whole: %d events beside %d entries", len(journal), len(entries))
	}
	for i, entry := range entries {
		want := stepBatch(int64(i + 1))
		if !slices.EqualFunc(journal[i*stepEvents:][:stepEvents], want.Events, bytes.Equal) || !bytes.Equal(entry.Body, want.Entries[0].Body) {
			t.Fatalf("step %d does not read as it was written", i+1)
		}
	}
	for c, err := range s.Checkpoints("r") {
		if err != nil {
			return 0, err
		}
		if !bytes.Equal(c.State, stepState(c.Seq/stepEvents)) {
			t.Fatalf("the checkpoint at %d does not read as it was written", c.Seq)
		}
	}
	return int64(len(entries)), nil
}

type child struct {
	t      *testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	stderr bytes.Buffer
	last   int64 // the last number printed
}

func startChild(t *testing.T, job, dir string) *child {
	t.Helper()
	c := &child{t: t, cmd: exec.CommandContext(t.Context(), os.Args[0])}
	c.cmd.Env = append(os.Environ(), childJobVar+"="+job, childDirVar+"="+dir)
	c.cmd.Stderr = &c.stderr
	_, err := c.cmd.StdinPipe()
	must(t, err)
	stdout, err := c.cmd.StdoutPipe()
	must(t, err)
	c.lines = bufio.NewScanner(stdout)
	must(t, c.cmd.Start())
	c.await(1)
	return c
}

// await reads that many lines, or all that there are.
func (c *child) await(lines int) {
	for ; lines != 0 && c.lines.Scan(); lines-- {
		var err error
		c.last, err = strconv.ParseInt(c.lines.Text(), 10, 64)
		must(c.t, err)
	}
}

// kill returns the last step that the child acknowledged.
func (c *child) kill() int64 {
	c.t.Helper()
	must(c.t, c.cmd.Process.Kill())
	c.await(-1)
	if err := c.cmd.Wait(); err == nil || c.stderr.Len() > 0 {
		c.t.Fatalf("the child ended with %v and said: %s", err, &c.stderr)
	}
	return c.last
}

// killWithin kills the child at a random instant of the coming span.
func (c *child) killWithin(span time.Duration, random *rand.Rand) int64 {
	c.t.Helper()
	time.Sleep(time.Duration(random.Int64N(int64(span))))
	return c.kill()
}

func TestKillsLoseNothingAcknowledged(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
			// The first kill falls about the store's creation.
			acknowledged := startChild(t, "write", dir).killWithin(4*time.Millisecond, random)
			for round := range 8 {
				c := startChild(t, "write", dir)
				c.await(random.IntN(4))
				acknowledged = max(acknowledged, c.killWithin(15*time.Millisecond, random))
				if round%2 == 0 {
					continue // The next child recovers, and may be killed doing so.
				}
				s := openStore(t, dir)
				steps, err := checkSteps(t, s)
				must(t, err)
				if steps < acknowledged {
					t.Fatalf("%d steps were acknowledged, and %d are left", acknowledged, steps)
				}
				must(t, s.Close())
			}
		})
	}
}

func TestKillWhileDeletingLeavesRunsWholeOrGone(t *testing.T) {
	random, old := rand.New(rand.NewPCG(1, 0)), events(0, 20, chunkSize)
	for range 8 {
		s := openStore(t, t.TempDir())
		must(t, s.Commit(Batch{Run: "old", Events: old}))
		must(t, s.Commit(stepBatch(1)))
		must(t, s.Close())

		c := startChild(t, "delete", s.dir)
		c.await(1)
		c.killWithin(8*time.Millisecond, random)

		s = openStore(t, s.dir)
		if _, exists := s.runs.get("old"); exists {
			wantEvents(t, s, "old", 0, old)
		}
		must(t, s.DeleteRuns("old"))
		s = reopen(t, s)
		wantRuns(t, s, "r")
		wantEvents(t, s, "r", 0, stepBatch(1).Events)
		wantTablesUnder(t, s, chunkSize)
	}
}

func TestLockIsHeldUntilItsProcessDies(t *testing.T) {
	dir := t.TempDir()
	c := startChild(t, "hold", dir)
	c.await(heldSteps)
	_, err := Open(dir)
	wantError(t, err, ErrLocked, dir)
	_, err = OpenExisting(dir)
	wantError(t, err, ErrLocked, dir)
	c.kill()
	wantRuns(t, openStore(t, dir), "r")
}

func TestCommitCutShortIsNotPublishedByTheNext(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(stepBatch(1)))
	h, _ := s.runs.get("r")
	w := s.begin(writeMark)
	w.putPages(h.id.events(), h.lastSeq, events(50, 2, 2*chunkSize))
	w.putPages(h.id.conversation("dev/1"), 1, events(50, 2, 2*chunkSize))
	must(t, w.finish())

	s = reopen(t, s)
	for n := int64(1); n < 3; n++ {
		if steps, err := checkSteps(t, s); steps != n || err != nil {
			t.Fatalf("got %d steps, %v, want %d", steps, err, n)
		}
		must(t, s.Commit(stepBatch(n+1)))
	}
}
