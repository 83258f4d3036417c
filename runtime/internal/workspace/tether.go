package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// A Worker is the host's hold on the [Outpost] of one role. Nothing that it returns is trusted.
type Worker interface {
	// Name is the same for all outposts on one machine.
	Name() string
	Open(context.Context, Outline) (Stores, error)
	Stock(ctx context.Context, head string, pack io.ReadSeeker) error
	Copy(ctx context.Context, id string, archive io.ReadSeeker) error
	// Exchange writes to back the pack that comes with its answer. Either pack may be missing.
	Exchange(ctx context.Context, d Delivery, pack io.ReadSeeker, back io.Writer) (Return, error)
	// Fail is told why the two trees can no longer be kept alike, when no caller is.
	Fail(error)
}

// An Outline is what a worker needs to know of the run's trees.
type Outline struct {
	// Head is where the run's branch is.
	Head        string
	Template    template
	Prefix      string
	Setup       string
	Copy, Ports []string
}

// Stores are what a worker holds already.
type Stores struct {
	// Head is a commit of the run's branch, with its history, and Copies identifies the
	// files of workspace.copy. Either may be empty.
	Head, Copies string
}

// An Accord is the last point at which a tree and its outpost were alike. What each has
// done since then is merged in the next exchange.
type Accord struct {
	Standing
	// Outpost identifies the outpost, and Number counts the exchanges.
	Outpost string `json:"outpost,omitempty"`
	Number  int    `json:"number,omitempty"`
}

// A Delivery is the host's half of an exchange.
type Delivery struct {
	Accord Accord
	// Now is how the host's tree stands. Base and Task are as in its ledger.
	Now        Standing
	Base, Task string
}

// A Return is how the outpost stands once it has taken a [Delivery] in.
type Return struct {
	Standing
	// Outpost is new unless the outpost went on from the delivery's accord.
	Outpost string
	// Conflicts are files that may have markers, and Nested is as in [work].
	Conflicts, Nested []string
}

// away is the part of a tree's ledger that concerns its outposts.
type away struct {
	Accord Accord `json:"accord,omitzero"`
	// Worker has the outpost, and Nested are the folders there that could not travel.
	Worker string   `json:"worker,omitempty"`
	Nested []string `json:"nested,omitempty"`
	// Saved is when work last came from there. It is zero once nobody works there.
	Saved time.Time `json:"saved,omitzero"`
	// Lapse is a time after which work may have been lost, until the role has been told.
	Lapse time.Time `json:"lapse,omitzero"`
	// Undo is set while the files of Incoming replace those of the tree, and is how it stood.
	Undo     *Standing `json:"undo,omitempty"`
	Incoming string    `json:"incoming,omitempty"`
}

// A Tether keeps a role's tree and its outpost on a worker alike. The role works in the
// outpost. Its tree stays the record, and is what gets merged, checked and shelved.
type Tether struct {
	run    *Trees
	role   string
	worker Worker
	turn   *turn
	// held are objects that the outpost has, with all that they reach. It belongs to the tree's turn.
	held []string
}

// LastWorker names the worker that has a role's latest outpost, or is empty. unsaved says
// that the role may have worked there since its last exchange.
func (r *Trees) LastWorker(role string) (name string, unsaved bool) {
	var l treeLedger
	_ = atomicfile.ReadJSON(r.ledgerOf(role), &l) // the next use of the tree reports that
	return l.Away.Worker, !l.Away.Saved.IsZero()
}

// Tether gives a role an outpost that is like its tree. If the worker has its last one,
// what was done there since the last exchange is kept. From now on, whatever the host
// does to the tree follows to the outpost.
func (r *Trees) Tether(ctx context.Context, terms Terms, role string, w Worker) (*Tether, error) {
	terms.waiting("its checkout on worker " + w.Name())
	head, err := r.supply(ctx, w)
	if err != nil {
		return nil, err
	}
	th := &Tether{run: r, role: role, worker: w, held: []string{head}}
	err = r.enter(ctx, terms, role, func(t *tree) error {
		th.turn, t.turn.ahead = t.turn, true
		if err := t.exchange(ctx, th); err != nil {
			return err
		}
		t.turn.tether.Store(th)
		return nil
	})
	return th, err
}

// supply sends a worker what it lacks of the repository, and of workspace.copy. It
// returns the commit up to which the worker then has the run's branch.
func (r *Trees) supply(ctx context.Context, w Worker) (head string, err error) {
	// Roles that arrive together would each send the whole history.
	lock, _ := r.supplying.LoadOrStore(w.Name(), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	l := r.snapshot()
	l.Template.Objects = nil
	has, err := w.Open(ctx, Outline{
		Head: l.Head, Template: l.Template, Prefix: r.repo.Prefix, Setup: r.settings.Setup, Copy: r.settings.Copy, Ports: r.settings.Ports,
	})
	if err == nil && has.Head != l.Head {
		err = r.stock(ctx, w, l.Head, has.Head)
	}
	if err != nil {
		return "", err
	}
	copies, err := r.copies()
	if err != nil || len(copies) == 0 && has.Copies == "" || copies.id() == has.Copies {
		return l.Head, err
	}
	archive, err := newSpool(r.dir.Ledgers())
	if err != nil {
		return "", err
	}
	defer archive.discard()
	if err := copies.archive(archive, r.repo.Top); err != nil {
		return "", fmt.Errorf("workspace.copy: %w\n  make it readable, or take it off the list", err)
	}
	return l.Head, w.Copy(ctx, copies.id(), archive.filled())
}

func (r *Trees) stock(ctx context.Context, w Worker, head, has string) error {
	want, have := []string{head}, []string{has}
	known := objectID.MatchString(has)
	if known {
		var err error
		if known, err = r.repo.holds(ctx, head, has); err != nil {
			return err
		}
	}
	if !known {
		have = nil
		for tag := range strings.Lines(r.ledger.Template.Tags) {
			want = append(want, strings.Fields(tag)[0])
		}
	}
	pack, err := newSpool(r.dir.Ledgers())
	if err != nil {
		return err
	}
	defer pack.discard()
	if _, err := r.repo.git(ctx, packing(pack, want, have)); err != nil {
		return err
	}
	return w.Stock(ctx, head, pack.filled())
}

// Save brings the outpost's work into the tree, or else cuts the tether. During a check
// of the tree it leaves that to the exchange that follows, which comes before any other
// use of the tree.
func (th *Tether) Save(terms Terms) error {
	if th.turn.checking.Load() {
		return nil
	}
	ctx := context.Background() // the worker's lease bounds it
	return th.run.enter(ctx, terms, th.role, func(t *tree) error {
		err := t.exchange(ctx, th)
		if err != nil {
			th.Cut()
		}
		return err
	})
}

// Untie is for an outpost in which nothing has been done since it was saved. It notes
// that no work can be lost with it. It waits for a check, to which that save may have been left.
func (th *Tether) Untie(terms Terms) error {
	defer th.Cut()
	return th.run.enter(context.Background(), terms, th.role, func(t *tree) error {
		if t.turn.tether.CompareAndSwap(th, nil) {
			t.Away.Saved = time.Time{}
		}
		return t.save()
	})
}

// Cut gives the outpost up as it is.
func (th *Tether) Cut() { th.turn.tether.CompareAndSwap(th, nil) }

// lapse tells the agent, once, that work may have been left behind in another outpost.
func (t *tree) lapse() ([]string, error) {
	since := t.Away.Lapse
	if since.IsZero() {
		return nil, nil
	}
	t.Away.Lapse = time.Time{}
	return []string{fmt.Sprintf("Your checkout has moved to another machine, as it was last saved at %s. Any later changes to its files "+
		"are lost, and so are files that git ignores. Look at what is there, and do again what is missing.", since.UTC().Format("15:04:05 UTC"))}, t.save()
}

// share passes on to the outpost, if there is one, what the host has done to the tree.
func (t *tree) share(ctx context.Context) {
	if th := t.turn.tether.Load(); th != nil && t.turn.ahead && t.Rewind == nil {
		if err := t.exchange(ctx, th); err != nil {
			th.Cut()
			th.worker.Fail(err)
		}
	}
}

// exchange leaves the tree and its outpost alike. One that is cut off at any point loses
// nothing, and is made up for by the next.
func (t *tree) exchange(ctx context.Context, th *Tether) (err error) {
	// Were it given up, the worker might carry it out after the next.
	ctx = context.WithoutCancel(ctx)
	there, err := newSpool(t.run.dir.Ledgers())
	if err != nil {
		return err
	}
	defer there.discard()
	back, err := newSpool(t.run.dir.Ledgers())
	if err != nil {
		return err
	}
	defer back.discard()

	d := Delivery{Accord: t.Away.Accord, Now: t.Away.Accord.Standing, Base: t.Base, Task: t.Task}
	if t.turn.ahead {
		if err := t.mendGit(ctx); err != nil {
			return err
		}
		if d.Now, _, err = t.stand(ctx); err != nil {
			return err
		}
		if _, err := t.git(ctx, packing(there, append(d.Now.ids(), d.Base), th.held)); err != nil {
			return err
		}
	}
	got, err := th.worker.Exchange(ctx, d, there.filled(), back)
	if err != nil {
		return err
	}
	if got.Standing != d.Now {
		if err := t.takeIn(ctx, d.Now, got.Standing, back.filled()); err != nil {
			return err
		}
	}

	was := t.Away
	t.Away = away{
		Accord: Accord{got.Standing, got.Outpost, d.Accord.Number + 1}, Worker: th.worker.Name(), Nested: got.Nested,
		Saved: time.Now(), Lapse: was.Lapse,
	}
	if got.Outpost != was.Accord.Outpost && was.Lapse.IsZero() {
		t.Away.Lapse = was.Saved
	}
	t.Conflicts = slices.Compact(slices.Sorted(slices.Values(append(t.Conflicts, got.Conflicts...))))
	if err := t.save(); err != nil {
		return err
	}
	th.held, t.turn.ahead = append(got.ids(), th.held[len(th.held)-1]), false
	return nil
}

// takeIn makes a tree that stands at from stand at to. It leaves the ledger to be saved,
// and until it is, the next use of the tree undoes it.
func (t *tree) takeIn(ctx context.Context, from, to Standing, pack io.Reader) error {
	if err := to.check(); err != nil {
		return err
	}
	if err := t.unpack(ctx, pack, "--strict"); err != nil {
		return err
	}
	t.Away.Undo, t.Away.Incoming = &from, to.Files
	if err := t.save(); err != nil {
		return err
	}
	if to.Files != from.Files {
		if err := t.do(ctx, "read-tree", "--reset", "-u", to.Files); err != nil {
			return errors.New(err.Error()) // no agent can mend it
		}
	}
	if to.Head == from.Head && to.Merging == from.Merging {
		return nil
	}
	return t.point(ctx, to)
}

// undoIncoming carries out the ledger's.
func (t *tree) undoIncoming(ctx context.Context) error {
	// A reset removes only the files that the index knows of. If git cannot read these,
	// then it has written none.
	_ = t.do(ctx, "read-tree", "--reset", t.Away.Incoming)
	if err := t.do(ctx, "read-tree", "--reset", "-u", t.Away.Undo.Files); err != nil {
		return err
	}
	if err := t.point(ctx, *t.Away.Undo); err != nil {
		return err
	}
	t.Away.Undo, t.Away.Incoming = nil, ""
	return t.save()
}
