package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
)

func labCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER-ARGS...]",
		Short: "Open the course in JupyterLab",
		Long: `Open JupyterLab on the start page, and do the rest of "crib init" while you read.
The server listens on this computer alone and asks for a token. Ctrl-C stops it.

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
			e, w, err := setUp(cmd, files, args, begin)
			if err != nil {
				return err
			}
			extra = withDefault(extra, "ServerApp", "ip", "127.0.0.1")
			extra = withDefault(extra, "LabApp", "default_url", "/lab/tree/"+course.Lesson.Path("00-start"))
			fmt.Fprintln(cmd.OutOrStdout(), "Starting JupyterLab. Press Ctrl-C to stop it.")
			server := e.Jupyter(cmd.Context(), append([]string{"lab"}, extra...)...)
			server.Dir = w.Dir
			serve := func(server *exec.Cmd) error { return e.Serve(cmd.Context(), server, cmd.ErrOrStderr()) }
			if err := foreground(cmd, server, serve); cmd.Context().Err() == nil {
				return err
			}
			return nil // Ctrl-C is how a session is meant to end
		},
	}
}

// withDefault adds a setting to Jupyter's arguments unless they hold it, since Jupyter refuses one given twice.
func withDefault(args []string, class, name, value string) []string {
	if slices.ContainsFunc(args, regexp.MustCompile(`^--(\w+\.)?`+name+`(=|$)`).MatchString) {
		return args
	}
	return append([]string{"--" + class + "." + name + "=" + value}, args...)
}
