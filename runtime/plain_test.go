//go:build !real

package runtime_test

import "testing"

func runTests(m *testing.M) int { return m.Run() }
