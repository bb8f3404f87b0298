package hmc

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
)

// A PanicError says that the log density panicked.
type PanicError struct {
	X     []float64 // where
	Value any       // what it gave to panic
	Stack string    // the calls that led there
}

func newPanicError(value any, x []float64) *PanicError {
	return &PanicError{slices.Clone(x), value, string(debug.Stack())}
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("hmc: logp panicked at %s: %v", brief(e.X), e.Value)
}

// brief writes a position for a message.
func brief(x []float64) string {
	const most = 8
	if len(x) <= most {
		return fmt.Sprintf("x = %.6g", x)
	}
	return strings.TrimSuffix(brief(x[:most]), "]") + " …]"
}
