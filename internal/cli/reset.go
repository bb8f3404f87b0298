package cli

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
)

func resetCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:               "reset CHAPTER",
		Short:             "Start a chapter's exercises again, keeping a backup of your answers",
		Example:           "  crib reset 1\n  crib reset stats101/1",
		Args:              oneChapter,
		ValidArgsFunction: completeChapter(files),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, chapter, err := workspaceChapter(cmd, files, args[0])
			if err != nil {
				return err
			}
			backup, err := w.Reset(chapter)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if backup != "" {
				fmt.Fprintf(out, "Your answers are kept in %s\n", filepath.Join(w.Dir, backup))
			}
			fmt.Fprintf(out, "Restored %s\n", w.Notebook(course.Sheet, chapter))
			fmt.Fprintln(out, "If it is open in Crib's JupyterLab, it reloads when you go back to it, and unsaved typing goes into backups too.\n"+
				"In another editor, keep any unsaved typing with Save As, and then open it again.")
			return nil
		},
	}
}
