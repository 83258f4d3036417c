// Package notify tells a webhook of what in a run needs a person.
//
// Notices are collected from the journal into an outbox on disk, and delivered from there.
// Neither step is on a run's path, and a kill at any instant loses no notice, though it may
// repeat the one that was on its way.
package notify

import "time"

// A notice is one thing to tell.
type notice struct {
	Source source `json:"source"`
	// Headline and Next are the host's words. Quote may be anyone's.
	Headline string `json:"headline"`
	Quote    string `json:"quote,omitempty"`
	Next     string `json:"next,omitempty"`
}

// source is the event behind a notice, for receivers that are programs.
type source struct {
	Org  string    `json:"org"`
	Run  string    `json:"run"`
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	Role string    `json:"role,omitempty"`
	// Request is the id of one that was opened, and State the outcome of a run.
	Request string `json:"request,omitempty"`
	State   string `json:"state,omitempty"`
}
