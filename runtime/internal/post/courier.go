package post

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

const (
	// round is how often a courier looks at the org's card, or tries again.
	round = time.Second
	// renewal is how often it tells the server that the org is still there.
	renewal = 24 * time.Hour
)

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
		if !sleep.For(ctx, sleep.ToBeat(round)) {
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
