package cli

import (
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
)

func TestTheSummaryHidesNothingThatNeedsALook(t *testing.T) {
	looks := []gradebook.Row{
		{Key: gradebook.Key{Student: "1007", Chapter: "01"}, Name: "ada", Status: gradebook.Unreadable, Cause: "cut short"},
		{Key: gradebook.Key{Student: "1008"}, Flags: []gradebook.Flag{{Text: strings.Repeat("long ", 50)}, {Text: "handed in with a.pdf"}}},
	}
	for _, c := range []struct {
		looks   []gradebook.Row
		unowned int
		says    string
	}{
		{nil, 0, "Nobody needs a look"}, {nil, 1, "belong to no student"}, {looks, 0, "1007 ada  01 UNREADABLE: cut short"}, {looks, 0, "a.pdf"},
	} {
		var out strings.Builder
		if printSummary(&out, &mark.Summary{Looks: c.looks}, c.unowned); !strings.Contains(out.String(), c.says) {
			t.Errorf("%q is missing from:\n%s", c.says, &out)
		}
	}
}
