package rehearsal

import (
	"cmp"
	"net/http"
	"time"
)

// A kind is a way for a call to go wrong.
type kind string

const (
	auth       kind = "auth"
	quota      kind = "quota"
	rateLimit  kind = "rate_limit"
	overflow   kind = "context_overflow"
	overloaded kind = "overloaded"
	internal   kind = "server"
	invalid    kind = "invalid"

	// These two damage a reply instead of replacing it.
	cut    kind = "cut"    // it just ends
	length kind = "length" // it stops early, at the output cap
)

var kinds = []kind{auth, quota, rateLimit, overflow, overloaded, internal, invalid, cut, length}

// A fault is a scripted failure, or the refusal of a bad request. Where status
// and message are zero, the vendor's own for that kind apply.
type fault struct {
	kind       kind
	status     int
	message    string
	retryAfter time.Duration
	inStream   bool
}

func refusal(status int, why error) *fault {
	return &fault{kind: invalid, status: status, message: why.Error()}
}

// is and isError may be called on nil.
func (f *fault) is(k kind) bool { return f != nil && f.kind == k }
func (f *fault) isError() bool  { return f != nil && f.kind != cut && f.kind != length }

// kindOf is the usual meaning of a status.
func kindOf(status int) kind {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return auth
	case status == http.StatusPaymentRequired:
		return quota
	case status == http.StatusTooManyRequests:
		return rateLimit
	case status == http.StatusServiceUnavailable, status == anthropicOverloaded:
		return overloaded
	case status >= http.StatusInternalServerError:
		return internal
	}
	return invalid
}

// A vendorError is how one vendor tells of one kind. Clients match on parts of
// some messages, so those keep the vendor's phrases.
type vendorError struct {
	status               int
	class, code, message string
}

// in is f as told by the vendor whose errors are given.
func (f *fault) in(vendor map[kind]vendorError) vendorError {
	e := vendor[f.kind]
	e.status = cmp.Or(f.status, e.status)
	e.message = cmp.Or(f.message, e.message)
	return e
}

const anthropicOverloaded = 529

var openAIErrors = map[kind]vendorError{
	auth:       {401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided."},
	quota:      {429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota, please check your plan and billing details."},
	rateLimit:  {429, "requests", "rate_limit_exceeded", "Rate limit reached for requests."},
	overflow:   {400, "invalid_request_error", "context_length_exceeded", "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens."},
	overloaded: {503, "server_error", "server_is_overloaded", "The server is overloaded."},
	internal:   {500, "server_error", "server_error", "The server had an error while processing your request."},
	invalid:    {400, "invalid_request_error", "invalid_request", "The request is invalid."},
}

var anthropicErrors = map[kind]vendorError{
	auth:       {401, "authentication_error", "", "invalid x-api-key"},
	quota:      {400, "invalid_request_error", "", "Your credit balance is too low to access the Anthropic API."},
	rateLimit:  {429, "rate_limit_error", "", "This request would exceed your rate limit."},
	overflow:   {400, "invalid_request_error", "", "prompt is too long: 210000 tokens > 200000 maximum"},
	overloaded: {anthropicOverloaded, "overloaded_error", "", "Overloaded"},
	internal:   {500, "api_error", "", "Internal server error"},
	invalid:    {400, "invalid_request_error", "", "The request is invalid."},
}

// Google's code is the quota that ran out. Only its period tells a rate limit
// from an empty account.
var googleErrors = map[kind]vendorError{
	auth:       {401, "UNAUTHENTICATED", "", "API key not valid. Please pass a valid API key."},
	quota:      {429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerDayPerProjectPerModel", "You exceeded your current quota, please check your plan and billing details."},
	rateLimit:  {429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerMinutePerProjectPerModel", "Resource has been exhausted."},
	overflow:   {400, "INVALID_ARGUMENT", "", "The input token count (1100000) exceeds the maximum number of tokens allowed (1048576)."},
	overloaded: {503, "UNAVAILABLE", "", "The model is overloaded."},
	internal:   {500, "INTERNAL", "", "An internal error has occurred."},
	invalid:    {400, "INVALID_ARGUMENT", "", "The request is invalid."},
}
