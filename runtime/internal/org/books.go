package org

import (
	"maps"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Books are what belongs to an org and not to one run. Each run takes them over
// from the one before, so that they are committed with the events that change them.
type Books struct {
	// Today is the spend of Day, a local date.
	Day   string       `json:"day,omitempty"`
	Today spend.Amount `json:"today,omitzero"`
	// Pauses are by provider.
	Pauses map[string]ProviderPause `json:"pauses,omitempty"`
	// Sizes are the bytes that process trees have been seen to take, by provider.
	Sizes map[string]int64 `json:"sizes,omitempty"`
}

func (b Books) clone() Books {
	b.Pauses, b.Sizes = maps.Clone(b.Pauses), maps.Clone(b.Sizes)
	return b
}

// SpentOn returns the spend of the day that a local time is in. A clock that is set
// back does not begin a new day.
func (b Books) SpentOn(local time.Time) spend.Amount {
	if local.Format(time.DateOnly) > b.Day {
		return spend.Amount{}
	}
	return b.Today
}

func (b *Books) charge(day string, a spend.Amount) {
	if day > b.Day {
		b.Day, b.Today = day, spend.Amount{}
	}
	b.Today.Add(a)
}
