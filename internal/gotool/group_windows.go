package gotool

import (
	"context"
	"os/exec"
)

// Group returns a plain command, since Windows cannot signal a group.
func Group(ctx context.Context, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, name, args...)
}
