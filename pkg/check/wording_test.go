package check_test

import (
	"testing"

	"github.com/cribbook/crib/pkg/check"
)

func TestAResultInWords(t *testing.T) {
	r := check.Result{Status: check.Failed, Message: "A note.", Criteria: []check.Outcome{
		{Name: "first", Marks: 2, Passed: true},
		{Name: "second", Marks: 3, Message: "the cause\nthe evidence"},
		{Name: "third", Marks: 4},
	}}
	want := "✗ not right yet, 2 of 9 marks\nA note.\n✓ first (2/2)\n✗ second (0/3)\n    the cause\n    the evidence\n○ third (0/4)"
	if got := r.Status.Sign() + " " + r.Verdict() + "\n" + r.Details(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
