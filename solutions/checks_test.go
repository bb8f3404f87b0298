package solutions_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

var seeds = []uint64{check.PracticeSeed, 1, 2}

func TestChecks(t *testing.T) {
	need.Time(t)
	c, root := load(t)
	grader, err := answer.New(t.Context(), root, answer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, chapter := range c.Chapters {
		t.Run(chapter.Name, func(t *testing.T) {
			t.Parallel()
			run := func(nb *notebook.Notebook, seed uint64) []check.Result {
				report, err := grader.Check(t.Context(), chapter, nb, seed)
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
			for _, batch := range batches(t, chapter) {
				nb := chapter.Notebook(course.Solution)
				for i, cell := range nb.Cells {
					if sample, ok := batch[cell.ID]; ok {
						nb.Cells[i].Source = notebook.Text(sample.Code)
					}
				}
				marks := map[string]int{}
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
						if marks[r.ID] = earned; !agrees(sample, r) {
							t.Errorf("%s, seed %d: want right = %v, worthless = %v, saying %q\n%s\ngot %+v",
								r.ID, seed, sample.Right, sample.Worthless, sample.Diagnosis, sample.Code, r)
						}
					}
				}
			}
		})
	}
}

func agrees(sample course.Sample, r check.Result) bool {
	if sample.Right {
		return r.Status == check.Passed && r.Message == ""
	}
	earned, _ := r.Marks()
	return r.Status == check.Failed && (earned == 0 || !sample.Worthless) &&
		slices.ContainsFunc(r.Criteria, func(c check.Outcome) bool { return !c.Passed && says(c.Message, sample.Diagnosis) })
}

// says looks for words in the first line of a message alone. That is the
// diagnosis, so a sample that expects only the evidence fails if a cause is named.
func says(message, words string) bool {
	first, _, _ := strings.Cut(message, "\n")
	return strings.Contains(first, words)
}

// batches packs the solutions and samples into few notebooks, as maps from an
// exercise's id to its answer. A sample that calls another exercise's function
// goes alone, so that it meets the worked version.
func batches(t *testing.T, chapter *course.Chapter) []map[string]course.Sample {
	worked := map[string]course.Sample{}
	var shared, alone []map[string]course.Sample
	for _, e := range chapter.Exercises {
		worked[e.ID] = course.Sample{Code: e.Solution, Right: true}
		for _, right := range []bool{true, false} {
			if !slices.ContainsFunc(e.Samples, func(s course.Sample) bool { return s.Right == right }) {
				t.Errorf("%s needs a second right answer and a wrong one", e.ID)
			}
		}
		for i, sample := range e.Samples {
			if i == len(shared) {
				shared = append(shared, map[string]course.Sample{})
			}
			if slices.ContainsFunc(chapter.Exercises, func(other *course.Exercise) bool {
				return other != e && regexp.MustCompile(`\b`+other.Func+`\b`).MatchString(sample.Code)
			}) {
				alone = append(alone, map[string]course.Sample{e.ID: sample})
			} else {
				shared[i][e.ID] = sample
			}
		}
	}
	return append(slices.Concat(shared, alone), worked)
}
