package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

// onWindows are the commands that work on Windows itself. The kernel and the sandbox need Unix.
var onWindows = []string{"verify", "book", "version"}

// forSystem makes each of root's commands that cannot work on the system say so, and do nothing else.
func forSystem(goos string, root *cobra.Command) *cobra.Command {
	for _, cmd := range root.Commands() {
		if goos != "windows" || slices.Contains(onWindows, cmd.Name()) {
			continue
		}
		cmd.Short += " (needs WSL or Docker)"
		// Cobra checks the arguments before it runs any hook.
		cmd.FParseErrWhitelist.UnknownFlags = true
		cmd.Args = func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf(`%q does not run on Windows itself, where only "verify" and "book" do. Use either of these:
  WSL     Run "wsl --install". In its Linux terminal, install Go, clone Crib and run this command again.
  Docker  Install Docker Desktop, and run "docker compose up" in Crib's folder. See docs/deploying.md`, cmd.Name())
		}
	}
	return root
}
