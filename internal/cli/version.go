package cli

import (
	"fmt"
	"io/fs"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/workspace"
)

func versionCommand(files fs.FS) *cobra.Command {
	var notices bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the release of the course that this crib holds",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if notices {
				text, err := fs.ReadFile(files, "NOTICE")
				fmt.Fprintf(cmd.OutOrStdout(), "%s", text)
				return err
			}
			release, err := workspace.Release(files)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "crib %s %s %s/%s\n", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return nil
		},
	}
	cmd.Flags().BoolVar(&notices, "notices", false, "print the licences of the work that crib carries")
	return cmd
}
