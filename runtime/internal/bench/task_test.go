//go:build bench && linux

package bench

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

// TestTasks times a graph from the run's start, through the lead's plan, to the last result.
func TestTasks(t *testing.T) {
	const tasks, workers = 10_000, drillRoles - 1
	commit, _ := bareCommit(t)
	var smallCPU, largeCPU, wall []time.Duration
	for range 7 { // the small run is too short to be measured only once
		small, large := workThrough(t, tasks/10, workers), workThrough(t, tasks, workers)
		smallCPU, largeCPU, wall = append(smallCPU, small.cpu), append(largeCPU, large.cpu), append(wall, large.wall)
	}
	report(figure{work: "10,000 dependent tasks through the engine, 99 abreast", unit: " s", value: median(wall).Seconds(), atMost: 1})
	// No task of a chain can start until the one before it is synced.
	report(figure{
		work: "The same in one chain", unit: " s", value: workThrough(t, tasks, 1).wall.Seconds(), atMost: 1,
		baseline: (tasks * commit).Seconds(), bare: "10,000 bare commits",
	})
	reportGrowth("CPU for 10,000 tasks, against 1,000", median(smallCPU), median(largeCPU))
}

// workThrough has the lead plan tasks in rows of some width, and give them to the other roles
// in turn. Each task waits for the one above it and the next in that row.
func workThrough(t *testing.T, tasks, width int) cost {
	var planned []map[string]any
	for i := range tasks {
		task := map[string]any{"name": fmt.Sprint(i), "title": "A step", "brief": "Take it.", "assignee": roleName(1 + i%(drillRoles-1))}
		if above := i - width; above >= 0 {
			task["after"] = []string{fmt.Sprint(above), fmt.Sprint(above - i%width + (i+1)%width)}
		}
		planned = append(planned, task)
	}
	plan := must(json.Marshal(map[string]any{"tasks": planned}))

	d := &drill{pieces: int64(tasks)}
	d.turn = func(a *standIn, prompt string) {
		header, _, _ := strings.Cut(prompt, "]")
		if id, isTask := strings.CutPrefix(header, "[task "); isTask {
			a.call("org_task_done", fmt.Appendf(nil, `{"task":%q,"result":"Taken."}`, id))
			d.count()
		} else if header == "[agentrt goal" {
			a.call("org_plan_graph", plan)
		}
	}
	state, cost := d.fresh(t)
	if made, open := len(state.Tasks.Tasks), state.Tasks.OpenCount(); made != tasks || open > 0 {
		t.Fatalf("%d of %d tasks are open", open, made)
	}
	return cost
}
