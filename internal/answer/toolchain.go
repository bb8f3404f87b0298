package answer

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

//go:embed harness/*.go
var harnessSource embed.FS

const harnessPath = "crib/harness"

var harnessImports = []string{"encoding/json", "errors", "fmt", "os", "runtime", "syscall", course.Module + "/pkg/check"}

// goSettings override the user's own. They match the kernel's, so that the two share a build cache.
var goSettings = []string{
	"GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false", "CGO_ENABLED=0", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
}

var toolLimits = sandbox.Limits{CPU: 20 * time.Second, Clock: 5 * time.Minute, Memory: 1 << 30, Threads: 1024, Output: 16 << 20}

// A toolchain calls Go's compiler and linker directly. The go command builds
// the course's packages once, and never sees a student's code.
type toolchain struct {
	moduleDir string
	options   Options
	env       struct{ GOTOOLDIR, GOCACHE, GOROOT string }

	mu       sync.Mutex
	packages map[string]*builtPackage // by import path
}

// A builtPackage is what go list says of a package.
type builtPackage struct {
	ImportPath, Export, Dir string
	GoFiles                 []string
}

func newToolchain(ctx context.Context, moduleDir string, options Options) (*toolchain, error) {
	t := &toolchain{moduleDir: moduleDir, options: options, packages: map[string]*builtPackage{}}
	out, err := t.goCommand(ctx, "env", "-json", "GOTOOLDIR", "GOCACHE", "GOROOT")
	if err != nil {
		return nil, err
	}
	return t, json.Unmarshal(out, &t.env)
}

func (t *toolchain) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.moduleDir
	cmd.Env = append(cmd.Environ(), goSettings...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return nil, fmt.Errorf("go %s could not prepare the course's packages (crib doctor may say why):\n%s", args[0], exit.Stderr)
	}
	if err != nil {
		return nil, fmt.Errorf("checking answers needs Go: %w", errors.Join(ctx.Err(), err))
	}
	return out, nil
}

// prepare builds those of the packages that are not built yet, and returns all that are.
func (t *toolchain) prepare(ctx context.Context, paths []string) (map[string]*builtPackage, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	missing := slices.DeleteFunc(slices.Concat(paths, harnessImports), func(p string) bool { return t.packages[p] != nil })
	if len(missing) == 0 {
		return t.packages, nil
	}
	out, err := t.goCommand(ctx, append([]string{"list", "-export", "-deps", "-json=ImportPath,Export,Dir,GoFiles"}, missing...)...)
	if err != nil {
		return nil, err
	}
	packages := maps.Clone(t.packages) // others may be reading the old map
	for list := json.NewDecoder(bytes.NewReader(out)); ; {
		p := new(builtPackage)
		if err := list.Decode(p); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		packages[p.ImportPath] = p
	}
	t.packages = packages
	return packages, nil
}

// declares returns the top-level names of a package, for resolving a dot import.
func (t *toolchain) declares(ctx context.Context, path string) (map[string]*decls.Decl, error) {
	packages, err := t.prepare(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	scope := map[string]*decls.Decl{}
	for _, name := range packages[path].GoFiles {
		src, err := os.ReadFile(filepath.Join(packages[path].Dir, name))
		if err != nil {
			return nil, err
		}
		maps.Copy(scope, decls.Split(string(src)).Scope())
	}
	return scope, nil
}

// setUp gives dir an import configuration that covers the packages and the harness.
func (t *toolchain) setUp(ctx context.Context, dir string, paths []string) error {
	packages, err := t.prepare(ctx, paths)
	if err != nil {
		return err
	}
	var config strings.Builder
	fmt.Fprintf(&config, "packagefile %s=harness.a\n", harnessPath)
	for path, p := range packages {
		if p.Export != "" {
			fmt.Fprintf(&config, "packagefile %s=%s\n", path, p.Export)
		}
	}
	return os.WriteFile(filepath.Join(dir, "importcfg"), []byte(config.String()), 0o600)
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
	return t.tool(ctx, dir, "compile", append([]string{"-p", pkg, "-o", archive, "-pack", "-complete", "-dwarf=false"}, files...))
}

func (t *toolchain) link(ctx context.Context, dir, program, archive string) (*sandbox.Result, error) {
	return t.tool(ctx, dir, "link", []string{"-o", program, "-linkmode=internal", "-s", "-w", archive})
}

func (t *toolchain) tool(ctx context.Context, dir, name string, args []string) (*sandbox.Result, error) {
	return sandbox.Run(ctx, sandbox.Command{
		Path: filepath.Join(t.env.GOTOOLDIR, name), Args: append([]string{"-importcfg", "importcfg"}, args...),
		Dir: dir, Env: []string{"TMPDIR=" + dir, "GOMAXPROCS=1", "GOGC=400"}, Limits: toolLimits,
		Confine: t.options.Confine, Write: []string{dir},
		// Some distributions link Go's tools dynamically.
		Read: []string{t.env.GOCACHE, t.env.GOROOT, "/lib", "/lib64", "/usr/lib", "/etc/ld.so.cache"},
	})
}
