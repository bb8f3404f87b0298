//go:build unix

package gotool

import (
	"context"
	"os/exec"
	"syscall"
)

// Group returns a command in a process group of its own. Ctrl-C misses it, and cancelling ctx ends its children too.
func Group(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
