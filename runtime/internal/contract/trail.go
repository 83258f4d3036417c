package contract

import (
	"slices"
	"sync"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

// A trail is a list that other goroutines add to while a case reads it.
type trail[T any] struct {
	mu    sync.Mutex
	items []T
}

func (t *trail[T]) add(item T) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.items = append(t.items, item)
}

func (t *trail[T]) all() []T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.items)
}

// only returns the items of type T.
func only[T, Item any](items []Item) []T {
	var found []T
	for _, item := range items {
		if v, ok := any(item).(T); ok {
			found = append(found, v)
		}
	}
	return found
}

// reports returns the actions of type T that reached the core.
func reports[T hostabi.Action](inputs []org.Input) []T {
	var actions []hostabi.Action
	for _, report := range only[org.Report](inputs) {
		actions = append(actions, report.Action)
	}
	return only[T](actions)
}
