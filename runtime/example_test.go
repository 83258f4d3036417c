package runtime_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/agentrt/agentrt/runtime"
)

// This runs the demo, whose model is scripted. A program must also call
// runtime.Init first in its main.
func Example() {
	ctx := context.Background()
	home, err := os.MkdirTemp("", "agentrt")
	check(err)
	defer os.RemoveAll(home)

	host, err := runtime.Open(runtime.Options{Home: home})
	check(err)
	defer host.Close()

	org, err := host.Load(ctx, "../configs/demo/org.toml")
	check(err)
	run, err := org.Start(ctx, runtime.RunOptions{})
	check(err)

	for event, err := range run.Events(ctx) {
		check(err)
		if event.Type == "run.started" || event.Type == "run.ended" {
			fmt.Println(event.Type)
		}
	}
	status, err := run.Wait()
	check(err)
	fmt.Println(status.State)
	// Output:
	// run.started
	// run.ended
	// achieved
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
