package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const pollInterval = 10 * time.Millisecond

// start starts cmd from a thread of its own. Landlock and seccomp bind one
// thread and its children, so the program is confined from its first
// instruction and the rest of this process is not. The kernel kills the program
// when that thread ends: at release, or if this process dies.
func start(cmd *exec.Cmd, c Command) (release func(), err error) {
	// In its own group it misses Ctrl-C, which would look like a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	started, released := make(chan error), make(chan struct{})
	go onSpareThread(func() {
		var err error
		if c.Confine {
			err = confineThread(append([]string{c.Path}, c.Read...), c.Write)
		}
		if err == nil {
			err = cmd.Start()
		}
		if started <- err; err == nil {
			<-released
		}
	})
	return func() { close(released) }, <-started
}

// onSpareThread runs f on a thread that ends with the calling goroutine.
func onSpareThread(f func()) {
	runtime.LockOSThread()
	if syscall.Gettid() != syscall.Getpid() {
		f()
		return
	}
	// The main thread never ends. Hold it until f has found another.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onSpareThread(func() { close(moved); f() })
	<-moved
}

// status returns the fields of a stat file in /proc, from the third on. A process that has ended has none.
func status(path string) []string {
	stat, _ := os.ReadFile(path)
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

// asleep reports whether every thread of a process is waiting by its own choice.
func asleep(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid)) // the pattern is sound
	return !slices.ContainsFunc(threads, func(path string) bool {
		fields := status(path)
		return len(fields) > 0 && strings.Contains("RDT", fields[0]) // ready to run, waiting for a disk, or stopped
	})
}

// measure reads what a process is using.
func measure(pid int) usage {
	fields := status(fmt.Sprintf("/proc/%d/stat", pid))
	field := func(number int) int64 { // numbered as in proc(5)
		if number-3 >= len(fields) {
			return 0
		}
		n, _ := strconv.ParseInt(fields[number-3], 10, 64)
		return n
	}
	const clockTick = 10 * time.Millisecond
	return usage{
		cpu:     time.Duration(field(14)+field(15)) * clockTick,
		threads: int(field(20)),
		memory:  field(24) * int64(os.Getpagesize()),
	}
}
