// Package api has the JSON that agentrt prints and serves, and a client for the
// HTTP API of a live org.
//
// Its types grow by new fields and new values, so ignore what you do not know.
// Text that an agent wrote is in them as it was written: escape it for wherever
// you show it.
package api

// growing is the type of a blank field in a struct that may gain a list or a function. It
// rules out == and literals without names, which such a gain would break.
type growing [0]func()
