package regex

import (
	"errors"
	"regexp/syntax"
	"strings"
	"testing"
)

func TestStepsAreNoFewerThanTheProgramHas(t *testing.T) {
	for _, expression := range []string{`(a|b){1000}x`, `(ab){1000}`, `.{0,1000}`, `((ab|c){3,30}){2,}`, `(?i)task (t\d+)`, `(?:a*){100}`, `(?:a?b??){0,50}`} {
		tree, err := syntax.Parse(expression, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		program, err := syntax.Compile(tree.Simplify())
		if err != nil {
			t.Fatal(err)
		}
		// Every program has one instruction to fail and one to match.
		if got, want := steps(tree), len(program.Inst)-2; got < want || got > 2*want {
			t.Errorf("%s has %d steps, and its program %d instructions", expression, got, want)
		}
	}
}

func TestWhatWouldBeLargeIsNotBuilt(t *testing.T) {
	for _, expression := range []string{`(?:abcdefghijk){1000}`, `^\pL{900}`, strings.Repeat("(", maxSteps+1)} {
		if _, err := new(Budget).Compile(expression); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%.30s: got %v", expression, err)
		}
	}
}
