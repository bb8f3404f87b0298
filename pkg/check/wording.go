package check

import (
	"fmt"
	"strings"
)

// Sign returns ✓, ✗, or · for an answer that was not attempted.
func (s Status) Sign() string {
	switch s {
	case Passed:
		return "✓"
	case Failed:
		return "✗"
	}
	return "·"
}

// Tried reports whether the criterion was put to the answer at all.
func (o Outcome) Tried() bool { return o.Passed || o.Message != "" }

// Sign returns ✓, ✗, or ○ for a criterion that was not tried.
func (o Outcome) Sign() string {
	switch {
	case o.Passed:
		return Passed.Sign()
	case o.Tried():
		return Failed.Sign()
	}
	return "○"
}

// Score returns the marks earned over the marks available, as in "0/5".
func (o Outcome) Score() string {
	if o.Passed {
		return fmt.Sprintf("%d/%[1]d", o.Marks)
	}
	return fmt.Sprintf("0/%d", o.Marks)
}

// Verdict sums the result up in a few words, as in "passed, 10 of 10 marks".
func (r Result) Verdict() string {
	earned, available := r.Marks()
	verdict := string(r.Status)
	switch r.Status {
	case Passed:
		verdict = fmt.Sprintf("passed, %d of %d marks", earned, available)
	case Failed:
		verdict = fmt.Sprintf("not right yet, %d of %d marks", earned, available)
	}
	if r.HiddenMarks > 0 {
		verdict += fmt.Sprintf(" (%d more hidden until marking)", r.HiddenMarks)
	}
	return verdict
}

// Details returns the result's message, and then each criterion with its diagnosis, as plain text.
func (r Result) Details() string {
	text := r.Message
	for _, c := range r.Criteria {
		text += fmt.Sprintf("\n%s %s (%s)", c.Sign(), c.Name, c.Score())
		for line := range strings.Lines(c.Message) {
			text += "\n    " + strings.TrimSuffix(line, "\n")
		}
	}
	return strings.TrimSpace(text)
}
