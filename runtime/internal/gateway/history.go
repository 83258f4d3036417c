package gateway

import (
	"slices"
	"sync"
)

// remembered is enough that a side request or a sub-agent does not push out the
// main conversation.
const remembered = 4

// A history holds a session's latest requests and the server's count of each.
type history struct {
	mu     sync.Mutex
	latest []counted
}

type counted struct {
	model, text string
	tokens      int64
}

func (h *history) add(model, text string, tokens int64) {
	if tokens == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.latest) == remembered {
		h.latest = slices.Delete(h.latest, 0, 1)
	}
	h.latest = append(h.latest, counted{model, text, tokens})
}

// bound is the most input tokens that a request can have. No token is shorter than
// a byte, and what it shares with an earlier request to the same model has been
// counted with that one.
func (h *history) bound(model, text string) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	most := int64(len(text))
	for _, earlier := range h.latest {
		if earlier.model == model {
			most = min(most, earlier.tokens+int64(len(text)-shared(earlier.text, text)))
		}
	}
	return most
}

// shared is the length of the common prefix and suffix, which do not overlap.
func shared(a, b string) int {
	prefix, suffix, most := 0, 0, min(len(a), len(b))
	for _, step := range []int{256, 1} {
		for prefix+step <= most && a[prefix:prefix+step] == b[prefix:prefix+step] {
			prefix += step
		}
	}
	for _, step := range []int{256, 1} {
		for prefix+suffix+step <= most && a[len(a)-suffix-step:][:step] == b[len(b)-suffix-step:][:step] {
			suffix += step
		}
	}
	return prefix + suffix
}
