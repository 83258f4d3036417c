//go:build !wasip1

package sdk

// Native returns the step function of a new module that holds runners, for use
// outside WebAssembly. Like the exported one, it keeps a batch of event frames
// and returns action frames that are valid until the next step. Tests will find
// package sdktest more convenient.
func Native(runners ...Runner) (step func(batch []byte) []byte) {
	return (&guest{runners: runners}).step
}
