package gradescope

import (
	"context"
	"fmt"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

// plainText has Gradescope show a text as it is. A student's code and messages must not be read as HTML.
const plainText = "text"

// Results is Gradescope's results.json.
type Results struct {
	Score        int    `json:"score"`
	Output       string `json:"output"`
	OutputFormat string `json:"output_format"`
	Tests        []Test `json:"tests,omitempty"`
}

// A Test is the result for one exercise.
type Test struct {
	Name         string `json:"name"`
	Score        int    `json:"score"`
	MaxScore     int    `json:"max_score"`
	Status       string `json:"status"`
	Output       string `json:"output"`
	OutputFormat string `json:"output_format"`
	NameFormat   string `json:"name_format"`
	Visibility   string `json:"visibility"`
}

// Mark checks the one student's work that is in dir. An error is never the student's fault.
func Mark(ctx context.Context, g *answer.Grader, c *course.Course, ch *course.Chapter, dir string, seed uint64) (*Results, error) {
	// Gradescope has no blank mark, so the student is told at once instead.
	refuse := func(cause error) (*Results, error) {
		return &Results{OutputFormat: plainText, Output: fmt.Sprintf("Nothing was marked: %v.\nUpload your %s again.", cause, course.Sheet.Path(ch.Name))}, nil
	}
	found, err := submission.Open(dir, submission.Options{})
	if err != nil {
		return refuse(err)
	}
	defer found.Close()
	nb, file, flags, err := mark.ChooseOne(gradebook.Syllabus{Course: c}, ch, found)
	if err != nil {
		return refuse(err)
	}
	report, err := g.Check(ctx, ch, nb, seed)
	if err != nil {
		return nil, err
	}
	lines := []string{"These marks are for the code answers in " + file + "."}
	for _, f := range flags {
		lines = append(lines, f.String())
	}
	lines = append(lines, report.Notes.Strings()...)
	for _, id := range report.Copied {
		lines = append(lines, id+": this is the published solution, verbatim")
	}
	results := &Results{OutputFormat: plainText, Output: strings.Join(lines, "\n")}
	for i, r := range report.Results {
		t := Test{Name: ch.Exercises[i].Title, Status: "failed", Output: describe(r), OutputFormat: plainText, NameFormat: plainText, Visibility: "visible"}
		if t.Score, t.MaxScore = r.Marks(); r.Status == check.Passed {
			t.Status = "passed"
		}
		results.Score, results.Tests = results.Score+t.Score, append(results.Tests, t)
	}
	return results, nil
}

func describe(r check.Result) string {
	if r.Status == check.NotAttempted {
		return strings.TrimSpace("Not attempted.\n" + r.Message)
	}
	return r.Details()
}

// Rehearse returns an error unless the worked answers pass on this machine.
func Rehearse(ctx context.Context, g *answer.Grader, ch *course.Chapter, seed uint64) error {
	report, err := g.Check(ctx, ch, ch.Notebook(course.Solution), seed)
	if err != nil {
		return err
	}
	for _, r := range report.Results {
		if r.Status != check.Passed {
			return fmt.Errorf("the worked answer to %s does not pass on this machine:\n%s", r.ID, describe(r))
		}
	}
	return nil
}
