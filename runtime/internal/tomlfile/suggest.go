package tomlfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
)

// These bound the work and the length of one hint, however many choices there are.
const (
	maxCompared = 200
	maxListed   = 20
	maxTypoSize = 64
)

// Suggest is the hint for a word that is none of the choices: the one that it
// resembles, or else the list. There must be at least one choice. It is empty once
// the file has more problems than are shown.
func (v *Value) Suggest(word string, choices []string) string {
	return v.file.problems.Suggest(word, choices)
}

func suggest(word string, choices []string) string {
	if near := nearest(word, choices[:min(len(choices), maxCompared)]); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + List(choices)
}

// List joins names for a message, and cuts a long list short.
func List(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}

func nearest(word string, choices []string) string {
	if len(word) > maxTypoSize {
		return ""
	}
	word = strings.ToLower(width.Fold.String(word))
	// Two swapped letters count as two edits.
	best, limit := "", min((len(word)+1)/2, 2+len(word)/10)
	for _, choice := range choices {
		if len(choice) > maxTypoSize {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(choice)); d <= limit {
			best, limit = choice, d-1
		}
	}
	return best
}
