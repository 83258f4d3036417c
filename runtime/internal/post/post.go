// Package post carries mail between orgs.
//
// On one machine it is plain files in the state folder, so that an org can be written to without its
// store's lock, and while no process runs it. Only a host writes there, and the sandbox
// keeps agents out, which is what vouches for a parcel's sender. Mail from another
// machine waits on a NATS server, from which the receiver's host moves it into those files.
package post

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A Card is how other orgs know one, as its operator last accepted it.
type Card struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	// Accepts has, for each role, the orgs or "org:role" that may write to it.
	Accepts map[string][]string `json:"accepts"`
	// Server joins it to the orgs of other machines. Address tells it from all of those, and
	// is given by [Office.Register].
	Server  cluster.Server `json:"server,omitzero"`
	Address string         `json:"address,omitempty"`
}

// accepts reports whether from, an "org:role", may write to a role.
func (c Card) accepts(from, role string) bool {
	name, _ := org.Address(from)
	for id, senders := range c.Accepts {
		if strings.EqualFold(id, role) {
			return slices.ContainsFunc(senders, func(s string) bool { return strings.EqualFold(s, from) || strings.EqualFold(s, name) })
		}
	}
	return false
}

// An Office is one org's place in the post.
type Office struct {
	root, id string
}

// For returns the office of the org with this id. It creates nothing.
func For(home, id string) Office { return Office{root: filepath.Join(home, "post"), id: id} }

func (o Office) path(parts ...string) string {
	return filepath.Join(append([]string{o.root, o.id}, parts...)...)
}

// Register makes the org known to others.
func (o Office) Register(card Card) error {
	old, err := o.card()
	if card.Address = cmp.Or(old.Address, strings.ToLower(rand.Text())); err == nil && reflect.DeepEqual(old, card) {
		return nil
	}
	return atomicfile.WriteJSON(o.path("card.json"), card)
}

func (o Office) card() (card Card, err error) {
	err = read(o.path("card.json"), &card)
	return card, err
}

var errUnknown = errors.New("no org")

// find returns the one org of that name whose file still exists.
func (o Office) find(name string) (Office, Card, error) {
	entries, err := os.ReadDir(o.root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Office{}, Card{}, err
	}
	var found []Office
	var card Card
	for _, entry := range entries {
		other := Office{root: o.root, id: entry.Name()}
		c, err := other.card()
		if err != nil || !strings.EqualFold(c.Name, name) {
			continue
		}
		if _, err := os.Stat(c.File); err == nil {
			found, card = append(found, other), c
		}
	}
	switch len(found) {
	case 0:
		return Office{}, Card{}, fmt.Errorf("%w named %q has been run or served on this machine", errUnknown, name)
	case 1:
		return found[0], card, nil
	}
	return Office{}, Card{}, fmt.Errorf("%d orgs on this machine are named %q; the operator has to rename all but one", len(found), name)
}

// Dispatch leaves a parcel with its org, synced, or on the server if that org is not on this
// machine. Doing that again delivers it no second time.
func (o Office) Dispatch(ctx context.Context, p org.Parcel) org.Dispatched {
	answerable, err := o.dispatch(ctx, p)
	if err != nil {
		return org.Dispatched{Key: p.Key, Refusal: err.Error()}
	}
	return org.Dispatched{Key: p.Key, Answerable: answerable}
}

func (o Office) dispatch(ctx context.Context, p org.Parcel) (answerable bool, err error) {
	sender, author := org.Address(p.From)
	name, role := org.Address(p.To)
	to, card, err := o.find(name)
	if own, _ := o.card(); errors.Is(err, errUnknown) && own.Server.URL != "" {
		return o.dispatchFar(ctx, own, p)
	}
	if err != nil {
		return false, err
	}
	// A receiver knows senders by name, so a name that two orgs have vouches for neither.
	self, own, err := o.find(sender)
	switch {
	case err != nil:
		return false, err
	case self != o:
		return false, fmt.Errorf("another org has the name %q now", sender)
	case to == o:
		return false, fmt.Errorf("%s is your own org; write to %s", name, role)
	case !card.accepts(p.From, role):
		return false, card.refusal(p.From, role)
	}
	p.Key += "-" + o.id
	return own.accepts(p.To, author), to.keep(p)
}

func (c Card) refusal(from, role string) error {
	var open []string
	for id := range c.Accepts {
		if c.accepts(from, id) {
			open = append(open, c.Name+":"+id)
		}
	}
	if slices.Sort(open); len(open) > 0 {
		return fmt.Errorf("%s has no role %q that takes mail from you; choose from: %s", c.Name, role, prompt.List(open, 20))
	}
	return fmt.Errorf("%s takes no mail from %s; its operator can allow that with accept_from", c.Name, from)
}

// maxFile leaves room for the largest message, however JSON escapes it.
const maxFile = 16 << 20

func read(file string, v any) error {
	data, err := plainfile.Read(file, maxFile)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}
