package answer

import (
	"context"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// lostMarks reports whether an answer was attempted, and did not pass.
func lostMarks(r check.Result) bool {
	return r.Status != check.Passed && r.Status != check.NotAttempted
}

// allowForMending keeps a student from paying for a fault in an earlier release. An answer that lost marks is tried
// with the given cells as they now are. If it still loses some, and its exercise has been changed, it is flagged.
func (g *Grader) allowForMending(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64, r *Report) error {
	if !slices.ContainsFunc(r.Results, lostMarks) {
		return nil
	}
	if mended := ch.WithTodaysGivens(nb); mended != nil {
		second, err := g.checkAsItIs(ctx, ch, mended, seed)
		if err != nil {
			return err
		}
		for i, result := range second.Results {
			before, _ := r.Results[i].Marks()
			if now, _ := result.Marks(); now > before {
				r.adopt(second, i)
			}
		}
	}
	changed := ch.MendedSince(nb)
	for _, result := range r.Results {
		if lostMarks(result) && slices.Contains(changed, result.ID) {
			r.note(Flag{Kind: EarlierRelease, Exercise: result.ID})
		}
	}
	return nil
}

// adopt takes the ith result of another report, with its flags.
func (r *Report) adopt(other *Report, i int) {
	id := other.Results[i].ID
	swap := func(ours, theirs Flags) Flags {
		return slices.Concat(
			slices.DeleteFunc(slices.Clone(ours), func(f Flag) bool { return f.Exercise == id }),
			slices.DeleteFunc(slices.Clone(theirs), func(f Flag) bool { return f.Exercise != id }))
	}
	r.Results[i], r.Flags, r.Notes = other.Results[i], swap(r.Flags, other.Flags), swap(r.Notes, other.Notes)
	r.note(Flag{Kind: OtherGiven, Exercise: id})
}

func (r *Report) note(f Flag) {
	r.Notes.add(f)
	r.Flags.add(f)
}
