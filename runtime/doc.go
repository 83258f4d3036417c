// Package runtime runs teams of AI agents inside a Go program. The agentrt
// command is built on it.
//
// Open a [Host], [Host.Load] an org file, and [Org.Start] a [Run]. To look at or
// steer an org, whichever process runs it, use a [Console].
//
// Its structs grow by new fields, so name the fields in a literal. An error is worded for
// the operator, and its next step may name an agentrt command. A program tells errors apart
// with [errors.Is] and the variables below, or with [errors.As] and [Problems].
package runtime

// growing is the type of a blank field in a struct that may gain a list or a function. It
// rules out == and literals without names, which such a gain would break.
type growing [0]func()
