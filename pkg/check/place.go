package check

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// panicPlace returns a line that says where in a notebook the current panic
// began. The crib command compiles each cell as a file named "/cell N", and the
// kernel joins them all in one main.go. In any other program the result is "".
func panicPlace() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if cell, ok := strings.CutPrefix(frame.File, "/cell "); ok && cell != "0" {
			return fmt.Sprintf("\nThat was in cell %s, line %d.", cell, frame.Line)
		}
		if folder := os.Getenv("GONB_TMP_DIR"); folder != "" && filepath.Base(frame.File) == "main.go" {
			return quoteLine(filepath.Join(folder, "main.go"), frame.Line)
		}
		if !more {
			return ""
		}
	}
}

// quoteLine gives a line's text, since its number in main.go means nothing in a cell.
func quoteLine(file string, number int) string {
	text, err := os.ReadFile(file)
	lines := strings.Split(string(text), "\n")
	if err != nil || number < 1 || number > len(lines) {
		return ""
	}
	return "\nThat was in the line: " + strings.TrimSpace(lines[number-1])
}
