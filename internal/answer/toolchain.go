package answer

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/internal/gotool"
)

//go:embed harness/*.go
var harnessSource embed.FS

const harnessPath, importConfig = "crib/harness", "importcfg"

var harnessImports = []string{"encoding/json", "errors", "fmt", "os", "runtime", "slices", "syscall", course.Module + "/pkg/check", course.Module + "/pkg/check/cases"}

var toolLimits = sandbox.Limits{CPU: 20 * time.Second, Clock: 5 * time.Minute, Memory: 1 << 30, Threads: 1024, Output: 16 << 20}

// A toolchain compiles and links under limits. The go command builds the
// course's packages once, and never sees a student's code.
type toolchain struct {
	gotool.Toolchain
	moduleDir string
	options   Options

	mu      sync.Mutex
	exports gotool.Exports
	library []string
}

func newToolchain(ctx context.Context, moduleDir string, options Options) (*toolchain, error) {
	found, err := gotool.Find(ctx, moduleDir)
	if err != nil {
		return nil, fmt.Errorf("checking answers needs Go: %w", err)
	}
	return &toolchain{Toolchain: found, moduleDir: moduleDir, options: options, exports: gotool.Exports{}}, nil
}

// prepare builds those of the packages that are not built yet, and returns all that are.
// A stranger need not exist, and as in the kernel nothing is downloaded for it.
func (t *toolchain) prepare(ctx context.Context, paths, strangers []string) (gotool.Exports, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	build := func(paths, variables []string, flags ...string) error {
		missing := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return t.exports[p] != "" })
		if len(missing) == 0 {
			return nil
		}
		exports, err := t.Export(ctx, t.moduleDir, variables, append(flags, missing...)...)
		if err != nil {
			return fmt.Errorf("could not prepare the course's packages (crib doctor may say why): %w", errors.Join(ctx.Err(), err))
		}
		maps.Copy(exports, t.exports) // others may be reading the old map
		t.exports = exports
		return nil
	}
	if err := build(slices.Concat(paths, harnessImports), nil); err != nil {
		return nil, err
	}
	_ = build(strangers, []string{"GOPROXY=off"}, "-e") // an answer may use none of them, so none can cost it marks
	return t.exports, ctx.Err()
}

// standard lists Go's own library.
func (t *toolchain) standard(ctx context.Context) (paths []string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.library == nil {
		t.library, err = t.Standard(ctx, t.moduleDir)
	}
	return t.library, err
}

// setUp gives dir an import configuration that covers the packages and the harness.
func (t *toolchain) setUp(ctx context.Context, dir string, paths []string) error {
	exports, err := t.prepare(ctx, paths, nil)
	if err != nil {
		return err
	}
	config := append(exports.Config(), gotool.Exports{harnessPath: "harness.a", declare.ServePath: "serve.a"}.Config()...)
	return os.WriteFile(filepath.Join(dir, importConfig), config, 0o600)
}

// compileHarness returns the harness's archive.
func (t *toolchain) compileHarness(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "crib-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(os.CopyFS(dir, harnessSource), t.setUp(ctx, dir, nil)); err != nil {
		return nil, err
	}
	load := "harness/load_other.go"
	if runtime.GOOS == "linux" {
		load = "harness/load_linux.go"
	}
	result, err := t.compile(ctx, dir, harnessPath, "harness.a", "harness/harness.go", load)
	if err != nil {
		return nil, err
	}
	if !result.State.Success() {
		return nil, fmt.Errorf("the Go compiler does not work here (%v):\n%s", result.State, result.Output)
	}
	return os.ReadFile(filepath.Join(dir, "harness.a"))
}

func (t *toolchain) compile(ctx context.Context, dir, pkg, archive string, files ...string) (*sandbox.Result, error) {
	return t.run(ctx, dir, t.Compile(importConfig, pkg, archive, files...))
}

func (t *toolchain) link(ctx context.Context, dir, program, archive string) (*sandbox.Result, error) {
	return t.run(ctx, dir, t.Link(importConfig, program, archive))
}

func (t *toolchain) run(ctx context.Context, dir string, call gotool.Call) (*sandbox.Result, error) {
	// Some distributions link Go's tools dynamically.
	read := []string{t.GOCACHE, t.GOROOT, "/lib", "/lib64", "/usr/lib", "/etc/ld.so.cache"}
	exports, err := t.prepare(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	for _, file := range exports {
		if !strings.HasPrefix(file, t.GOCACHE) { // GOCACHEPROG keeps them where it likes
			read = append(read, file)
		}
	}
	return persist(ctx, sandbox.Command{
		Path: call.Path, Args: call.Args, Dir: dir, Env: append(call.Env, "TMPDIR="+dir, "GOMAXPROCS=1", "GOGC=400"),
		Limits: toolLimits, Confine: t.options.Confine, Read: read, Write: []string{dir},
	}, exceededTime)
}
