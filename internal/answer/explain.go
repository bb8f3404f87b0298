package answer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/advice"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
)

var (
	position = regexp.MustCompile(`/cell (\d+):(\d+)(?::\d+)?`)
	// crash matches the line in which Go's runtime says why a program died.
	crash = regexp.MustCompile(`(?m)(?:panic|fatal error): (.{0,300})`)
	// machineFault matches what the tools say when the fault is not the student's.
	machineFault = regexp.MustCompile(`no space left on device|disk quota exceeded|could not import|cannot open file|too many open files`)
)

// explainBuild turns the compiler's or linker's complaint into a verdict.
func (j *job) explainBuild(e *course.Exercise, r *sandbox.Result) (verdict, error) {
	const flag, headline = DoesNotCompile, "It does not compile."
	if r.Exceeded != "" {
		return failed(e, flag, fmt.Sprintf("%s\nThe compiler passed its limit on %s.", headline, r.Exceeded)), nil
	}
	if r.Output == "" || machineFault.MatchString(r.Output) && !position.MatchString(r.Output) {
		return verdict{}, fmt.Errorf("building an answer failed (%v): %s", r.State, r.Output)
	}
	message := headline
	const shown = 12
	lines := strings.Split(strings.TrimSpace(r.Output), "\n")
	for _, line := range lines[:min(len(lines), shown)] {
		line = fmt.Sprintf("%.400s", line)
		message += "\n" + position.ReplaceAllStringFunc(line, func(p string) string { return place(locate(p)) })
		if strings.HasPrefix(line, "/cell ") {
			quoted := j.quote(locate(line))
			message += quoted
			if better := advice.Python(line, strings.TrimSpace(quoted)); better != "" && !strings.Contains(message, better) {
				message += "\n" + better
			}
		}
	}
	return failed(e, flag, message), nil
}

// explainSilence says why a program gave no reply that counts.
func (j *job) explainSilence(e *course.Exercise, r *sandbox.Result, limits sandbox.Limits, tooLong bool) (verdict, error) {
	// The harness is ready before any of the student's code runs.
	if r.Reply == "" && r.Exceeded == "" && strings.Contains(r.Output, harnessPath+".init") {
		return verdict{}, fmt.Errorf("the program that checks answers cannot start here:\n%s", r.Output)
	}
	if tooLong && r.State.Success() {
		return failed(e, TooMuchOutput, "Its results are far larger than they should be."), nil
	}
	v := j.explainCrash(e, r, limits)
	v.died = true
	return v, nil
}

// explainCrash says why a program ended without a verdict.
func (j *job) explainCrash(e *course.Exercise, r *sandbox.Result, limits sandbox.Limits) verdict {
	if r.Exceeded == "" && greedy(r, limits) {
		r.Exceeded = sandbox.Memory
	}
	switch r.Exceeded {
	case sandbox.Time:
		return failed(e, TimedOut, "It did not finish in the time allowed. Look for a loop that never ends, in a variable's initial value too.")
	case sandbox.Memory:
		return failed(e, OutOfMemory, fmt.Sprintf("It used more than %d MB of memory. Look for a slice that grows for ever.", limits.Memory>>20))
	case sandbox.Threads:
		return failed(e, TooManyThreads, fmt.Sprintf("It started more than %d threads.", limits.Threads))
	case sandbox.Output:
		return failed(e, TooMuchOutput, fmt.Sprintf("It printed more than %d MB. Look for a loop that never ends, or remove the printing.", limits.Output>>20))
	}
	at := crash.FindStringSubmatchIndex(r.Output)
	if at == nil {
		return failed(e, EndedEarly, fmt.Sprintf(
			"It ended the program before the check had finished. Return a value: do not call os.Exit or log.Fatal.\nThe program ended with %v.", r.State))
	}
	cause, trace := r.Output[at[2]:at[3]], r.Output[at[1]:]
	message := "It crashed: " + cause
	switch {
	case cause == "stack overflow":
		message = "It overflowed the stack. Look for a function that calls itself for ever."
	case strings.Contains(trace, "main.init"):
		message = "A variable that it uses panicked at start-up: " + cause
	}
	if position.MatchString(trace) {
		cell, line := locate(trace)
		message += "\nThat was in " + place(cell, line) + "." + j.quote(cell, line)
	}
	return failed(e, Crashed, message)
}

// locate returns the first position in text.
func locate(text string) (cell, line int) {
	m := position.FindStringSubmatch(text)
	if m == nil {
		return 0, 0
	}
	cell, _ = strconv.Atoi(m[1]) // too many digits give a cell that does not exist
	line, _ = strconv.Atoi(m[2])
	return cell, line
}

// quote returns a line of the student's, indented on a line of its own.
func (j *job) quote(cell, line int) string {
	for _, c := range j.query.Cells {
		if c.Number != cell {
			continue
		}
		if lines := strings.Split(c.Declarations, "\n"); 1 <= line && line <= len(lines) && strings.TrimSpace(lines[line-1]) != "" {
			return fmt.Sprintf("\n    %.200s", strings.TrimSpace(lines[line-1]))
		}
	}
	return ""
}
