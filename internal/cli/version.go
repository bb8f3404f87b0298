package cli

import (
	"fmt"
	"io/fs"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/workspace"
)

func versionCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the release of the course that this crib holds",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			release, err := workspace.Release(files)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "crib %s %s %s/%s\n", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return nil
		},
	}
}
