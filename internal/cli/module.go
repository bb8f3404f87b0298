package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/env"
)

func moduleCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:     "module",
		Short:   "Print the folder of the course's Go packages, for your own programs to import",
		Example: `  go work init . "$(crib module)"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := env.Unpack(files)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), dir)
			return nil
		},
	}
}

// kernelModulesCommand is what a kernel runs as it starts, in its notebook's folder.
func kernelModulesCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:    "kernel-modules",
		Short:  "Print the folders of the lecturers' courses that a notebook here may import",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			courses, err := lecturersCourses(files)
			// Two courses may have packages of one name, so a notebook that says whose it is gets only that one's.
			nb, unknown := readAnswers(filepath.Base(os.Getenv("JPY_SESSION_NAME")))
			for _, c := range courses {
				if unknown != nil || nb.Metadata.Crib == nil || nb.Metadata.Crib.CourseID() == c.ID {
					dir, failure := env.Module(c, nil)
					fmt.Fprintln(cmd.OutOrStdout(), dir)
					err = errors.Join(err, failure)
				}
			}
			return err
		},
	}
}
