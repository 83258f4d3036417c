package workspace

import (
	"context"
	"fmt"
	"time"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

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
