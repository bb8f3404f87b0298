// Package cli is the crib command, with one file for each subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
)

// An exitStatus ends crib with that status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command line over the course in files, and returns the exit status.
func Main(files fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := forSystem(runtime.GOOS, rootCommand(files)).ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "crib: interrupted")
		return 130
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "crib:", err)
	return 1
}

func rootCommand(files fs.FS) *cobra.Command {
	root := &cobra.Command{
		Use:           "crib",
		Short:         "A course in computational statistics that runs",
		Long:          "Crib is a course in computational statistics that runs. Start with \"crib lab\".",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see \"%s --help\")", err, cmd.CommandPath())
	})
	root.AddCommand(
		labCommand(files),
		initCommand(files),
		checkCommand(files),
		verifyCommand(files),
		solutionCommand(files),
		resetCommand(files),
		doctorCommand(files),
		writtenCommand(files),
		markCommand(files),
		sampleClassCommand(files),
		reviewCommand(files),
		exportCommand(files),
		returnCommand(files),
		similarCommand(files),
		reportCommand(files),
		gradescopeCommand(files),
		gradescopeRunCommand(files),
		nbgraderCommand(files),
		jupyterCommand(files),
		bookCommand(files),
		newCommand(),
		buildCommand(files),
		releaseCommand(files),
		addCommand(files),
		moduleCommand(files),
		kernelModulesCommand(files),
		versionCommand(files),
	)
	return root
}
