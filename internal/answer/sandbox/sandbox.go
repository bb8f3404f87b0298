// Package sandbox runs a program under limits and, on Linux, in confinement.
//
// Landlock decides which files the program may open, and seccomp which system
// calls it may make. Neither limits time or memory, so a watchdog does.
package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A Limit names something that a program can run out of.
type Limit string

// The limits.
const (
	Time    Limit = "time"
	Memory  Limit = "memory"
	Threads Limit = "threads"
	Output  Limit = "output"
)

// Limits says how much a program may use.
type Limits struct {
	CPU, Clock time.Duration
	Step       time.Duration // if set, the processor time between two writes to descriptor 3
	Memory     int64         // resident bytes
	Threads    int
	Output     int64 // bytes on each stream
}

// A Command is a program to run.
type Command struct {
	Path string
	Args []string
	Dir  string
	Env  []string // all of its environment

	// Input, if set, returns the standard input for the process with this id.
	Input func(pid int) ([]byte, error)

	Limits Limits
	// LongReply is how many bytes of its reply to keep, if that may be long.
	LongReply int

	// Confine denies the program sockets, and every file but Path and those
	// at or under Read and Write.
	Confine     bool
	Read, Write []string
}

// A Result is how a program ended.
type Result struct {
	Output   string // the end of its standard output and error
	Reply    string // the end of what it wrote to descriptor 3
	Exceeded Limit  // why it was stopped, if it was
	State    *os.ProcessState

	// Killed says that a signal from outside ended it, such as the system sends when short of memory.
	Killed bool
	// Starved says that it was mostly kept waiting for a processor or for its pages, so the clock was not fair to it.
	Starved bool
}

// usage is one reading of a running process.
type usage struct {
	cpu     time.Duration
	memory  int64
	threads int
}

// Run runs the command to its end. An error means that it could not be run, or
// that ctx ended; whatever the program itself does is told in the Result.
func Run(ctx context.Context, c Command) (*Result, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var (
		result Result
		once   sync.Once
	)
	exceed := func(l Limit) { once.Do(func() { result.Exceeded = l; stop() }) }
	output := &tail{limit: c.Limits.Output, full: func() { exceed(Output) }}
	reply := &tail{limit: c.Limits.Output, keep: c.LongReply, full: func() { exceed(Output) }}

	replies, replier, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer replies.Close()
	defer replier.Close()
	cmd := exec.CommandContext(running, c.Path, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, append([]string{}, c.Env...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, output, []*os.File{replier}
	cmd.WaitDelay = drainTime
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	release, err := start(cmd, c)
	if err != nil {
		return nil, err
	}
	defer release()
	replier.Close()

	var (
		helpers  sync.WaitGroup
		inputErr error
	)
	helpers.Go(func() { reply.drain(replies) })
	helpers.Go(func() { result.Starved = watch(running, cmd.Process.Pid, c.Limits, reply.writes.Load, exceed) })
	helpers.Go(func() {
		defer input.Close()
		if c.Input != nil {
			var data []byte
			data, inputErr = c.Input(cmd.Process.Pid)
			_, _ = input.Write(data) // the program need not read it
		}
	})
	waitErr := cmd.Wait()
	stop()
	_ = replies.SetReadDeadline(time.Now().Add(drainTime)) // a pipe supports deadlines
	helpers.Wait()
	if err := errors.Join(ctx.Err(), inputErr); err != nil {
		return nil, err
	}
	if cmd.ProcessState == nil {
		return nil, waitErr
	}
	result.Output, result.Reply, result.State = output.String(), reply.String(), cmd.ProcessState
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && result.Exceeded == "" {
		result.Killed = slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT}, status.Signal())
	}
	return &result, nil
}

// drainTime bounds the wait for a pipe that an unconfined program has passed to a child.
const drainTime = 10 * time.Second

// starvedShare is the share of a processor below which a program that wants one is starved.
const starvedShare = 0.1

// watch calls exceed if the process passes a limit before ctx ends, and reports whether it was starved.
func watch(ctx context.Context, pid int, limits Limits, replies func() int64, exceed func(Limit)) (starved bool) {
	began := time.Now()
	tick, look := time.NewTicker(pollInterval), time.NewTicker(200*time.Millisecond)
	defer tick.Stop()
	defer look.Stop()
	var cpu, cpuAtReply time.Duration
	var heard int64
	looks, waits := 0, 0
	for {
		select {
		case <-ctx.Done():
			return 2*waits > looks && cpu.Seconds() < starvedShare*time.Since(began).Seconds()
		case <-look.C:
			if looks++; !asleep(pid) {
				waits++
			}
		case <-tick.C:
		}
		u := measure(pid)
		if n := replies(); n > heard {
			heard, cpuAtReply = n, max(cpu, u.cpu)
		}
		switch cpu = max(cpu, u.cpu); {
		case u.memory > limits.Memory:
			exceed(Memory)
		case u.threads > limits.Threads:
			exceed(Threads)
		case u.cpu > limits.CPU || limits.Step > 0 && u.cpu-cpuAtReply > limits.Step || time.Since(began) > limits.Clock:
			exceed(Time)
		}
	}
}
