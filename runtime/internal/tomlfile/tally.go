package tomlfile

import (
	"fmt"
	"hash/maphash"
	"slices"
)

// MaxProblems is how many problems of one file are told. The rest are counted.
const MaxProblems = 100

// A Tally keeps the first [MaxProblems] problems that it is given, and counts the rest. It
// takes the same cause at the same place once. The zero value is empty.
type Tally struct {
	kept Problems
	more int
	// stop says why the rest cannot be counted, and takes the place of their count.
	stop *Problem
	// seen has hashes, so that a problem that is only counted is not held.
	seen map[uint64]bool
}

var seed = maphash.MakeSeed()

// Add notes problems.
func (t *Tally) Add(problems ...Problem) {
	if t.seen == nil {
		t.seen = map[uint64]bool{}
	}
	for _, p := range problems {
		key := maphash.Comparable(seed, Problem{Place: p.Place, Cause: p.Cause})
		switch {
		case t.seen[key]:
		case t.Full():
			t.more++
		default:
			t.kept = append(t.kept, p)
		}
		t.seen[key] = true
	}
}

// Full reports whether further problems are only counted, and so need no hint.
func (t *Tally) Full() bool { return len(t.kept) >= MaxProblems }

// Suggest is [Value.Suggest] for a problem that is meant for t.
func (t *Tally) Suggest(word string, choices []string) string {
	if t.Full() {
		return ""
	}
	return suggest(word, choices)
}

// Problems returns those that were kept, as they came, and then one that counts the rest.
func (t *Tally) Problems() Problems {
	if t.stop != nil {
		return append(slices.Clone(t.kept), *t.stop)
	}
	if t.more == 0 {
		return slices.Clone(t.kept)
	}
	rest := Problem{Place{File: t.kept[0].File}, fmt.Sprintf("and %d more, not shown", t.more), "deal with those above to see the rest"}
	return append(slices.Clone(t.kept), rest)
}

// Sorted is [Tally.Problems] in order of line. It keeps the order within one.
func (t *Tally) Sorted() Problems {
	problems := t.Problems()
	slices.SortStableFunc(problems[:len(t.kept)], func(a, b Problem) int { return a.Line - b.Line })
	return problems
}
