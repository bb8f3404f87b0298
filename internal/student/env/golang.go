package env

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
)

// runGo runs the go command in dir, with further environment variables.
func runGo(ctx context.Context, goTool gotool.Toolchain, dir string, variables []string, args ...string) error {
	cmd := goTool.Command(ctx, dir, args...)
	cmd.Env = append(cmd.Env, variables...)
	return run(cmd)
}

// testOnly lists, one to a line, how the paths begin of the modules that only tests use. The Dockerfile reads it too.
//
//go:embed test-only.txt
var testOnly string

// withoutTestOnly returns go.mod without those modules. In a workspace, Go fetches something of every module that is required.
func withoutTestOnly(goMod []byte) []byte {
	lines := slices.DeleteFunc(strings.SplitAfter(string(goMod), "\n"), func(line string) bool {
		return slices.ContainsFunc(strings.Fields(testOnly), func(module string) bool { return strings.Contains(line, module) })
	})
	return []byte(strings.Join(lines, ""))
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
func warm(ctx context.Context, goTool gotool.Toolchain, moduleDir string) error {
	dir, err := os.MkdirTemp("", "crib-warm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	work := []string{"GOWORK=" + filepath.Join(dir, "go.work")}
	if err := runGo(ctx, goTool, dir, work, "work", "init", moduleDir); err != nil {
		return err
	}
	return runGo(ctx, goTool, dir, work, append([]string{"build"}, warmPackages...)...)
}
