package solutions_test

import (
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/author/checks"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

var seeds = []uint64{check.PracticeSeed, 1, 2}

func TestChecks(t *testing.T) {
	need.Time(t)
	c, root := load(t)
	// The practice seed is tried as a student's check has it, and the others as marking does.
	graders := map[bool]*answer.Grader{}
	for _, practice := range []bool{false, true} {
		var err error
		if graders[practice], err = answer.New(t.Context(), root, answer.Options{Practice: practice}); err != nil {
			t.Fatal(err)
		}
	}
	for _, chapter := range c.Chapters {
		t.Run(chapter.Name, func(t *testing.T) {
			t.Parallel()
			run := func(nb *notebook.Notebook, seed uint64) []check.Result {
				report, err := graders[seed == check.PracticeSeed].Check(t.Context(), chapter, nb, seed)
				if err != nil || len(report.Results) != len(chapter.Exercises) {
					t.Fatalf("checking gave %+v, %v", report, err)
				}
				return report.Results
			}
			for _, r := range run(chapter.Notebook(course.Sheet), 1) {
				if earned, _ := r.Marks(); r.Status != check.NotAttempted || earned != 0 {
					t.Errorf("the starter of %s: %+v", r.ID, r)
				}
			}
			worked := map[string]course.Sample{}
			for _, e := range chapter.Exercises {
				worked[e.ID] = course.Sample{Code: e.Solution, Right: true}
				for _, right := range []bool{true, false} {
					if !slices.ContainsFunc(e.Samples, func(s course.Sample) bool { return s.Right == right }) {
						t.Errorf("%s needs a second right answer and a wrong one", e.ID)
					}
				}
			}
			for _, batch := range append(checks.Batches(chapter), worked) {
				nb, marks := checks.Answered(chapter, batch), map[string]int{}
				for _, seed := range seeds {
					for _, r := range run(nb, seed) {
						sample, ok := batch[r.ID]
						if !ok {
							continue
						}
						earned, _ := r.Marks()
						if before, seen := marks[r.ID]; seen && before != earned {
							t.Errorf("%s earns %d marks on one seed and %d on another\n%s", r.ID, before, earned, sample.Code)
						}
						marks[r.ID] = earned
						if fault := checks.Disagreement(sample, r); fault != "" {
							t.Errorf("%s, seed %d: %s\n%s\n%s", r.ID, seed, fault, sample.Code, r.Details())
						}
					}
				}
			}
		})
	}
}
