package mark

import (
	"slices"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

// codeFlags returns what checking the code found to look at.
func codeFlags(ch *course.Chapter, report *answer.Report) []gradebook.Flag {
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
	return append(flags, copyFlag(ch, report.Copied)...)
}

func copyFlag(ch *course.Chapter, ids []string) []gradebook.Flag {
	if len(ids) == 0 {
		return nil
	}
	text := "the published solution, verbatim"
	if ch.CourseID() != course.BuiltInID {
		text = "the same as your worked answer, word for word"
	}
	return []gradebook.Flag{{Kind: gradebook.Copied, Answers: ids, Text: text}}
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
