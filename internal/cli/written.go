package cli

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/verify"
	"github.com/cribbook/crib/internal/written"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// writtenCommand is what a notebook's show.Written runs.
func writtenCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:    "written QUESTION",
		Short:  "Check one written answer in the notebook on the standard input, for its check cell",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if tree := os.Getenv("CRIB_SOURCES"); tree != "" {
				files = os.DirFS(tree)
			}
			owner, id := path.Split(args[0]) // a lecturer's course names itself
			c, err := course.Load(files)
			if err == nil && owner != "" {
				var courses library
				if courses, err = openLibrary(files, cmd.ErrOrStderr()); err == nil {
					c, err = courses.course(path.Clean(owner))
				}
			}
			if err != nil {
				return err
			}
			nb, err := notebook.ReadAnswers(cmd.InOrStdin())
			if err != nil {
				return err
			}
			for _, ch := range c.Chapters {
				if q := ch.Question(id); q != nil {
					answer := written.Find(ch, nb, c.Chapters...).Answers[slices.Index(ch.Questions, q)]
					return json.NewEncoder(cmd.OutOrStdout()).Encode(feedbackOn(verify.Answer(q, answer, nb)))
				}
			}
			return fmt.Errorf("the course has no question %q", args[0])
		},
	}
}

// cellFeedback is what a check cell displays. Its texts are Markdown.
type cellFeedback struct {
	Lines, Summary  string
	Fails, Complete bool
}

const turnedOff = "your lecturer has turned off the checking of written answers"

// pasted matches a picture that is stored with the answer's cell, where no other cell can show it.
var pasted = regexp.MustCompile(`!\[[^\]]*\]\(attachment:[^)]*\)`)

func feedbackOn(a verify.Section) cellFeedback {
	if a.Question.Unchecked {
		return cellFeedback{Summary: "**Not checked:** " + turnedOff + "."}
	}
	if a.Text == "" {
		return cellFeedback{Summary: "**Not attempted yet.** Double-click the answer cell above, write in Markdown with LaTeX between dollar signs, and run this check again."}
	}
	report := a.Report
	fails := report.Count(formula.Fails) > 0
	goals := report.Goals()
	return cellFeedback{
		Lines:    pasted.ReplaceAllString(ticks.Mark(a.Text, 0, report), "*(a picture, which is not checked)*"),
		Summary:  ticks.Summary(report) + "\n\n<small>This is feedback on your formulas, and not a mark. Your reasoning is not judged.</small>",
		Fails:    fails,
		Complete: !fails && len(goals) > 0 && !slices.ContainsFunc(goals, func(g formula.Goal) bool { return !g.Reached }),
	}
}
