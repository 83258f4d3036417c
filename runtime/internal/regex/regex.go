// Package regex compiles regular expressions that come from outside, within limits. A few
// bytes, such as (a|b){1000}, can make a program that is hundreds of times their size.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
)

// These are in steps: about one for each character, with every repeat written out. Both
// memory and the time for each byte that is searched grow with them.
const (
	maxSteps    = 10_000
	maxAllSteps = 250_000
)

// The errors of [Budget.Compile], beside those of syntax. The first two follow the name of
// the expression in a sentence.
var (
	ErrTooLarge = fmt.Errorf("is too large: with its repeats written out it has more than %d steps", maxSteps)
	ErrTooMany  = fmt.Errorf("takes the file's regular expressions past %d steps together, with their repeats written out", maxAllSteps)
	// ErrSpent is for each expression after the one that got ErrTooMany.
	ErrSpent = errors.New("comes after too many regular expressions")
)

// Hint is what to do about ErrTooLarge and ErrTooMany.
const Hint = "write + or * in place of a count such as {1000}, or use fewer and shorter patterns"

// A Budget is shared by the expressions of one file or call. The zero value is unspent.
type Budget struct{ spent int }

// Compile measures an expression before it builds it. One that is refused is charged too,
// since it had to be read.
func (b *Budget) Compile(expression string) (*regexp.Regexp, error) {
	if b.spent > maxAllSteps {
		return nil, ErrSpent
	}
	size, err := measure(expression)
	switch b.spent += min(size, maxSteps); {
	case b.spent > maxAllSteps:
		return nil, ErrTooMany
	case size > maxSteps:
		return nil, ErrTooLarge
	case err != nil:
		return nil, err
	}
	return regexp.Compile(expression)
}

func measure(expression string) (int, error) {
	if len(expression) > maxSteps {
		return len(expression), nil
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return len(expression), err
	}
	return max(len(expression), steps(tree)), nil
}

// steps cannot overflow, since the parser keeps the product of nested counts within 1,000.
func steps(re *syntax.Regexp) int {
	inner := 0
	for _, sub := range re.Sub {
		inner += steps(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass:
		return 1 + len(re.Rune)/32 // \pL is a table of hundreds of ranges
	case syntax.OpRepeat:
		return max(re.Min, re.Max, 1)*inner + max(re.Max-re.Min, 1)
	case syntax.OpCapture:
		return inner + 2
	case syntax.OpAlternate:
		return inner + len(re.Sub)
	}
	return inner + 1
}
