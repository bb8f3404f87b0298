package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
)

func labCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER-ARGS...]",
		Short: "Open the course in JupyterLab",
		Long: `Do what "crib init" does, then open JupyterLab on the start page. The server
listens on this computer alone and asks for a token. Ctrl-C stops it.

` + aboutDir,
		Example:           "  crib lab\n  crib lab ~/statistics -- --no-browser --port=9000",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			var extra []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, extra = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return errors.New("name one folder, in quotes if it has spaces; put arguments for Jupyter after --")
			}
			e, w, err := setUp(cmd, files, args)
			if err != nil {
				return err
			}
			// Jupyter refuses a setting that is given twice.
			if !slices.ContainsFunc(extra, func(arg string) bool { return strings.Contains(arg, ".default_url") }) {
				extra = append([]string{"--LabApp.default_url=/lab/tree/" + course.Lesson.Path("00-start")}, extra...)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Starting JupyterLab. Press Ctrl-C to stop it.")
			server := e.Jupyter(cmd.Context(), append([]string{"lab"}, extra...)...)
			server.Dir = w.Dir
			if err := foreground(cmd, server); cmd.Context().Err() == nil {
				return err
			}
			return nil // Ctrl-C is how a session is meant to end
		},
	}
}
