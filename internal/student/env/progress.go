package env

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"
)

// step runs work. If that takes a noticeable time, it prints the title, a dot
// every few seconds, and how long it took.
func step(progress io.Writer, title string, work func() error) error {
	start := time.Now()
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-time.After(time.Second):
	}
	fmt.Fprint(progress, title, " ...")
	for {
		select {
		case <-time.After(3 * time.Second):
			fmt.Fprint(progress, ".")
		case err := <-done:
			if err != nil {
				fmt.Fprintln(progress, " failed")
			} else {
				fmt.Fprintf(progress, " done in %.0f s\n", time.Since(start).Seconds())
			}
			return err
		}
	}
}

// output runs cmd and returns what it printed. An error ends with the program's last words.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		lines := bytes.SplitAfter(bytes.TrimSpace(append(stdout.Bytes(), stderr.Bytes()...)), []byte("\n"))
		last := bytes.Join(lines[max(0, len(lines)-20):], nil)
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, last)
	}
	return stdout.Bytes(), nil
}

// run is output for a command that is run for its effect.
func run(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}
