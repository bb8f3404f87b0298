// The launcher runs one kernel and clears up after it, however it ends.
//
//	crib-kernel GONB ARGS...
//
// It gives the kernel a temporary folder and a log, named by CRIB_KERNEL_LOG, from
// which package show learns that a cell did not compile. It stops the kernel if Jupyter dies.
//
// GoNB starts gopls and each cell in process groups of their own, which outlive it when
// Jupyter kills the kernel's group. So a second copy of this program, the sweeper, waits
// outside that group for the first to end. It then kills what is left in the kernel's session.
//
// Package env builds this file alone, so it imports only the standard library.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const sweepFlag = "-sweep"

func main() {
	var err error
	switch {
	case len(os.Args) == 4 && os.Args[1] == sweepFlag:
		err = sweep(os.Args[2], os.Args[3])
	case len(os.Args) > 1:
		err = launch(os.Args[1], os.Args[2:])
	default:
		err = fmt.Errorf("usage: %s GONB ARGS", os.Args[0])
	}
	if err != nil {
		log.Fatal("crib-kernel: ", err)
	}
}

func launch(gonb string, args []string) error {
	jupyter := os.Getppid()
	// Jupyter signals the whole process group, so the kernel hears these for itself.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	scratch, err := os.MkdirTemp("", "crib-")
	if err != nil {
		return err
	}
	sweeper := exec.Command(os.Args[0], sweepFlag, strconv.Itoa(os.Getpid()), scratch)
	sweeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := sweeper.StdinPipe()
	if err != nil {
		return err
	}
	if err := sweeper.Start(); err != nil {
		return err
	}
	defer func() {
		lifeline.Close()
		_ = sweeper.Wait() // nothing more can be done about what it could not remove
	}()

	kernelLog := filepath.Join(scratch, "kernel.log")
	kernel := exec.Command(gonb, append(args, "-extra_log="+kernelLog)...)
	kernel.Env = append(os.Environ(), "TMPDIR="+scratch, "CRIB_KERNEL_LOG="+kernelLog)
	// GoNB copies every cell's error to its stderr, which is the student's terminal.
	var said lastWords
	kernel.Stderr, kernel.WaitDelay = &said, time.Second
	if err := kernel.Start(); err != nil {
		return err
	}
	go func() {
		for os.Getppid() == jupyter {
			time.Sleep(500 * time.Millisecond)
		}
		_ = kernel.Process.Kill() // it may have ended already
	}()
	if err := kernel.Wait(); err != nil && kernel.ProcessState.ExitCode() > 0 {
		return fmt.Errorf("%w\n%s", err, said)
	}
	return nil
}

// lastWords keeps the end of what is written to it.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	all := append(*w, p...)
	*w = all[max(0, len(all)-4096):]
	return len(p), nil
}

// sweep waits for its input to close, then kills the rest of the session that the launcher leads.
func sweep(launcher, scratch string) error {
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	for _, word := range processes() {
		pid, err := strconv.Atoi(word)
		if err != nil || pid == os.Getpid() || word == launcher {
			continue
		}
		session, _, errno := syscall.RawSyscall(syscall.SYS_GETSID, uintptr(pid), 0, 0)
		if errno == 0 && strconv.Itoa(int(session)) == launcher {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended already
		}
	}
	return os.RemoveAll(scratch)
}

// processes returns words among which are the ids of all processes.
func processes() []string {
	if proc, err := os.Open("/proc"); err == nil {
		defer proc.Close()
		names, _ := proc.Readdirnames(0) // use as many as could be read
		return names
	}
	out, _ := exec.Command("ps", "-A", "-o", "pid=").Output() // macOS has no /proc
	return strings.Fields(string(out))
}
