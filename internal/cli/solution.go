package cli

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/workspace"
)

func solutionCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:               "solution CHAPTER",
		Short:             "Copy a chapter's worked answers into your workspace",
		Example:           "  crib solution 1",
		Args:              oneChapter,
		ValidArgsFunction: completeChapter(files),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, chapter, err := workspaceChapter(cmd, files, args[0])
			if err != nil {
				return err
			}
			if chapter.CourseID() != course.BuiltInID {
				return fmt.Errorf("%s has no worked answers here: a lecturer's release holds none", chapter.Key())
			}
			change, err := w.AddSolution(files, chapter.Name)
			if err != nil {
				return err
			}
			changes := []workspace.Change{change}
			reportChanges(cmd.OutOrStdout(), changes)
			fmt.Fprintf(cmd.OutOrStdout(), "The worked answers are in %s\n", w.Notebook(course.Solution, chapter))
			e, err := prepare(cmd, files)
			if err != nil {
				return err
			}
			return trust(cmd, e, w, changes)
		},
	}
}
