package post

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

const (
	// patience is how long a sender tries a server that is away. A tool call may take 50 s.
	patience = 30 * time.Second
	// round is how often a courier looks at the org's card, or tries again.
	round = time.Second
	// renewal is how often it tells the server that the org is still there.
	renewal = 24 * time.Hour
)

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

// Fetch keeps the org listed on its server, if its card names one, and moves its mail from there
// into the spool, until ctx ends. Of several that fetch for one org, one works and the others
// stand by. It tells each new trouble once.
func (o Office) Fetch(ctx context.Context, tell func(error)) {
	lock := flock.New(o.path("courier.lock"))
	defer lock.Close()
	for told := ""; ; {
		// An org without a card has not been accepted yet.
		if own, err := o.card(); err == nil && own.Server.URL != "" {
			began := time.Now()
			held, err := lock.TryLock()
			if held {
				err = o.fetch(ctx, own, tell)
			}
			if time.Since(began) > time.Minute {
				told = "" // it worked in between
			}
			if err != nil && ctx.Err() == nil && len(own.Accepts) > 0 && err.Error() != told {
				told = err.Error()
				tell(err)
			}
		}
		if !sleep.For(ctx, round) {
			return
		}
	}
}

// fetch returns nil when the listing is due for renewal.
func (o Office) fetch(ctx context.Context, own Card, tell func(error)) error {
	// Even the shortest run makes its org known.
	l, err := o.connect(context.WithoutCancel(ctx), own)
	if err != nil {
		return err
	}
	defer l.bus.Close()
	ctx, cancel := context.WithTimeout(ctx, renewal)
	defer cancel()
	go func() {
		for sleep.For(ctx, round) {
			if now, err := o.card(); err == nil && !reflect.DeepEqual(now, own) {
				cancel()
			}
		}
	}()
	err = l.Receive(ctx, own.Address, func(letter []byte) error {
		card, err := o.card()
		if err != nil {
			return err
		}
		p, err := card.open(letter)
		if err != nil {
			tell(err)
			return nil
		}
		return o.keep(p)
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// parcelKey is what may become a file's name.
var parcelKey = regexp.MustCompile(`^\w[\w-]{0,199}$`)

// open takes nobody's word that a letter is welcome, since the server's copy of the card may be old.
func (c Card) open(letter []byte) (p org.Parcel, err error) {
	if json.Unmarshal(letter, &p) != nil || !parcelKey.MatchString(p.Key) || len(p.Text) > mail.MaxText {
		return p, errors.New("a message on the NATS server was not agentrt's mail, and was dropped")
	}
	if _, role := org.Address(p.To); !c.accepts(p.From, role) {
		return p, fmt.Errorf("mail from %q to %q was dropped, because accept_from does not allow it now", p.From, p.To)
	}
	return p, nil
}
