package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
)

// A Client calls the HTTP API for one org. A refusal is an [*Error].
type Client struct {
	_ growing
	// URL is the API's address, as in [Status].
	URL string
	// Org is the org's id or name, and Token the operator's.
	Org, Token string
}

// direct never uses a proxy, because the API is on loopback. It keeps no idle
// connection, so a Client needs no closing.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// Ping checks that the org is there, and that the token is good.
func (c Client) Ping(ctx context.Context) error { return c.call(ctx, http.MethodGet, "", nil, nil) }

// Orgs lists all that the server answers for. It does not need c.Org.
func (c Client) Orgs(ctx context.Context) (orgs []Org, err error) {
	c.Org = ""
	err = c.call(ctx, http.MethodGet, "", nil, &orgs)
	return orgs, err
}

// Tasks lists those of the org's current run.
func (c Client) Tasks(ctx context.Context) (tasks []Task, err error) {
	err = c.call(ctx, http.MethodGet, "/tasks", nil, &tasks)
	return tasks, err
}

// Requests lists what waits for a person's decision.
func (c Client) Requests(ctx context.Context) (requests []Request, err error) {
	err = c.call(ctx, http.MethodGet, "/requests", nil, &requests)
	return requests, err
}

// Inbox returns those requests, and the latest mail to the operator.
func (c Client) Inbox(ctx context.Context) (inbox Inbox, err error) {
	err = c.call(ctx, http.MethodGet, "/inbox", nil, &inbox)
	return inbox, err
}

// Status returns the org's current run.
func (c Client) Status(ctx context.Context) (status Status, err error) {
	err = c.call(ctx, http.MethodGet, "/status", nil, &status)
	return status, err
}

// Decide approves or denies a request.
func (c Client) Decide(ctx context.Context, request string, d Decision) error {
	return c.call(ctx, http.MethodPost, "/requests/"+url.PathEscape(request), d, nil)
}

// Send returns once the message is stored in the role's mailbox.
func (c Client) Send(ctx context.Context, m Message) error {
	return c.call(ctx, http.MethodPost, "/messages", m, nil)
}

// Control returns once the order is stored. A stop then takes its own time.
func (c Client) Control(ctx context.Context, order Control) error {
	return c.call(ctx, http.MethodPost, "/control", map[string]Control{"order": order}, nil)
}

// Reload has the run read its org file again, and returns what changed. After an
// error nothing has.
func (c Client) Reload(ctx context.Context) (changes []Change, err error) {
	err = c.call(ctx, http.MethodPost, "/reload", nil, &changes)
	return changes, err
}

// Start returns once agentrt serve has the org's run going.
func (c Client) Start(ctx context.Context, s Start) (started Started, err error) {
	err = c.call(ctx, http.MethodPost, "/runs", s, &started)
	return started, err
}

// Respawn returns once the role's new agent is ready.
func (c Client) Respawn(ctx context.Context, r Respawn) error {
	return c.call(ctx, http.MethodPost, "/respawn", r, nil)
}

// Watch says that a person is watching a role, so that it is parked last when memory
// is short. It returns when ctx ends or the run stops.
func (c Client) Watch(ctx context.Context, role string) error {
	return c.call(ctx, http.MethodGet, "/roles/"+url.PathEscape(role)+"/watch", nil, nil)
}

// Runs lists the org's runs, oldest first.
func (c Client) Runs(ctx context.Context) (runs []Summary, err error) {
	err = c.call(ctx, http.MethodGet, "/runs", nil, &runs)
	return runs, err
}

// Replay returns a run as it was just after event at, or with 0 as it is now.
func (c Client) Replay(ctx context.Context, run string, at int64) (status Status, err error) {
	err = c.call(ctx, http.MethodGet, "/runs/"+url.PathEscape(run)+"?at="+strconv.FormatInt(at, 10), nil, &status)
	return status, err
}

// Report returns the account of a run.
func (c Client) Report(ctx context.Context, run string) (report Report, err error) {
	err = c.call(ctx, http.MethodGet, "/runs/"+url.PathEscape(run)+"/report", nil, &report)
	return report, err
}

// Digest returns how a run has gone over time.
func (c Client) Digest(ctx context.Context, run string) (digest Digest, err error) {
	err = c.call(ctx, http.MethodGet, "/runs/"+url.PathEscape(run)+"/digest", nil, &digest)
	return digest, err
}

// Transcript pages backwards through a run.
func (c Client) Transcript(ctx context.Context, run string, q TranscriptQuery) (page Transcript, err error) {
	query := url.Values{"role": {q.Role}, "before": {strconv.FormatInt(q.Before, 10)}, "limit": {strconv.Itoa(q.Limit)}}
	err = c.call(ctx, http.MethodGet, "/runs/"+url.PathEscape(run)+"/transcript?"+query.Encode(), nil, &page)
	return page, err
}

// Recall returns the entries of the org's memory that match a query, best first. An
// empty query matches all, newest first.
func (c Client) Recall(ctx context.Context, query string) (entries []MemoryEntry, err error) {
	err = c.call(ctx, http.MethodGet, "/memory?"+url.Values{"query": {query}}.Encode(), nil, &entries)
	return entries, err
}

// Forget removes entries, with the relations of any entity among them, and returns
// all that went. If one is unknown it removes none.
func (c Client) Forget(ctx context.Context, f Forgetting) (gone []MemoryEntry, err error) {
	err = c.call(ctx, http.MethodPost, "/memory/forget", f, &gone)
	return gone, err
}

func (c Client) call(ctx context.Context, method, path string, in, out any) error {
	resp, err := c.do(ctx, method, path, in)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if out == nil {
		return nil
	}
	return json.NewDecoder(resp.Body).Decode(out)
}

func (c Client) do(ctx context.Context, method, path string, in any) (*http.Response, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	if c.Org != "" {
		path = "/" + url.PathEscape(c.Org) + path
	}
	req, err := http.NewRequestWithContext(ctx, method, c.URL+"/v1/orgs"+path, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.Token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := direct.Do(req)
	if err != nil || resp.StatusCode < http.StatusMultipleChoices {
		return resp, err
	}
	defer resp.Body.Close()
	refusal := &Error{Status: resp.StatusCode}
	if json.NewDecoder(resp.Body).Decode(refusal) != nil || refusal.Message == "" {
		refusal.Message = fmt.Sprintf("%s answered %s", c.URL, resp.Status)
	}
	return nil, refusal
}
