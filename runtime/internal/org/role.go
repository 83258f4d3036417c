package org

import (
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/fence"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Phase is what a role's agent is doing.
type Phase string

// The phases of an agent.
const (
	Parked   Phase = "parked"   // no session; work wakes it
	Starting Phase = "starting" // its session is not ready yet
	Idle     Phase = "idle"     // a session, and no turn
	Working  Phase = "working"  // in a turn
	Closing  Phase = "closing"  // its session was told to end, and is not yet gone
	Backoff  Phase = "backoff"  // it failed, and starts again at Until
	GivenUp  Phase = "given_up" // it starts again only when the run resumes
)

func (p Phase) hasSession() bool { return p == Starting || p == Idle || p == Working || p == Closing }

// A Role is a seat in the org, with its current agent.
type Role struct {
	ID      string `json:"id"`
	Manager string `json:"manager,omitempty"`
	// Child is set for a sub-agent.
	Child *Child       `json:"child,omitempty"`
	Sets  []string     `json:"sets,omitempty"`
	Fence *fence.Fence `json:"fence,omitempty"`
	// Seat is the current agent's. Between sessions it becomes the one that a
	// replacement has Chosen, or the Fallback while it is Diverted, or else the one
	// Assigned by the org file.
	Seat
	Assigned Seat  `json:"assigned"`
	Chosen   *Seat `json:"chosen,omitempty"`
	Fallback *Seat `json:"fallback,omitempty"`
	Diverted bool  `json:"diverted,omitempty"`
	// Outdated says that the org file has changed since its session began.
	Outdated    bool         `json:"outdated,omitempty"`
	Replacement *Replacement `json:"replacement,omitempty"`
	// Respawns counts the replacements that the lead has ordered.
	Respawns int `json:"respawns,omitempty"`

	Phase Phase `json:"phase"`
	// Trouble says why it is in Backoff or GivenUp.
	Trouble *Failure `json:"trouble,omitempty"`
	// Until ends a Backoff, or the restore queue's wait for a Starting agent.
	Until time.Time `json:"until,omitzero"`
	// Leaving is why it is given up once its session has ended.
	Leaving *Failure `json:"leaving,omitempty"`
	// Hunger is why it waits for memory, if it does.
	Hunger string `json:"hunger,omitempty"`
	// Resident is the bytes that its processes took when they were last [Sampled].
	Resident int64 `json:"resident,omitempty"`
	// Unplaced is why no worker has taken its session, if none has.
	Unplaced string `json:"unplaced,omitempty"`
	// Preparing is what is being done to its tree before it can work, if anything.
	Preparing string `json:"preparing,omitempty"`
	// ParkAt is when it is parked if it is still Idle.
	ParkAt time.Time `json:"park_at,omitzero"`
	// Removed says that the org file no longer has it. It stays GivenUp.
	Removed bool `json:"removed,omitempty"`
	// Queued and Restoring say that it is in the State's Queue or Restore.
	Queued    bool `json:"queued,omitempty"`
	Restoring bool `json:"restoring,omitempty"`

	// Generation counts its agents, and Session their sessions.
	Generation int `json:"generation"`
	Session    int `json:"session,omitempty"`
	// Strikes counts crashes since it last got anywhere, and Retries and Throttles
	// the provider's failures and rate limits since it last answered.
	Strikes   int `json:"strikes,omitempty"`
	Retries   int `json:"retries,omitempty"`
	Throttles int `json:"throttles,omitempty"`
	// Fits is the context that its model has turned out to have, in tokens, or 0.
	Fits int `json:"fits,omitempty"`

	// Conversations counts all that it has had.
	Conversations int          `json:"conversations"`
	Conversation  Conversation `json:"conversation"`
	Mail          mail.Box     `json:"mail"`
	// Turn is nil between turns. A session that ends in the middle of one leaves
	// it here, and the next session takes it up.
	Turn *Turn `json:"turn,omitempty"`

	// Hops is the length of the longest chain of mail that led to its latest turn.
	Hops int `json:"hops,omitempty"`

	// Task is the one that it is working on, and Ready those that come next.
	Task  string   `json:"task,omitempty"`
	Ready []string `json:"ready,omitempty"`
	// Reminders counts the turns that it ended with Task open for no reason.
	Reminders int `json:"reminders,omitempty"`
	// Delegated counts the open tasks that it gave to others, and Asked the
	// letters that each recipient has yet to deal with.
	Delegated int            `json:"delegated,omitempty"`
	Asked     map[string]int `json:"asked,omitempty"`
	// Waits are its calls whose answers take time, and Batches its sub-agents at work.
	Waits   []*Wait  `json:"waits,omitempty"`
	Batches []*Batch `json:"batches,omitempty"`
	// Questions from peers and the operator's messages that are Owed have yet to be
	// answered. Said is the last thing that it has said, if that may serve as an answer.
	Questions      []*Question      `json:"questions,omitempty"`
	Owed           []string         `json:"owed,omitempty"`
	Said           string           `json:"said,omitempty"`
	Correspondents []*Correspondent `json:"correspondents,omitempty"`
	// Posts is the number of the last post on the board that it has been told of.
	Posts int `json:"posts,omitempty"`

	// Summoned is when the operator first wrote to it or decided a request of its,
	// since its last turn ended.
	Summoned time.Time `json:"summoned,omitzero"`
	// Requests are for approval, and hold up a call. Queries are the other kinds.
	Requests []*Request `json:"requests,omitempty"`
	Queries  []*Request `json:"queries,omitempty"`
	// Approved has the digests of calls that were approved while it had no
	// session to run them. Each is good once.
	Approved []string `json:"approved,omitempty"`
	// Always has the kinds of call that the operator has approved for the whole run.
	Always []string `json:"always,omitempty"`

	// Spend and Reserved include those of the sub-agents of a role of the org file.
	Budget   spend.Limit  `json:"budget,omitzero"`
	Spend    spend.Amount `json:"spend"`
	Reserved spend.Limit  `json:"reserved,omitzero"`
	// RaisedPrice is what its server has been seen to charge, if that is more.
	RaisedPrice *spend.Price `json:"raised_price,omitempty"`
	// OpenCalls are granted and not yet settled.
	OpenCalls []OpenCall `json:"open_calls,omitempty"`

	rank      int     // its place in the State's Roles
	counted   bool    // whether the index counts it as holding a slot
	queuedFor *demand // as which the index counts it, while it is Queued
}

// newRole has an id that keeps its spelling for the whole run.
func newRole(id string) *Role {
	return &Role{ID: id, Phase: Parked, Generation: 1, Conversations: 1, Conversation: Conversation{Number: 1}}
}

func (r *Role) has(set string) bool { return slices.Contains(r.Sets, set) }

func (r *Role) nextSeat() Seat {
	switch {
	case r.Chosen != nil:
		return *r.Chosen
	case r.Diverted && r.Fallback != nil:
		return *r.Fallback
	}
	return r.Assigned
}

// revive gives a new chance to a role that has no session.
func (r *Role) revive() {
	r.Phase, r.Trouble, r.Leaving, r.Until = Parked, nil, nil, time.Time{}
	r.Strikes, r.Retries, r.Throttles = 0, 0, 0
}

// reseat is for a role that has no session.
func (r *Role) reseat() {
	was := r.Seat
	if r.Seat, r.Outdated = r.nextSeat(), false; r.endpoint() != was.endpoint() {
		r.Fits, r.Conversation.Used, r.RaisedPrice = 0, 0, nil // one model's figures do not hold for another
	}
	if r.Fits > 0 {
		r.Window = min(r.Window, r.Fits)
	}
	if r.Toolless && !was.Toolless {
		r.startOver()
	}
}

// hasWork reports whether a prompt would give the agent something to do.
func (r *Role) hasWork() bool {
	if r.Child != nil && r.Child.Stage != ChildRunning {
		return false
	}
	return r.Turn != nil || r.Mail.Waking > 0 || r.freeForTask()
}

// freeForTask reports whether a new turn would start a task. That waits for the role's
// sub-agents, since it may rearrange the folder in which they work.
func (r *Role) freeForTask() bool { return r.Task == "" && len(r.Ready) > 0 && len(r.Batches) == 0 }

// resting reports whether the agent has stopped, and has nothing to go on with.
func (r *Role) resting() bool {
	return (r.Phase == Parked || r.Phase == Idle) && !r.replacing() && !r.hasWork()
}

// betweenTurns is false while the answer to a call of the last turn is yet to come.
func (r *Role) betweenTurns() bool { return r.Turn == nil && len(r.Waits) == 0 }

// hasSpoken reports whether the agent has ended a turn with words that can serve as an
// answer. They need not wait for its calls, which may take hours.
func (r *Role) hasSpoken() bool { return r.Turn == nil && r.Said != "" }

// expects reports whether something that r has asked for will wake it.
func (s *State) expects(r *Role) bool {
	t := s.Tasks.Get(r.Task)
	return len(r.Requests)+len(r.Queries)+len(r.Waits)+len(r.Batches) > 0 ||
		t != nil && t.Submitted || s.queuedForFiles(r)
}
