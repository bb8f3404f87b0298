// Package need lets a test say what it cannot run without.
package need

import (
	"os"
	"testing"
)

// Time skips the test under -short: it starts Jupyter or a browser, or takes seconds.
func Time(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Missing skips the test for want of something. In CI nothing may be missing, so there it fails the test.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
