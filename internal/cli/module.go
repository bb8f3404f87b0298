package cli

import (
	"fmt"
	"io/fs"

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
