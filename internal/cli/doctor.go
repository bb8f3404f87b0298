package cli

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/student/workspace"
)

func doctorCommand(files fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what is missing and how to mend it",
		Long:  "Look at each thing that the course needs, and run one cell in the kernel. It installs nothing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var status error
			report := func(name, found string, problem error) {
				verdict := "ok"
				if problem != nil {
					verdict, found, status = "MEND", problem.Error(), exitStatus(1)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%-4s  %-9s  %s\n", verdict, name, strings.ReplaceAll(found, "\n", "\n      "))
			}
			env.Diagnose(cmd.Context(), files, report)
			if w, err := workspace.Find(); err != nil {
				report("Workspace", "", err)
			} else {
				report("Workspace", w.Dir, nil)
			}
			return status
		},
	}
}
