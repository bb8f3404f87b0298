package cli

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/student/workspace"
)

const aboutDir = `DIR is the folder for your work. Without it, crib uses the workspace that you are
in, or else $CRIB_WORKSPACE, or else the one that you last opened, or else crib-work
in your home folder.`

func initCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Set up Jupyter and the kernel, and copy the course into a workspace",
		Long: `Set up Jupyter and the Go kernel, and copy the lessons and exercises into DIR.
Run it again after updating crib. It never overwrites a notebook that you edited.

` + aboutDir,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, _, err := setUp(cmd, files, args, prepare)
			return err
		},
	}
}

// setUp prepares Jupyter, and the workspace that args names or else the default one.
func setUp(cmd *cobra.Command, files fs.FS, args []string, prepare func(*cobra.Command, fs.FS) (*env.Env, error)) (*env.Env, *workspace.Workspace, error) {
	if len(args) == 0 {
		dir, err := workspace.DefaultDir()
		if err != nil {
			return nil, nil, err
		}
		args = []string{dir}
	}
	w, err := workspace.At(args[0])
	if err != nil {
		return nil, nil, err
	}
	changes, err := w.Update(files)
	reportChanges(cmd.OutOrStdout(), changes)
	if err != nil {
		return nil, nil, err
	}
	e, err := prepare(cmd, files)
	if err != nil {
		return nil, nil, err
	}
	if err := trust(cmd, e, w, changes); err != nil {
		return nil, nil, err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Your work is in %s\n", w.Dir)
	if err := w.Remember(); err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Run crib's other commands from that folder, since it cannot be remembered: %v\n", err)
	}
	return e, w, nil
}

func reportChanges(out io.Writer, changes []workspace.Change) {
	var added []string
	for _, c := range changes {
		switch c.Action {
		case workspace.Added:
			added = append(added, c.Path)
		case workspace.Replaced:
			fmt.Fprintf(out, "Updated %s\n", c.Path)
		case workspace.Kept:
			fmt.Fprintf(out, "Kept %s, which you edited. The new version is beside it: %s\n", c.Path, c.Beside)
		}
	}
	if len(added) == 1 {
		fmt.Fprintf(out, "Copied in %s\n", added[0])
	} else if len(added) > 1 {
		things := "notebooks"
		if slices.ContainsFunc(added, func(name string) bool { return filepath.Ext(name) != ".ipynb" }) {
			things = "files"
		}
		fmt.Fprintf(out, "Copied in %d %s\n", len(added), things)
	}
}

// trust lets the saved sliders work at first open, in the files that are just as the course made them.
func trust(cmd *cobra.Command, e *env.Env, w *workspace.Workspace, changes []workspace.Change) error {
	var paths []string
	for _, c := range changes {
		if filepath.Ext(c.Path) != ".ipynb" {
			continue // a course's data
		}
		if c.Pristine {
			paths = append(paths, filepath.Join(w.Dir, c.Path))
		} else if c.Beside != "" {
			paths = append(paths, filepath.Join(w.Dir, c.Beside))
		}
	}
	return e.Trust(cmd.Context(), paths...)
}
