package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course/archive"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/terminal"
)

const runsItsCode = "A release holds programs, which run as you when you run its notebooks or check them. Add only one from someone you trust."

func addCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "add ZIP",
		Short: "Put a lecturer's release in your workspace",
		Long: fmt.Sprintf("Add copies a release's lessons and exercises into a folder of your workspace, named for the course. It needs no network.\n"+
			"Adding a later release mends the checks, and never overwrites a notebook that you edited.\n\n%s\n"+
			"It may hold up to %d MB in %d files.", runsItsCode, archive.MaxBytes>>20, archive.MaxFiles),
		Example: "  crib add ps1.zip",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one release, as in "crib add ps1.zip"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			refuse := func(err error) error {
				if path, ok := errors.AsType[*fs.PathError](err); ok && path.Path == args[0] {
					err = path.Err
				}
				return errors.New(terminal.Line(fmt.Sprintf("%s was not added: %v", args[0], err)))
			}
			release, err := archive.ReadFile(args[0])
			if err != nil {
				return refuse(err)
			}
			dir, err := workspace.DefaultDir()
			if err != nil {
				return err
			}
			w, err := workspace.At(dir)
			if err != nil {
				return err
			}
			added, err := w.Add(files, release)
			if err != nil {
				return refuse(err)
			}
			out := cmd.OutOrStdout()
			if added.Superseded {
				fmt.Fprintln(out, "You have a later release of all that this one holds, and it is kept.")
			}
			reportChanges(out, added.Changes)
			fmt.Fprintf(out, "%s is in %s\n%s\n", terminal.Line(added.Course.Title), filepath.Join(w.Dir, added.Course.ID), runsItsCode)
			fmt.Fprintln(out, `Open it with "crib lab". If one of its notebooks is open already, restart that notebook's kernel.`)
			return nil
		},
	}
}
