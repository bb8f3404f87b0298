package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/scaffold"
)

func newCommand() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Start a course of your own, with one example chapter (for lecturers)",
		Example: "  crib new stats101 && cd stats101 && crib build",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one folder for the course, as in "crib new stats101"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := scaffold.New(args[0], id)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), `Made the course %s in %s
  course.json      its title and assignments
  notebooks/src/   a lesson
  solutions/src/   a problem sheet, with its answers: keep this folder from students
In that folder, "crib build" makes the notebooks, and "crib release" what students get.
`, id, filepath.Clean(args[0]))
			return nil
		},
	}
	cmd.Flags().StringVar(&id, "id", "", "the course's id, which its notebooks carry (default: from the folder's name)")
	return cmd
}
