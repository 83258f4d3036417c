package config

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/amount"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Memory is the [memory] keys. Sizes are in bytes.
type Memory struct {
	// Reserve is kept free for the rest of the machine. It is 0 where the file gives
	// ReservePercent, from 0 to under 100, in its place.
	Reserve        int64
	ReservePercent float64
	// Limit is for all of the org's agents together, or 0 for none.
	Limit     int64
	ParkAfter time.Duration
}

// RoleMemory is a role's memory table, in bytes. A figure that is not set is 0.
type RoleMemory struct {
	// Expect is assumed until the agent's size has been measured.
	Expect int64
	Limit  int64
}

// A single letter is binary, as it is to container runtimes.
var sizeUnits = map[string]float64{
	"b":  1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
}

const (
	defaultReserve = 1 << 30
	maxSize        = 1 << 50
	sizeExamples   = `"400MiB" or "2GiB"`
)

func (l *loader) readMemory(t *tomlfile.Value) {
	l.memory = t
	m := &l.org.Memory
	reserve := t.Get("reserve")
	if q, _ := amount.Of(reserve); q.Unit != "%" {
		m.Reserve = readSize(reserve, defaultReserve, `"512MiB", "2GiB" or "10%"`)
	} else if m.ReservePercent = q.Number; q.Number < 0 || q.Number >= 100 {
		reserve.Fail(fmt.Sprintf("%s cannot be %g%%", reserve.Name(), q.Number), `give the share of the machine's memory to keep free, such as "10%"`)
	}
	m.Limit = positiveSize(t.Get("limit"))
	m.ParkAfter = positiveDuration(t.Get("park_after"), 5*time.Minute)
}

func (l *loader) readRoleMemory(t *tomlfile.Value) RoleMemory {
	expect, limit := t.Get("expect"), t.Get("limit")
	m := RoleMemory{Expect: positiveSize(expect), Limit: positiveSize(limit)}
	mustFit := func(size int64, from *tomlfile.Value) {
		if size > 0 && m.Expect > size && expect.OK() {
			expect.Fail(fmt.Sprintf("%s is %s, but %s is %s", expect.Name(), amount.AsWritten(expect), from.Name(), amount.AsWritten(from)),
				"the agent could never start: lower the first, or raise the second")
		}
	}
	mustFit(m.Limit, limit)
	mustFit(l.org.Memory.Limit, l.memory.Peek("limit"))
	return m
}

func positiveSize(v *tomlfile.Value) int64 {
	size := readSize(v, 0, sizeExamples)
	if size == 0 && v.OK() {
		v.Fail(v.Name()+" cannot be zero", "give a size such as "+sizeExamples+", or remove the key")
	}
	return size
}

func readSize(v *tomlfile.Value, def int64, examples string) int64 {
	if !v.IsSet() {
		return def
	}
	size, err := sizeOf(amount.Of(v))
	if err != nil {
		v.Fail(fmt.Sprintf("%s %v", v.Name(), err), "write it like "+examples)
		return def
	}
	return size
}

// ParseSize reads a size as an org file has it, for a worker, which has none.
func ParseSize(text string) (int64, error) {
	size, err := sizeOf(amount.Parse(text))
	if err != nil {
		return 0, fmt.Errorf("%q %w\n  write it like %s", text, err, sizeExamples)
	}
	return size, nil
}

// sizeOf returns an error that is worded to follow the value's name.
func sizeOf(q amount.Quantity, ok bool) (int64, error) {
	scale, known := sizeUnits[q.Unit]
	switch size := math.Round(q.Number * scale); {
	case ok && q.Unit == "":
		return 0, errors.New("needs a unit")
	case !ok || !known:
		return 0, errors.New("must be a size")
	case size < 0:
		return 0, errors.New("cannot be negative")
	case size > maxSize:
		return 0, errors.New("is too large")
	default:
		return int64(size), nil
	}
}
