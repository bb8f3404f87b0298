package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// onWindows are the commands that work on Windows itself. The kernel and the sandbox need Unix.
var onWindows = []string{"verify", "book", "version"}

// forSystem makes each of root's commands that cannot work on the system say so, and do nothing else.
func forSystem(goos string, root *cobra.Command) *cobra.Command {
	if goos != "windows" {
		return root
	}
	for _, cmd := range root.Commands() {
		if cmd.Name() == "verify" {
			cmd.Args, cmd.RunE = withWildcards(cmd.Args), withWildcards(cmd.RunE)
		}
		if slices.Contains(onWindows, cmd.Name()) {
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

// withWildcards expands *.md and the like, which Windows' shells leave to the program. No name there can hold * or ?.
func withWildcards(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		var names []string
		for _, arg := range args {
			found, _ := filepath.Glob(strings.ReplaceAll(arg, "[", "[[]")) // what matches nothing is reported as missing
			if len(found) == 0 || !strings.ContainsAny(arg, "*?") {
				found = []string{arg}
			}
			names = append(names, found...)
		}
		return run(cmd, names)
	}
}
