package runtime

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/post"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// postPoll is how often an org's spool is looked at, for mail from other orgs.
const postPoll = 500 * time.Millisecond

// register tells other orgs of this one, as its operator has now accepted it.
func (o *Org) register() error {
	folder, err := home.For(o.host.home, o.file)
	if err != nil {
		return err
	}
	card := post.Card{Name: o.Name(), File: o.plan.File.File, Accepts: map[string][]string{}, Server: o.plan.File.Cluster.Server}
	for _, role := range o.plan.File.Roles {
		if len(role.AcceptFrom) > 0 {
			card.Accepts[role.ID] = role.AcceptFrom
		}
	}
	if err := post.For(o.host.home, folder.ID).Register(card); err != nil {
		return fmt.Errorf("the org cannot be made known to others: %w\n  check the permissions of the state folder", err)
	}
	return nil
}

// collectPost gives a run the mail of other orgs until it stops. What cannot be taken now
// stays in the spool, for the next look or the next run.
func collectPost(office post.Office, e *engine.Engine) {
	ctx, stop := context.WithCancel(context.Background())
	var fetching sync.WaitGroup
	defer fetching.Wait()
	defer stop()
	fetching.Go(func() {
		office.Fetch(ctx, func(err error) {
			_ = e.Submit(ctx, org.Uncollected{Reason: err.Error()}) // only a run that has stopped refuses it
		})
	})
	for told := ""; ; {
		var last string
		if e.View(func(s *org.State) { last = s.Books.LastParcel }) != nil {
			return
		}
		err := office.Collect(last, func(p org.Parcel) error { return e.Submit(context.Background(), org.Receive{Parcel: p}) })
		if err != nil && err.Error() != told {
			told = err.Error()
			_ = e.Submit(context.Background(), org.Uncollected{Reason: told}) // only a run that has stopped refuses it
		}
		select {
		case <-time.After(sleep.ToBeat(postPoll)):
		case <-e.Done():
			return
		}
	}
}

// fetchPost brings mail from other machines into the spool, where it can wake the org.
func (w *ward) fetchPost(ctx context.Context) {
	post.For(w.host.home, w.folder.ID).Fetch(ctx, func(err error) {
		w.Tell(api.Notice{Time: time.Now(), Type: "problem", Text: "mail from another machine cannot be taken: " + err.Error()})
	})
}
