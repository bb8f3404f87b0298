// Package gotool is the one home of Go's settings, and the one caller of its
// compiler and linker. The kernel and the marker both use it, so they share a
// build cache and do the same arithmetic.
//
// The kernel's go command is built from [Source], so this package imports only the standard library.
package gotool

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Source holds this package's files.
//
//go:embed gotool.go build.go group_unix.go
var Source embed.FS

// A Toolchain is a Go that can build the course. Its fields are named as in "go env".
type Toolchain struct{ GOROOT, GOTOOLDIR, GOCACHE, GOVERSION string }

// Settings returns the variables that override whatever the user has set for their
// own projects. Where Go downloads from, and where it keeps things, stay theirs.
//
// An empty value would let the user's go env file through, so each default is spelt out.
func (t Toolchain) Settings() []string {
	return []string{
		"GOROOT=" + t.GOROOT,
		"GOFLAGS=-buildvcs=false '-ldflags=-s -w'", // a stripped program links much sooner
		"GO111MODULE=on",
		"CGO_ENABLED=0",
		"GO_EXTLINK_ENABLED=0",
		"GOOS=" + runtime.GOOS,
		"GOARCH=" + runtime.GOARCH,
		"GOAMD64=v1", // a higher level rounds differently
		"GOARM64=v8.0",
		"GOEXPERIMENT=,", // an empty list: "none" would turn off those that are on by default
		"GOFIPS140=off",
		"GODEBUG=", // the file cannot hold this one
		"GOTOOLCHAIN=local",
	}
}

// Find returns the go command on the PATH if it can build the module, and otherwise the one that it picks.
func Find(ctx context.Context, moduleDir string) (Toolchain, error) {
	const install = "install Go 1.26 or later from https://go.dev/dl"
	var t Toolchain
	path, err := exec.LookPath("go")
	if err != nil {
		return t, errors.New("the go command is not on the PATH: " + install)
	}
	ask := func(choose bool, args ...string) ([]byte, error) {
		cmd := t.Command(ctx, moduleDir, args...)
		cmd.Path = path
		if choose {
			cmd.Env = append(cmd.Env, "GOTOOLCHAIN="+os.Getenv("GOTOOLCHAIN"))
		}
		return output(cmd)
	}
	for _, choose := range []bool{false, true} {
		// Unlike "go env", "go list" refuses a module that needs a newer Go.
		if _, err = ask(choose, "list", "-m"); err != nil {
			continue
		}
		out, err := ask(choose, "env", "-json", "GOROOT", "GOTOOLDIR", "GOCACHE", "GOVERSION")
		if err != nil {
			return t, err
		}
		err = json.Unmarshal(out, &t)
		return t, err
	}
	return t, fmt.Errorf("this Go cannot build the course: %s\n%w", install, errors.Join(ctx.Err(), err))
}

// Go returns the path of the go command.
func (t Toolchain) Go() string { return filepath.Join(t.GOROOT, "bin", "go") }

// Command returns "go args..." in dir, outside any Go workspace. Cancelling ctx ends its children too.
func (t Toolchain) Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := Group(ctx, t.Go(), args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), t.Settings()...)
	return cmd
}

// output runs cmd and returns what it printed. An error ends with its complaint.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", cmd.Args[1], err, exit.Stderr)
	}
	return out, err
}
