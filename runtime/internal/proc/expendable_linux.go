package proc

import (
	"os"
	"strconv"
	"strings"
)

// becomeExpendable raises the keeper's own score until restore, so that a child
// has it from birth and can fork nothing that lacks it. Where the system has no
// score to change, the child is worth running all the same.
func becomeExpendable(by int) (restore func()) {
	const file, highest = "/proc/self/oom_score_adj", 1000
	if by <= 0 {
		return func() {}
	}
	old, _ := os.ReadFile(file)
	score, err := strconv.Atoi(strings.TrimSpace(string(old)))
	if err != nil {
		return func() {}
	}
	set := func(n int) { _ = os.WriteFile(file, []byte(strconv.Itoa(n)), 0) }
	set(min(score+by, highest))
	return func() { set(score) }
}
