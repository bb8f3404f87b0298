package check

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// Stub is what a starter function panics with.
const Stub = "not attempted yet"

// The time that one criterion may take. Processor time is what usually runs
// out, so a busy machine changes no verdict; the clock stops an answer that waits.
const (
	CPULimit   = 3 * time.Second
	ClockLimit = 30 * time.Second
)

// stackLimit ends a runaway recursion well before Go's default of 1 GB.
const stackLimit = 64 << 20

var (
	errStub    = errors.New("it reached a part that is not written yet")
	errEndless = errors.New("it did not finish in the time allowed. Look for a loop whose condition never becomes false")
)

// guard runs test, and turns a panic or an endless loop into an error.
func guard(test func() error) error {
	debug.SetMaxStack(stackLimit)
	done := make(chan error, 1)
	go func() {
		// This stands if the answer calls runtime.Goexit, so only a return can pass.
		err := errors.New("it stopped without returning")
		defer func() {
			if p := recover(); p == any(Stub) {
				err = errStub
			} else if p != nil {
				err = panicked(p)
			}
			done <- err
		}()
		err = test()
	}()

	started, used := time.Now(), processorTime()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-tick.C:
			if processorTime()-used > CPULimit || time.Since(started) > ClockLimit {
				return errEndless
			}
		}
	}
}

// Try runs f, and turns a panic into an error that says where it began. The starter's panic goes on.
func Try(f func()) (err error) {
	defer func() {
		if p := recover(); p == any(Stub) {
			panic(p)
		} else if p != nil {
			err = panicked(p)
		}
	}()
	f()
	return nil
}

func panicked(p any) error { return fmt.Errorf("it panicked: %v%s", p, panicPlace()) }
