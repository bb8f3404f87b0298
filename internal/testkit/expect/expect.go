// Package expect holds an assertion that the tests of several packages share.
package expect

import (
	"fmt"
	"strings"
	"testing"
)

// Panic fails the test unless call panics with a message that holds words.
func Panic(t testing.TB, words string, call func()) {
	t.Helper()
	switch p := recovered(call); {
	case p == nil:
		t.Errorf("there was no panic, and there should be one that says %q", words)
	case !strings.Contains(fmt.Sprint(p), words):
		t.Errorf("the panic %q does not say %q", fmt.Sprint(p), words)
	}
}

func recovered(call func()) (p any) {
	defer func() { p = recover() }()
	call()
	return nil
}
