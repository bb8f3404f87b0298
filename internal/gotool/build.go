package gotool

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Exports maps import paths to the files that hold those packages, compiled.
type Exports map[string]string

// Export compiles the packages that match the patterns in dir, with all that they import.
// Arguments that start with a dash are flags of "go list". The variables join the environment.
func (t Toolchain) Export(ctx context.Context, dir string, variables []string, patterns ...string) (Exports, error) {
	cmd := t.Command(ctx, dir, append([]string{"list", "-export", "-deps", "-f", "{{with .Export}}{{$.ImportPath}} {{.}}{{end}}"}, patterns...)...)
	cmd.Env = append(cmd.Env, variables...)
	out, err := output(cmd)
	if err != nil {
		return nil, err
	}
	exports := Exports{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		exports[path] = file
	}
	return exports, nil
}

// Standard lists the import paths of Go's standard library.
func (t Toolchain) Standard(ctx context.Context, dir string) ([]string, error) {
	out, err := output(t.Command(ctx, dir, "list", "-find", "std"))
	return strings.Fields(string(out)), err
}

// A Module is a Go module on disk.
type Module struct{ Path, Dir string }

// Modules returns the module in dir, and then the other one that is named, unless they are the same.
func (t Toolchain) Modules(ctx context.Context, dir, other string) (modules []Module, err error) {
	for _, pattern := range [][]string{nil, {other}} {
		if len(modules) > 0 && modules[0].Path == other {
			break
		}
		out, err := output(t.Command(ctx, dir, append([]string{"list", "-m", "-f", "{{.Path}} {{.Dir}}"}, pattern...)...))
		if err != nil {
			return nil, err
		}
		path, folder, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), " ")
		modules = append(modules, Module{path, folder})
	}
	return modules, nil
}

// Config returns the text of the file that tells the compiler and linker where the packages are.
func (e Exports) Config() []byte {
	var config []byte
	for path, file := range e {
		config = fmt.Appendf(config, "packagefile %s=%s\n", path, file)
	}
	return config
}

// A Call is one run of the compiler or the linker, for the caller to start under its own limits.
type Call struct {
	Path string
	Args []string
	Env  []string // all that it needs
}

// Compile returns the call that compiles the files of a package into an archive.
// The file named by config holds [Exports.Config].
func (t Toolchain) Compile(config, pkg, archive string, files ...string) Call {
	return t.call("compile", config, append([]string{"-p", pkg, "-o", archive, "-pack", "-complete", "-dwarf=false"}, files...))
}

// Link returns the call that makes a program from the archive of a main package.
func (t Toolchain) Link(config, program, archive string) Call {
	return t.call("link", config, []string{"-o", program, "-linkmode=internal", "-s", "-w", archive})
}

func (t Toolchain) call(tool, config string, args []string) Call {
	return Call{filepath.Join(t.GOTOOLDIR, tool), append([]string{"-importcfg", config}, args...), t.Settings()}
}
