package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
)

// An Outpost is a worker's copy of one role's tree, in which that role works. It is a
// tree like any other, except that it borrows its objects from the worker's stock of the
// repository, and that it is the host that merges. See [Tether].
type Outpost struct {
	trees *Trees
	role  string
	stock repository
}

// OpenOutpost takes up the outpost in dir, or begins one. All those of one run share the
// folder stock, and must not be opened or stocked at once.
func OpenOutpost(ctx context.Context, dir home.Run, stock, role string, o Outline) (*Outpost, Stores, error) {
	var has Stores
	if !objectID.MatchString(o.Head) || !fs.ValidPath(strings.TrimSuffix("x/"+o.Prefix, "/")) {
		return nil, has, errors.New("the host's outline of the checkout is malformed")
	}
	p := &Outpost{role: role, stock: repository{Top: stock, GitDir: filepath.Join(stock, ".git")}}
	probed, err := probe(ctx, stock, map[int]string{40: "sha1", 64: "sha256"}[len(o.Head)])
	if err != nil {
		return nil, has, err
	}
	// What git found out about the host's file system says nothing of this one.
	_, chosen, _ := strings.Cut(o.Template.Config, chosenConfig)
	o.Template.Config, o.Template.Objects = probed+chosenConfig+chosen, []string{filepath.Join(p.stock.GitDir, "objects")}
	p.trees, err = newTrees(config.Workspace{Setup: o.Setup, Copy: o.Copy, Ports: o.Ports}, dir, runLedger{
		Repository: repository{Top: filepath.Join(string(dir), "copies"), Prefix: o.Prefix}, Template: o.Template, Head: o.Head,
	})
	if err != nil {
		return nil, has, err
	}
	return p, has, errors.Join(p.trees.Enrol(role), atomicfile.ReadJSON(p.stockRecord(), &has.Head), atomicfile.ReadJSON(p.copiesRecord(), &has.Copies))
}

func (p *Outpost) stockRecord() string  { return filepath.Join(p.stock.Top, "head.json") }
func (p *Outpost) copiesRecord() string { return filepath.Join(p.trees.dir.Ledgers(), "copies.json") }

// Place is where the role works.
func (p *Outpost) Place() Place { return p.trees.Place(p.role) }

// Stock adds a pack of the repository, which brings the stock up to head.
func (p *Outpost) Stock(ctx context.Context, head string, fetch func(io.Writer) error) error {
	return p.spooled(fetch, func(pack io.Reader) error {
		if _, err := p.stock.git(ctx, gitCall{args: []string{"index-pack", "--stdin"}, stdin: pack}); err != nil {
			return err
		}
		return atomicfile.WriteJSON(p.stockRecord(), head)
	})
}

// Copy replaces the originals of workspace.copy.
func (p *Outpost) Copy(id string, fetch func(io.Writer) error) error {
	return p.spooled(fetch, func(archive io.Reader) error {
		if err := errors.Join(atomicfile.WriteJSON(p.copiesRecord(), ""), os.RemoveAll(p.trees.repo.Top)); err != nil {
			return err
		}
		if err := extract(archive, p.trees.repo.Top); err != nil {
			return fmt.Errorf("workspace.copy: %w", err)
		}
		return atomicfile.WriteJSON(p.copiesRecord(), id)
	})
}

// spooled calls use with what fetch writes, or with nil if that is nothing.
func (p *Outpost) spooled(fetch func(io.Writer) error, use func(io.Reader) error) error {
	s, err := newSpool(p.trees.dir.Ledgers())
	if err != nil {
		return err
	}
	defer s.discard()
	if err := fetch(s); err != nil {
		return err
	}
	return use(s.filled())
}

// Prepare is as in [Trees].
func (p *Outpost) Prepare(ctx context.Context, terms Terms) error {
	return p.trees.Prepare(ctx, terms, p.role)
}

// SetUp copies and sets up, if that is due. Once it has succeeded, a failure is the
// agent's to mend, and comes as a note for it.
func (p *Outpost) SetUp(ctx context.Context, terms Terms) (note string, err error) {
	err = p.trees.enter(ctx, terms, p.role, func(t *tree) error {
		once := t.Install.Once
		if once && t.has(mergeHead) {
			return nil // a lock file may have markers
		}
		err := t.install(ctx)
		if f, mendable := errors.AsType[*Failure](err); mendable && once {
			note, err = outOfDate(f), nil
		}
		return err
	})
	return note, err
}

// Exchange takes in what the host has done to its tree, and tells how the outpost then
// stands. It calls send with a pack of what the host lacks of that, if it lacks anything.
// An agent may be at work meanwhile.
func (p *Outpost) Exchange(ctx context.Context, terms Terms, d Delivery, fetch func(io.Writer) error, send func(io.ReadSeeker) error) (r Return, err error) {
	if err := errors.Join(d.Now.check(), Standing{Head: d.Base, Files: d.Base}.check()); err != nil {
		return r, err
	}
	err = p.trees.enter(ctx, terms, p.role, func(t *tree) error {
		if !t.has(".git/HEAD") {
			if err := t.replaceGit(ctx); err != nil {
				return err
			}
		}
		if err := p.spooled(fetch, func(pack io.Reader) error { return t.unpack(ctx, pack) }); err != nil {
			return err
		}
		if r, err = t.follow(ctx, d); err != nil {
			return err
		}
		// References keep an agent's git gc from taking what the next exchange starts from.
		for name, id := range map[string]string{"taken": d.Now.Files, "sent": r.Files} {
			if err := t.write(".git/refs/agentrt/"+name, strings.NewReader(id+"\n"), 0o644); err != nil {
				return err
			}
		}
		if r.Standing == d.Now {
			return nil
		}
		pack, err := newSpool(p.trees.dir.Ledgers())
		if err != nil {
			return err
		}
		defer pack.discard()
		if _, err := t.git(ctx, packing(pack, r.ids(), append(d.Now.ids(), d.Base))); err != nil {
			return err
		}
		return send(pack.filled())
	})
	return r, err
}
