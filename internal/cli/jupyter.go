package cli

import (
	"errors"
	"io/fs"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/env"
)

func jupyterCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:                "jupyter ARGS...",
		Short:              "Run jupyter with the course's kernel",
		Example:            "  crib jupyter nbconvert --to html --execute notebooks/00-start.ipynb",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := prepare(cmd, files)
			if err != nil {
				return err
			}
			return foreground(cmd, e.Jupyter(cmd.Context(), args...), (*exec.Cmd).Run)
		},
	}
}

// prepare sets up Jupyter and the kernel for the course in files.
func prepare(cmd *cobra.Command, files fs.FS) (*env.Env, error) {
	e, err := begin(cmd, files)
	if err != nil {
		return nil, err
	}
	return e, e.Finish(cmd.Context(), cmd.ErrOrStderr())
}

// begin sets up enough of that for Jupyter to open.
func begin(cmd *cobra.Command, files fs.FS) (*env.Env, error) {
	module, err := env.Unpack(files)
	if err != nil {
		return nil, err
	}
	return env.Begin(cmd.Context(), module, cmd.ErrOrStderr())
}

// foreground runs a program on the command's own streams, and passes on its exit status.
func foreground(cmd *cobra.Command, program *exec.Cmd, run func(*exec.Cmd) error) error {
	program.Stdin, program.Stdout, program.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	err := run(program)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitStatus(exit.ExitCode())
	}
	return err
}
