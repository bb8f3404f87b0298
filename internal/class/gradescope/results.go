package gradescope

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// plainText has Gradescope show a text as it is. A student's code and messages must not be read as HTML.
const plainText = "text"

// Results is Gradescope's results.json.
type Results struct {
	Score        float64 `json:"score"`
	Output       string  `json:"output"`
	OutputFormat string  `json:"output_format"`
	Tests        []Test  `json:"tests,omitempty"`
}

// A Test is the result for one exercise, or for its hidden criteria.
type Test struct {
	Name         string  `json:"name"`
	Score        float64 `json:"score"`
	MaxScore     float64 `json:"max_score"`
	Status       string  `json:"status"`
	Output       string  `json:"output"`
	OutputFormat string  `json:"output_format"`
	NameFormat   string  `json:"name_format"`
	Visibility   string  `json:"visibility"`
}

// Mark checks the one student's work that is in dir. An error is never the student's fault.
func (a Autograder) Mark(ctx context.Context, g mark.Checker, dir string) (*Results, error) {
	results := &Results{OutputFormat: plainText}
	found, refusal := submission.Open(dir, submission.Options{})
	if refusal == nil {
		defer found.Close()
	}
	var lines []string
	for _, ch := range a.Marked() {
		var (
			nb    *notebook.Notebook
			file  string
			flags []gradebook.Flag
			err   = refusal
		)
		if err == nil {
			nb, file, flags, err = mark.ChooseOne(a.Syllabus, ch, found)
		}
		if err != nil { // Gradescope has no blank mark, so the student is told at once instead
			lines = append(lines, fmt.Sprintf("Nothing was marked for %s: %v.\nUpload your %s again.", a.Label(ch), err, course.Sheet.Path(ch.Name)))
			if len(a.Marked()) > 1 {
				lines = append(lines, "Upload all the assignment's notebooks together, since only the last upload counts.")
			}
			continue
		}
		report, err := g.Check(ctx, ch, nb, a.Seed)
		if err != nil {
			return nil, err
		}
		lines = append(lines, "These marks are for the code answers in "+file+".")
		for _, f := range flags {
			lines = append(lines, f.String())
		}
		lines = append(lines, a.notes(ch, report)...)
		for _, r := range report.Results {
			if weight := a.Weight(ch, r.ID); weight > 0 {
				results.Tests = append(results.Tests, tests(ch.Exercise(r.ID).Title, r, weight)...)
			}
		}
	}
	for _, t := range results.Tests {
		results.Score += t.Score
	}
	results.Output = strings.Join(lines, "\n")
	return results, nil
}

// notes says how the answers that count were found. Only the built-in course's solutions are known to students.
func (a Autograder) notes(ch *course.Chapter, report *answer.Report) (lines []string) {
	for _, f := range report.Notes {
		if f.Exercise == "" || a.Weight(ch, f.Exercise) > 0 {
			lines = append(lines, f.String())
		}
	}
	for _, id := range report.Copied {
		if ch.CourseID() == course.BuiltInID && a.Weight(ch, id) > 0 {
			lines = append(lines, id+": this is the published solution, verbatim")
		}
	}
	return lines
}

// tests splits a result into what the student sees at once, and what waits until the grades are published.
func tests(title string, r check.Result, weight float64) []Test {
	shown, hidden := r, r
	shown.Criteria = slices.DeleteFunc(slices.Clone(r.Criteria), func(c check.Outcome) bool { return c.Hidden })
	hidden.Criteria = slices.DeleteFunc(slices.Clone(r.Criteria), func(c check.Outcome) bool { return !c.Hidden })
	if len(hidden.Criteria) == 0 {
		return []Test{test(title, r, weight, "visible")}
	}
	later := test(title+": hidden criteria", hidden, weight, "after_published")
	if len(shown.Criteria) == 0 && shown.Message == "" {
		return []Test{later}
	}
	return []Test{test(title, shown, weight, "visible"), later}
}

func test(name string, r check.Result, weight float64, visibility string) Test {
	earned, available := r.Marks()
	t := Test{
		Name: name, Score: weight * float64(earned), MaxScore: weight * float64(available), Status: "failed",
		Output: describe(r), OutputFormat: plainText, NameFormat: plainText, Visibility: visibility,
	}
	if len(r.Criteria) > 0 && !slices.ContainsFunc(r.Criteria, func(c check.Outcome) bool { return !c.Passed }) {
		t.Status = "passed"
	}
	return t
}

func describe(r check.Result) string {
	if r.Status == check.NotAttempted {
		return strings.TrimSpace("Not attempted.\n" + r.Message)
	}
	return r.Details()
}

// Rehearse returns an error unless the worked answers pass on this machine.
func (a Autograder) Rehearse(ctx context.Context, g mark.Checker) error {
	for _, ch := range a.Marked() {
		report, err := g.Check(ctx, ch, ch.Notebook(course.Solution), a.Seed)
		if err != nil {
			return err
		}
		for _, r := range report.Results {
			if r.Status != check.Passed {
				return fmt.Errorf("the worked answer to %s does not pass on this machine:\n%s", r.ID, describe(r))
			}
		}
	}
	return nil
}
