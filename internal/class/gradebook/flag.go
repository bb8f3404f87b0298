package gradebook

import (
	"cmp"
	"slices"
	"strings"
)

// A Flag asks a person to look. Programs go by its Kind and Answers, never its Text.
type Flag struct {
	Kind    FlagKind `json:"kind"`
	Answers []string `json:"answers,omitempty"` // the ids that it concerns; none for the whole notebook
	Text    string   `json:"text"`
}

// A FlagKind says what a flag is about. The values are stored, so they never change.
type FlagKind string

// The kinds that are stored with an entry.
const (
	Noted      FlagKind = "noted"       // in format 1, which gave flags no kind
	Checking   FlagKind = "checking"    // how a code answer was found, or how it failed
	Placed     FlagKind = "placed"      // how a written answer was found
	Elsewhere  FlagKind = "elsewhere"   // writing may be somewhere that the answer does not show
	Copied     FlagKind = "copied"      // the course's own solution
	Attempts   FlagKind = "attempts"    // one file of several counts
	Damaged    FlagKind = "damaged"     // another file could not be read
	Replaced   FlagKind = "replaced"    // an earlier run marked different answers
	PassedOver FlagKind = "passed over" // a later run's file did not replace this one
	Unowned    FlagKind = "unowned"     // the file's name may not say whose it is
	Late       FlagKind = "late"
	NotSet     FlagKind = "not set" // another file is of a course or chapter that does not count
	Release    FlagKind = "release" // the notebook may be of another release or course
)

// The kinds that a row adds, from the state of its marks.
const (
	Changed    FlagKind = "changed"   // the answer is not the one that was marked
	Outdated   FlagKind = "outdated"  // the scheme is not the one that was marked to
	Unchecked  FlagKind = "unchecked" // the machine failed, or the exercise has changed since
	Overridden FlagKind = "overridden"
)

// Doubts reports whether the flag gives reason not to take the answer for blank.
func (f Flag) Doubts(id string) bool {
	return slices.Contains(f.Answers, id) || len(f.Answers) == 0 && f.Kind == Elsewhere
}

// Equal reports whether two flags are the same.
func (f Flag) Equal(g Flag) bool {
	return f.Kind == g.Kind && f.Text == g.Text && slices.Equal(f.Answers, g.Answers)
}

// String words the flag as "where: what".
func (f Flag) String() string {
	where := cmp.Or(strings.Join(f.Answers, ", "), "notebook")
	if f.Kind == Changed || f.Kind == Overridden {
		return where + " " + f.Text
	}
	return where + ": " + f.Text
}
