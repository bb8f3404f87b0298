//go:build !linux

package sandbox

import (
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const pollInterval = 200 * time.Millisecond

// Available returns nil if programs can be confined here, and otherwise says why not.
func Available() error {
	return fmt.Errorf("confinement needs Linux's Landlock, and this system is %s", runtime.GOOS)
}

// Filters returns seccomp programs on Linux, and an error here.
func Filters(int) ([][]byte, error) { return nil, Available() }

func start(cmd *exec.Cmd, c Command) (release func(), err error) {
	if c.Confine {
		return nil, Available()
	}
	// In its own group it misses Ctrl-C, which would look like a crash.
	cmd.SysProcAttr = ownGroup()
	return func() {}, cmd.Start()
}

// measure asks ps for the process's memory. The clock alone limits its time.
func measure(pid int) usage {
	out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output() // a process that has ended uses nothing
	kilobytes, _ := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	return usage{memory: kilobytes << 10}
}

// asleep cannot tell here, so no program counts as starved.
func asleep(int) bool { return true }
