package server

import (
	"context"
	"iter"

	"github.com/agentrt/agentrt/runtime/api"
)

// An Org is what an operator can do with an org. [api.Client] is one, for an org
// in another process.
type Org interface {
	Status(context.Context) (api.Status, error)
	Events(ctx context.Context, run string, q api.EventQuery) iter.Seq2[api.Event, error]
	Decide(ctx context.Context, request string, d api.Decision) error
	Send(context.Context, api.Message) error
	Control(context.Context, api.Control) error
	Reload(context.Context) ([]api.Change, error)
	Start(context.Context, api.Start) (api.Started, error)
	Respawn(context.Context, api.Respawn) error
	Watch(ctx context.Context, role string) error
	Runs(context.Context) ([]api.Summary, error)
	Replay(ctx context.Context, run string, at int64) (api.Status, error)
	Historian
	Rememberer
}

var _ Org = api.Client{}

// orgPath begins the routes of one org.
const orgPath = "/v1/orgs/{org}"

// An order is for the run as a whole.
type order struct {
	Order api.Control `json:"order"`
}

// routes is the API. openapi.json is made from it.
var routes = []route{
	get("/v1/orgs", "listOrgs", "The orgs that this server answers for",
		func(c call) ([]api.Org, error) { return c.listings(), nil }),
	get(orgPath, "getOrg", "One of them",
		func(c call) (api.Org, error) { return c.listing(), nil }),
	stream[map[string]any]("/v1/openapi.json", "getOpenAPI", "This description", "application/json", serveOpenAPI),
	stream[string]("/metrics", "getMetrics", "Every org's latest run, in Prometheus's text format", "text/plain", serveMetrics),

	get(orgPath+"/status", "getStatus", "The latest run as it stands",
		func(c call) (api.Status, error) { return c.Org.Status(c.Context()) }),
	get(orgPath+"/tasks", "listTasks", "The latest run's tasks",
		func(c call) ([]api.Task, error) {
			status, err := c.Org.Status(c.Context())
			return status.Tasks, err
		}),
	get(orgPath+"/requests", "listRequests", "What waits for a person's decision",
		func(c call) ([]api.Request, error) {
			status, err := c.Org.Status(c.Context())
			return status.Pending, err
		}),
	get(orgPath+"/inbox", "getInbox", "Those requests, and the latest mail to the operator",
		func(c call) (api.Inbox, error) {
			status, err := c.Org.Status(c.Context())
			return api.Inbox{Pending: status.Pending, Mail: append([]api.Letter{}, status.Mail...)}, err
		}),
	get(orgPath+"/roles/{role}/watch", "watchRole", "Keep a role from being parked while this request is open. It is answered when the run stops",
		func(c call) (none, error) { return none{}, c.Org.Watch(c.Context(), c.PathValue("role")) }),

	get(orgPath+"/runs", "listRuns", "The org's runs, oldest first",
		func(c call) ([]api.Summary, error) { return c.Org.Runs(c.Context()) }),
	get(orgPath+"/runs/{run}", "getRun", "A run as it stands, or as it once stood",
		func(c call) (api.Status, error) {
			at, err := position(c.URL.Query().Get("at"))
			if err != nil {
				return api.Status{}, err
			}
			return c.Org.Replay(c.Context(), c.PathValue("run"), at)
		}).
		with("at", "integer", "Show the run just after the event with this seq"),
	stream[api.Event](orgPath+"/runs/{run}/events", "streamEvents", "A run's events, each with its seq as its id", eventStream, streamEvents).
		with("after", "integer", "Begin after the event with this seq. The header Last-Event-ID overrides it").
		with("follow", "boolean", "Go on for as long as some process runs the run"),
	get(orgPath+"/runs/{run}/report", "getReport", "A run's outcome, tasks, files, decisions, costs and waits", getReport),
	get(orgPath+"/runs/{run}/digest", "getDigest", "A run's timeline, spend and memory over time, in bounded size", getDigest),
	get(orgPath+"/runs/{run}/transcript", "getTranscript", "A page of a run's events without its bookkeeping, from the end backwards", getTranscript).
		with("role", "string", "Only the events of this role or sub-agent, and the mail to it").
		with("before", "integer", "End before the event with this seq").
		with("limit", "integer", "The most events to return: 100 unless given, and never over 1000"),

	get(orgPath+"/memory", "recall", "What the org remembers across runs, newest first", recall).
		with("query", "string", "Only the entries that have any of these words, best first"),
	post(orgPath+"/memory/forget", "forget", "Remove entries from the org's memory, and list all that went", forget),

	post(orgPath+"/runs", "start", "Have agentrt serve accept the org file, and continue the unfinished run or begin a new one",
		func(c call, s api.Start) (api.Started, error) { return c.Org.Start(c.Context(), s) }),
	post(orgPath+"/requests/{id}", "decide", "Decide on a request",
		func(c call, d api.Decision) (none, error) {
			return none{}, c.Org.Decide(c.Context(), c.PathValue("id"), d)
		}),
	post(orgPath+"/messages", "send", "Mail a role",
		func(c call, m api.Message) (none, error) { return none{}, c.Org.Send(c.Context(), m) }),
	post(orgPath+"/control", "control", "Hold, release or stop the live run",
		func(c call, o order) (none, error) { return none{}, c.Org.Control(c.Context(), o.Order) }),
	post(orgPath+"/reload", "reload", "Accept the org file as it now is, and list what changed",
		func(c call, _ none) ([]api.Change, error) { return c.Org.Reload(c.Context()) }),
	post(orgPath+"/respawn", "respawn", "Replace a role's agent. It is answered when the new one is ready",
		func(c call, r api.Respawn) (none, error) { return none{}, c.Org.Respawn(c.Context(), r) }),
}
