package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/env"
)

var peerPackages = []string{"python=3.12", "numpy", "scipy", "numba", "scikit-learn", "threadpoolctl", "nbgrader=0.9", "jupyter_client"}

// A bench holds what the rows share.
type bench struct {
	ctx     context.Context
	root    string // the working tree
	scratch string
	// salt goes into all Go that is timed, so that no earlier run's build is found in Go's cache.
	salt        int64
	crib, peers func() (string, error) // the command, and the peers' folder
	stops       []func()
}

func newBench(ctx context.Context) (*bench, error) {
	b := &bench{ctx: ctx, salt: time.Now().UnixMilli()}
	root, _, err := timed(b.command("go", "list", "-m", "-f", "{{.Dir}}", course.Module))
	if err != nil {
		return nil, fmt.Errorf("run this in a clone of Crib: %w", err)
	}
	b.root = strings.TrimSpace(root)
	b.peers = sync.OnceValues(func() (string, error) { return env.Conda(ctx, "peers", peerPackages, os.Stderr) })
	b.crib = sync.OnceValues(func() (string, error) {
		if *cribFlag != "" {
			return filepath.Abs(*cribFlag)
		}
		path := filepath.Join(b.scratch, "bin", "crib")
		_, _, err := timed(b.command("go", "build", "-C", b.root, "-o", path))
		return path, err
	})
	b.scratch, err = os.MkdirTemp("", "crib-bench-")
	return b, err
}

// command returns a command that is asked to stop when the benchmark is interrupted.
func (b *bench) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// timed runs cmd, and returns what it printed and how long it took.
func timed(cmd *exec.Cmd) (out string, seconds float64, err error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return "", 0, failure(cmd, err, &stderr)
	}
	return stdout.String(), time.Since(start).Seconds(), nil
}

func failure(cmd *exec.Cmd, err error, stderr *bytes.Buffer) error {
	said := bytes.TrimSpace(stderr.Bytes())
	return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, said[max(0, len(said)-2000):])
}

// python starts a script of the folder peers, with further environment
// variables, and hands it its input. peers/turns.py is the other end.
func (b *bench) python(script string, input map[string]any, variables ...string) (side, error) {
	peers, err := b.peers()
	if err != nil {
		return nil, err
	}
	cmd := b.command(filepath.Join(peers, "bin", "python"), "-B", "-s", filepath.Join(b.root, "internal", "bench", "peers", script))
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = b.scratch, append(os.Environ(), variables...), &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop := sync.OnceFunc(func() {
		stdin.Close()
		_ = cmd.Wait() // a script that ends early has already failed a turn
	})
	b.stops = append(b.stops, stop)

	send, receive := json.NewEncoder(stdin), json.NewDecoder(stdout)
	ask := func(question any) (answer outcome, err error) {
		if err = send.Encode(question); err == nil {
			err = receive.Decode(&answer)
		}
		if err != nil {
			stop()
			err = failure(cmd, err, &stderr)
		}
		return answer, err
	}
	_, err = ask(input) // the answer comes when the script is ready
	return func(turn int) (outcome, error) { return ask(turn) }, err
}

// stopPeers ends the scripts that are running.
func (b *bench) stopPeers() {
	for _, stop := range b.stops {
		stop()
	}
	b.stops = nil
}
