package env

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// goSettings override whatever the user has set for their own projects.
var goSettings = []string{
	"GOFLAGS=-buildvcs=false '-ldflags=-s -w'", // a stripped program links much sooner
	"GO111MODULE=on",
	"GOTOOLCHAIN=local",
	"GOROOT=",
	"CGO_ENABLED=0",
	"GOOS=" + runtime.GOOS,
	"GOARCH=" + runtime.GOARCH,
}

// A toolchain is a Go that can build the course.
type toolchain struct{ path, version string }

// findGo returns the toolchain that the user's go command picks for the module.
func findGo(ctx context.Context, moduleDir string) (toolchain, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return toolchain{}, errors.New("the go command is not on the PATH: install Go 1.26 or later from https://go.dev/dl")
	}
	ask := func(args ...string) ([]byte, error) {
		cmd := command(ctx, "go", args...)
		cmd.Dir, cmd.Env = moduleDir, append(os.Environ(), "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false")
		return output(cmd)
	}
	// Unlike "go env", "go list" refuses a module that needs a newer Go.
	if _, err := ask("list", "-m"); err != nil {
		return toolchain{}, fmt.Errorf("this Go cannot build the course: install Go 1.26 or later from https://go.dev/dl\n%w", err)
	}
	out, err := ask("env", "GOROOT", "GOVERSION")
	if err != nil {
		return toolchain{}, err
	}
	root, version, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return toolchain{filepath.Join(root, "bin", "go"), version}, nil
}

// run runs the go command in dir, with further environment variables.
func (t toolchain) run(ctx context.Context, dir string, variables []string, args ...string) error {
	cmd := command(ctx, t.path, args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), goSettings...), variables...)
	return run(cmd)
}

// warmPackages are those that cells are likely to import.
var warmPackages = []string{
	course.Module + "/pkg/...",
	"gonum.org/v1/gonum/diff/fd",
	"gonum.org/v1/gonum/floats",
	"gonum.org/v1/gonum/integrate/quad",
	"gonum.org/v1/gonum/mat",
	"gonum.org/v1/gonum/optimize",
	"gonum.org/v1/gonum/stat",
	"gonum.org/v1/gonum/stat/distmv",
	"gonum.org/v1/gonum/stat/distuv",
	"github.com/janpfeifer/gonb/gonbui",
}

// warm downloads and compiles what cells import, in a Go workspace like the kernel's.
// It runs at every start, since Go drops what has not been used for five days.
func warm(ctx context.Context, goTool toolchain, moduleDir string) error {
	dir, err := os.MkdirTemp("", "crib-warm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	work := []string{"GOWORK=" + filepath.Join(dir, "go.work")}
	if err := goTool.run(ctx, dir, work, "work", "init", moduleDir); err != nil {
		return err
	}
	return goTool.run(ctx, dir, work, append([]string{"build"}, warmPackages...)...)
}
