package mark

import (
	"slices"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
)

// codeFlags returns what checking the code found to look at.
func codeFlags(report *answer.Report) []gradebook.Flag {
	var flags []gradebook.Flag
	for _, f := range report.Flags {
		switch {
		case f.Kind == answer.Interrupted: // the row says so
		case f.Exercise == "":
			flags = append(flags, gradebook.Flag{Kind: gradebook.Elsewhere, Text: f.What()})
		default:
			flags = append(flags, gradebook.Flag{Kind: gradebook.Checking, Answers: []string{f.Exercise}, Text: f.What()})
		}
	}
	return append(flags, copyFlag(report.Copied)...)
}

func copyFlag(ids []string) []gradebook.Flag {
	if len(ids) == 0 {
		return nil
	}
	return []gradebook.Flag{{Kind: gradebook.Copied, Answers: ids, Text: "the published solution, verbatim"}}
}

// distinct drops each flag that repeats an earlier one.
func distinct(flags []gradebook.Flag) []gradebook.Flag {
	var kept []gradebook.Flag
	for _, f := range flags {
		if !slices.ContainsFunc(kept, f.Equal) {
			kept = append(kept, f)
		}
	}
	return kept
}
