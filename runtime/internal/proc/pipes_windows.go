package proc

import "os"

// stopWaiting has nothing to do: no holder of a pipe outlives the job.
func stopWaiting(...*os.File) {}

func readPipe(f *os.File, b []byte) (int, error) { return f.Read(b) }
