// The relay stands between Jupyter and GoNB, and mends in any front end what a
// new student would trip over.
//
//	crib-relay GONB -kernel CONNECTION-FILE ARGS...
//
// It cuts short a flood of output, turns lines that would crash GoNB into compile
// errors, and adds advice to errors. It also shows a cell's program the request that
// ran it, in the file that CRIB_KERNEL_REQUEST names, for package show to read.
// While GoNB is still being built, it holds cells back with a message.
//
// It runs under the launcher, which clears up after it. Package env builds it apart
// from the rest of Crib, so it imports only zmq4 and package advice.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		return // the kernel was killed, which needs no comment
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		log.Fatal("crib-relay: ", err)
	}
}

func run(args []string) error {
	if len(args) < 3 || args[1] != "-kernel" {
		return fmt.Errorf("usage: %s GONB -kernel CONNECTION-FILE ARGS", os.Args[0])
	}
	// Jupyter signals the whole process group, so the kernel hears these for itself.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	outer, err := readConnection(args[2])
	if err != nil {
		return err
	}
	r := newRelay([]byte(outer.Key), filepath.Join(os.TempDir(), "request.json"))
	go r.hear(signals)
	early := !r.setUp.done()
	if early {
		if err := r.listen(outer); err != nil {
			return err
		}
	}
	for !r.setUp.done() {
		select {
		case <-r.ended:
			time.Sleep(lastReply)
			return nil
		case <-time.After(pollInterval):
		}
	}

	// A socket's path must be short, which one in TMPDIR may not be.
	sockets, err := os.MkdirTemp("/tmp", "crib-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(sockets)
	inner := connection{Transport: "ipc", IP: filepath.Join(sockets, "k"), Key: outer.Key, Shell: 1, Control: 2, Stdin: 3, IOPub: 4, Heartbeat: 5}
	innerFile := filepath.Join(os.TempDir(), filepath.Base(args[2])) // GoNB reads its id from the name
	if err := writeJSON(innerFile, inner); err != nil {
		return err
	}

	kernel := exec.Command(args[0], slices.Concat([]string{"-kernel", innerFile}, args[3:])...)
	kernel.Env = append(os.Environ(), "CRIB_KERNEL_REQUEST="+r.requestFile)
	// Through a pipe of its own: if the kernel held the launcher's, the launcher would wait for it.
	kernel.Stderr, kernel.WaitDelay = struct{ io.Writer }{os.Stderr}, 100*time.Millisecond
	if err := kernel.Start(); err != nil {
		return err
	}
	go func() { r.ended <- kernel.Wait() }()
	go func() {
		err := errors.Join(r.dial(inner), os.RemoveAll(sockets))
		if err == nil && !early {
			err = r.listen(outer)
		}
		if err != nil {
			r.ended <- err
		}
	}()
	err = <-r.ended
	time.Sleep(lastReply)
	return err
}

// lastReply is the time for the last reply to pass.
const lastReply = 50 * time.Millisecond

// hear acts on signals until the kernel is there to hear them.
func (r *relay) hear(signals <-chan os.Signal) {
	for s := range signals {
		switch {
		case r.isReady():
		case s == os.Interrupt:
			r.interrupted.Store(time.Now().UnixNano())
		default:
			r.ended <- nil
		}
	}
}
