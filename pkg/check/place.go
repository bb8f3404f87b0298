package check

import (
	"fmt"
	"runtime"
	"strings"
)

// panicPlace returns a line that says where in a notebook the current panic
// began. The crib command compiles each cell as a file named "/cell N"; in any
// other program the result is "".
func panicPlace() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if cell, ok := strings.CutPrefix(frame.File, "/cell "); ok && cell != "0" {
			return fmt.Sprintf("\nThat was in cell %s, line %d.", cell, frame.Line)
		}
		if !more {
			return ""
		}
	}
}
