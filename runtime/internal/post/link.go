package post

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// patience is how long a sender tries a server that is away. A tool call may take 50 s.
const patience = 30 * time.Second

// A link is an office's connection to its server, on which the org is listed.
type link struct {
	cluster.Mail
	bus *cluster.Bus
	// orgs are all that are listed there.
	orgs []listed
}

type listed struct {
	cluster.Listing
	card Card
}

func (o Office) connect(ctx context.Context, own Card) (_ *link, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	l := &link{}
	if l.bus, err = cluster.Dial(ctx, own.Server, cluster.Options{}); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			l.bus.Close()
		}
	}()
	if l.Mail, err = l.bus.Mail(ctx); err != nil {
		return nil, err
	}
	shown, err := json.Marshal(Card{Name: own.Name, Accepts: own.Accepts})
	if err != nil {
		return nil, err
	}
	if err := l.List(ctx, cluster.Listing{Address: own.Address, Card: shown}); err != nil {
		return nil, err
	}
	listings, err := l.Listings(ctx)
	if err != nil {
		return nil, err
	}
	departed := o.departed()
	for _, listing := range listings {
		other := listed{Listing: listing}
		if slices.Contains(departed, listing.Address) {
			err = errors.Join(err, l.Unlist(ctx, listing.Address))
		} else if json.Unmarshal(listing.Card, &other.card) == nil {
			l.orgs = append(l.orgs, other)
		}
	}
	return l, err
}

// departed returns the addresses of this machine's orgs whose file has gone, or names no server any more.
func (o Office) departed() (addresses []string) {
	entries, _ := os.ReadDir(o.root) // its own card was just read from there
	for _, entry := range entries {
		if c, err := (Office{root: o.root, id: entry.Name()}).card(); err == nil {
			if _, err := os.Stat(c.File); errors.Is(err, fs.ErrNotExist) || c.Server.URL == "" {
				addresses = append(addresses, c.Address)
			}
		}
	}
	return addresses
}

// find returns the one org of that name on the server.
func (l *link) find(name string) (found listed, err error) {
	var all []string
	for _, other := range l.orgs {
		if strings.EqualFold(other.card.Name, name) {
			found, all = other, append(all, fmt.Sprintf("on %s (%s)", other.Machine, other.Removal()))
		}
	}
	switch slices.Sort(all); len(all) {
	case 0:
		return found, fmt.Errorf("no org named %q has been run or served on this machine, or with its NATS server", name)
	case 1:
		return found, found.Mismatch()
	}
	return found, fmt.Errorf("%d orgs on the NATS server are named %q; the operator has to rename all but one, or remove any that is gone: %s",
		len(all), name, strings.Join(all, ", "))
}

// dispatchFar leaves a parcel on the server, for an org on another machine.
func (o Office) dispatchFar(ctx context.Context, own Card, p org.Parcel) (answerable bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p.Key += "-" + own.Address
	for {
		if err = o.send(ctx, own, p); !errors.Is(err, cluster.ErrServer) {
			_, author := org.Address(p.From)
			return own.accepts(p.To, author), err
		}
		if !sleep.For(ctx, round) {
			return false, fmt.Errorf("there is no receipt after %v: %w", patience, err)
		}
	}
}

func (o Office) send(ctx context.Context, own Card, p org.Parcel) error {
	l, err := o.connect(ctx, own)
	if err != nil {
		return err
	}
	defer l.bus.Close()
	sender, _ := org.Address(p.From)
	name, role := org.Address(p.To)
	to, err := l.find(name)
	if err != nil {
		return err
	}
	switch self, err := l.find(sender); {
	case err != nil:
		return err
	case self.Address != own.Address:
		return fmt.Errorf("another org has the name %q now", sender)
	case !to.card.accepts(p.From, role):
		return to.card.refusal(p.From, role)
	}
	letter, err := json.Marshal(p)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience/3)
	defer cancel()
	return l.Send(ctx, to.Address, p.Key, letter)
}
