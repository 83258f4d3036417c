package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestPagesSharedByForksCountOnce(t *testing.T) {
	const size = 16 << 20
	measure := func(forks int) int64 {
		script := fmt.Sprintf(`x=$(head -c %d /dev/zero | tr '\0' x); %s echo; wait`,
			size, strings.Repeat("(echo; sleep 900; :) & ", forks))
		c := start(t, Spec{Path: "sh", Args: []string{"-c", script}, Env: Environ()})
		for range forks + 1 {
			readLine(t, c.out)
		}
		return must(new(Meter).Measure([]*Process{c.Process}))[0]
	}
	if one, eight := measure(1), measure(8); eight < size || eight > one+2*size {
		t.Errorf("a shell measures %d with one fork and %d with eight", one, eight)
	}
}

func TestTheKernelPicksATreeBeforeItsKeeper(t *testing.T) {
	score := func(pid any) int {
		return must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(fmt.Sprintf("/proc/%v/oom_score_adj", pid)))))))
	}
	host := score("self")
	for _, by := range []int{0, ExpendableLead, 5000} {
		spec := play("delegate")
		spec.Expendable = by
		c := start(t, spec)
		equal(t, score(readLine(t, c.out)), min(host+by, 1000))
		equal(t, score(c.keeper.Process.Pid), host)
		c.Close()
	}
}
