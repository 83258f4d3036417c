package org

import (
	"strings"
	"testing"
)

func TestAClaimOfTooLongAPathNamesTheLimit(t *testing.T) {
	if _, err := deskPath(strings.Repeat("a", maxPath)); err != nil {
		t.Error(err)
	}
	if _, err := deskPath(strings.Repeat("a", maxPath+1)); err == nil || !strings.Contains(err.Error(), "the limit is 1024") {
		t.Errorf("got %v", err)
	}
}
