//go:build linux && !real

package crashtest

import "testing"

func runTests(m *testing.M) int { return m.Run() }
