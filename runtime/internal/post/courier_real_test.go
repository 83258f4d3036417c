//go:build real

package post

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/cluster/natstest"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

func TestRealMailWaitsOnTheServerAndIsTakenOnceInOrder(t *testing.T) {
	server := natstest.Start(t)
	// listed returns an org that has had the shortest of runs.
	listed := func(home, name string, accepts map[string][]string) (Office, Card) {
		o := open(t, home, name, name, accepts)
		card, err := o.card()
		card.Server = cluster.Server{URL: server.URL}
		if err := errors.Join(err, o.Register(card)); err != nil {
			t.Fatal(err)
		}
		over, end := context.WithCancel(t.Context())
		end()
		o.Fetch(over, func(err error) { t.Error(err) })
		return o, card
	}
	shop, _ := listed(t.TempDir(), "shop", map[string][]string{"lead": {"depot"}})
	depotHome := t.TempDir()
	listed(depotHome, "depot", map[string][]string{"desk": {"shop"}, "boss": {"shop"}})
	send := func(key, to, text, refusal string) {
		t.Helper()
		got := shop.Dispatch(t.Context(), org.Parcel{Key: key, From: "shop:lead", To: to, Text: text})
		if !strings.Contains(got.Refusal, refusal) || (got.Refusal == "") != (refusal == "") || refusal == "" && !got.Answerable {
			t.Fatalf("to %s: %+v", to, got)
		}
	}
	large := strings.Repeat("x", mail.MaxText)
	send("1", "Depot:desk", "first", "")
	send("2", "depot:desk", large, "")
	send("2", "depot:desk", large, "")
	send("3", "depot:boss", "no longer welcome", "")
	send("../4", "depot:desk", "a path for a key", "")
	send("5", "depot:clerk", "", "choose from: depot:boss, depot:desk")
	send("5", "bank:lead", "", `no org named "bank"`)
	server.Kill()
	sent := make(chan org.Dispatched)
	go func() {
		sent <- shop.Dispatch(t.Context(), org.Parcel{Key: "6", From: "shop:lead", To: "depot:desk", Text: "last"})
	}()
	server.Resume()
	if got := <-sent; got.Refusal != "" {
		t.Fatal(got.Refusal)
	}

	depot, _ := listed(depotHome, "depot", map[string][]string{"desk": {"shop"}})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	troubles := make(chan string, 100)
	go func() {
		defer close(troubles)
		depot.Fetch(ctx, func(err error) { troubles <- err.Error() })
	}()
	var got []string
	for !slices.Contains(got, "last") && sleep.For(ctx, round) {
		got = append(got, collect(t, depot)...)
	}
	if !slices.Equal(got, []string{"first", large, "last"}) {
		t.Errorf("the depot took %.20q", got)
	}
	stop()
	var told string
	for trouble := range troubles {
		told += trouble + "\n"
	}
	if !strings.Contains(told, `to "depot:boss" was dropped`) || !strings.Contains(told, "was not agentrt's mail") {
		t.Errorf("the operator was told:\n%s", told)
	}

	// A name that two machines have is nobody's, until one of them knows that its org has gone.
	twinHome := t.TempDir()
	_, twin := listed(twinHome, "depot", nil)
	send("7", "depot:desk", "", "nats kv del agentrt-orgs "+twin.Address)
	if err := os.Remove(twin.File); err != nil {
		t.Fatal(err)
	}
	listed(twinHome, "another", nil)
	send("7", "depot:desk", "", "")

	own, _ := shop.card()
	l, err := shop.connect(t.Context(), own)
	if err != nil {
		t.Fatal(err)
	}
	defer l.bus.Close()
	for i := 0; i <= maxWaiting && err == nil; i++ {
		err = l.Send(t.Context(), "full", fmt.Sprint("flood", i), nil)
	}
	if err == nil || errors.Is(err, cluster.ErrServer) || !strings.Contains(err.Error(), "no room") {
		t.Errorf("one letter too many: %v", err)
	}
}
