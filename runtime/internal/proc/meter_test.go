package proc

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
)

const ballast = 64 << 20

func init() {
	parts["hold"] = func([]string) {
		memory := make([]byte, ballast)
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		idle()
		runtime.KeepAlive(memory)
	}
	parts["delegate"] = func([]string) {
		spec := play("hold")
		cmd := exec.Command(spec.Path, spec.Args...)
		cmd.Stdout = os.Stdout
		check(cmd.Run())
	}
}

func TestMeterCountsEachTreeWithItsDescendants(t *testing.T) {
	// Linux finds the members of a few trees and of many in different ways.
	for _, others := range []int{0, 10} {
		t.Run(fmt.Sprint(others, " others"), func(t *testing.T) { testMeter(t, others) })
	}
}

func testMeter(t *testing.T, others int) {
	var meter Meter
	small := start(t, play("idle"))
	readLine(t, small.out)
	ended := start(t, play("args"))
	ended.Wait()
	rest := slices.Repeat([]*Process{ended.Process}, others)
	must(meter.Measure(append([]*Process{small.Process}, rest...)))
	large := start(t, play("delegate"))
	readLine(t, large.out)

	trees := append([]*Process{small.Process, large.Process}, rest...)
	if sizes := must(meter.Measure(trees)); sizes[0] == 0 || sizes[1] < max(ballast, sizes[0]+ballast/2) {
		t.Errorf("got %v, want the second %d larger", sizes, ballast)
	}
	large.Close()
	equal(t, must(meter.Measure(trees))[1], 0)
}
