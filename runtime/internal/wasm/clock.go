package wasm

import (
	"math"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/sys"
)

// clockTick is how far a guest's clock moves each time that it is read.
const clockTick = int64(time.Millisecond)

// A clock is a guest's time, in nanoseconds since the Unix epoch. It depends only
// on what the guest has done. Sleep moves it forward at once, where wazero's own
// stand-in would leave the guest polling until its deadline.
type clock int64

func (c *clock) advance(ns int64) { *c += clock(min(max(ns, 0), math.MaxInt64-int64(*c))) }

func (c *clock) read() int64 {
	c.advance(clockTick)
	return int64(*c)
}

func (c *clock) wall() (sec int64, nsec int32) {
	now := c.read()
	return now / 1e9, int32(now % 1e9)
}

func withClock(config wazero.ModuleConfig) wazero.ModuleConfig {
	c, resolution := new(clock), sys.ClockResolution(clockTick)
	return config.WithNanotime(c.read, resolution).WithWalltime(c.wall, resolution).WithNanosleep(c.advance)
}
