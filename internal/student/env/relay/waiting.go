package main

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"
)

// At a first start, Jupyter is open before GoNB is built. Until it is, the relay answers in its place.

// A setUp is the work that "crib lab" does behind Jupyter. Package env's Serve is its other side.
type setUp struct {
	file string // of progress, which is removed on success
	pid  int
}

func findSetUp() setUp {
	pid, _ := strconv.Atoi(os.Getenv("CRIB_SETUP_PID")) // there is one if there is a file
	return setUp{os.Getenv("CRIB_SETUP"), pid}
}

// state returns what the set-up has printed so far, and whether it has succeeded or why it failed.
func (s setUp) state() (progress string, done bool, failure error) {
	alive := syscall.Kill(s.pid, 0) == nil
	text, err := os.ReadFile(s.file)
	if err != nil {
		return "", true, nil
	}
	if why, err := os.ReadFile(s.file + ".failed"); err == nil {
		failure = errors.New(string(why))
	} else if !alive {
		failure = errors.New(`No cell can run, because crib was stopped while it was setting up. Save your notebooks, and run "crib lab" again.`) //nolint:staticcheck // a student reads it
	}
	return string(text), false, failure
}

func (s setUp) done() bool {
	_, done, _ := s.state()
	return done
}

const (
	pollInterval = 200 * time.Millisecond
	waitNote     = "Crib is still setting up the Go kernel, which takes a few minutes the first time.\n" +
		"Read on: this cell will run by itself as soon as the kernel is ready.\n\n"
)

func (r *relay) isReady() bool {
	select {
	case <-r.ready:
		return true
	default:
		return false
	}
}

// await holds a cell until the kernel is ready, and shows the set-up's progress meanwhile.
// It returns false if it has answered the cell itself, after an interrupt or a failure.
func (r *relay) await(cell request) bool {
	m, shown, announced := cell.message, 0, false
	interrupted := func() bool { return cell.Received.UnixNano() < r.interrupted.Load() }
	if r.isReady() && !interrupted() {
		return true
	}
	r.publish(m, "status", object{"execution_state": "busy"})
	for ; ; time.Sleep(pollInterval) {
		progress, _, failure := r.setUp.state()
		if interrupted() {
			failure = errors.New("Interrupted. The set-up goes on, and you can run the cell again.") //nolint:staticcheck // a student reads it
		}
		if failure != nil || r.isReady() {
			if announced {
				r.publish(m, "clear_output", object{"wait": false}) // so that it is not saved with the student's work
			}
			if failure != nil {
				problem := object{"status": "error", "execution_count": nil, "ename": "NotRun", "evalue": failure.Error(), "traceback": []string{failure.Error()}}
				r.publish(m, "error", problem)
				r.reply(r.shell.front, m, problem)
			}
			return failure == nil
		}
		if !announced && time.Since(cell.Received) > time.Second {
			r.publish(m, "stream", object{"name": "stdout", "text": waitNote})
			announced = true
		}
		if announced && len(progress) > shown {
			r.publish(m, "stream", object{"name": "stdout", "text": progress[shown:]})
			shown = len(progress)
		}
	}
}

// standingIn returns an edit that answers requests itself until the kernel is ready.
func (r *relay) standingIn(front zmq4.Socket, edit func(message) []message) func(message) []message {
	return func(m message) []message {
		out := edit(m)
		if r.isReady() {
			return out
		}
		if len(out) == 0 || !strings.HasSuffix(m.kind, "_request") {
			return nil
		}
		r.publish(m, "status", object{"execution_state": "busy"})
		switch m.kind {
		case "kernel_info_request":
			r.reply(front, m, object{"status": "ok", "protocol_version": "5.4", "implementation": "gonb", "banner": "Go kernel",
				"language_info": object{"name": "go", "file_extension": ".go", "mimetype": "text/x-go"}})
		case "shutdown_request":
			r.reply(front, m, object{"status": "ok", "restart": field[bool](m.content, "restart")})
			r.ended <- nil
		default:
			r.reply(front, m, object{"status": "error", "ename": "NotReady", "evalue": "the kernel is being set up", "traceback": []string{}})
		}
		return nil
	}
}

func (r *relay) publish(request message, kind string, content object) {
	m := request.answer(kind, content)
	m.route = [][]byte{[]byte(kind), []byte(delimiter)}
	send(r.iopub.front, m.signed(r.key))
}

// reply ends a request.
func (r *relay) reply(front zmq4.Socket, request message, content object) {
	send(front, request.answer(strings.TrimSuffix(request.kind, "_request")+"_reply", content).signed(r.key))
	r.publish(request, "status", object{"execution_state": "idle"})
}

// ownSession marks the relay's own requests, whose answers no front end wants.
const ownSession = "crib-relay"

// greet asks the kernel who it is until its answer is also published, since what
// it publishes before a subscription reaches it is lost. Jupyter does this too, but has done so already.
func (r *relay) greet() error {
	heard := make(chan error, 1)
	go func() {
		_, err := r.iopub.back.Recv()
		heard <- err
	}()
	for {
		hello := message{route: [][]byte{[]byte(delimiter)}, header: []byte(`{"version": "5.4", "session": "` + ownSession + `"}`)}.answer("kernel_info_request", object{})
		send(r.shell.back, hello.signed(r.key))
		if _, err := r.shell.back.Recv(); err != nil {
			return err
		}
		select {
		case err := <-heard:
			return err
		case <-time.After(pollInterval):
		}
	}
}
