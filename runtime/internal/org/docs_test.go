package org

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestTheManualListsEveryEventType(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/events.md")
	if err != nil {
		t.Fatal(err)
	}
	unlisted := maps.Clone(eventTypes)
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+\\.\\w+)` \\|").FindAllSubmatch(manual, -1) {
		name := string(row[1])
		if unlisted[name] == nil {
			t.Errorf("docs/events.md lists %s twice, or it is no event type", name)
		}
		delete(unlisted, name)
	}
	if len(unlisted) > 0 {
		t.Errorf("docs/events.md lacks %v", slices.Sorted(maps.Keys(unlisted)))
	}
}
