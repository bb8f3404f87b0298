// Package env sets up what a notebook needs in order to run: Jupyter, the GoNB
// kernel with its tools, and a warm build cache. All of it lives in [CacheDir],
// so the user's own Jupyter settings and kernels are left alone.
package env

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/internal/notebook"
)

// An Env runs Jupyter with a kernel that imports one copy of the course.
type Env struct {
	cache   string
	jupyter string // the program
	home    string // Jupyter's settings and data
	kernel  string // a folder for JUPYTER_PATH
	lab     string // another, which holds the extension
	bin     string // a folder for PATH, which holds crib
	tools   map[string]string

	goTool    gotool.Toolchain
	moduleDir string
	later     []tool // those that [Env.Finish] builds
}

// Prepare sets up whatever is missing for notebooks to import the module in
// moduleDir, which [Unpack] made or which is a working tree. Only the first call
// needs a network. Several processes may call it at once.
func Prepare(ctx context.Context, moduleDir string, progress io.Writer) (*Env, error) {
	e, err := Begin(ctx, moduleDir, progress)
	if err != nil {
		return nil, err
	}
	if err := e.Finish(ctx, progress); err != nil {
		return nil, err
	}
	return e, nil
}

// Begin is the first part of [Prepare]: enough for Jupyter to show a notebook. [Env.Finish] or [Env.Serve] does the rest.
func Begin(ctx context.Context, moduleDir string, progress io.Writer) (*Env, error) {
	moduleDir, err := filepath.Abs(moduleDir)
	if err != nil {
		return nil, err
	}
	e := &Env{}
	if e.cache, err = CacheDir(); err != nil {
		return nil, err
	}
	goTool, err := gotool.Find(ctx, moduleDir)
	if err != nil {
		return nil, err
	}
	e.goTool, e.moduleDir, e.tools = goTool, moduleDir, map[string]string{}
	tools, err := kernelTools(e.cache, goTool, moduleDir)
	if err != nil {
		return nil, err
	}
	for _, t := range tools {
		for _, name := range t.programs {
			e.tools[name] = filepath.Join(cmp.Or(t.find(), t.dir), name)
		}
	}
	// The launcher and the relay can keep a cell waiting for the rest. They compile while Jupyter downloads.
	isEarly := func(t tool) bool { return strings.HasPrefix(t.programs[0], "crib-") }
	e.later = slices.DeleteFunc(slices.Clone(tools), isEarly)
	early := slices.DeleteFunc(tools, func(t tool) bool { return !isEarly(t) })
	building, stop := context.WithCancel(ctx)
	defer stop()
	built := make(chan error, 1)
	go func() { built <- buildTools(building, early, io.Discard) }()
	if e.jupyter, err = prepareJupyter(ctx, e.cache, progress); err != nil {
		stop()
		<-built
		return nil, err
	}
	if err := step(progress, "Building the kernel's launcher", func() error { return <-built }); err != nil {
		return nil, err
	}
	if e.bin, err = keepProgram(e.cache); err != nil {
		return nil, err
	}
	if e.kernel, err = writeKernel(e.cache, goTool, e.tools, moduleDir, e.bin); err != nil {
		return nil, err
	}
	if e.lab, err = writeExtension(e.cache); err != nil {
		return nil, err
	}
	if e.home, err = jupyterHome(e.cache); err != nil {
		return nil, err
	}
	if err := writeSettings(e.home); err != nil {
		return nil, err
	}
	return e, nil
}

// Finish builds what a cell needs in order to run.
func (e *Env) Finish(ctx context.Context, progress io.Writer) error {
	if err := buildTools(ctx, e.later, progress); err != nil {
		return err
	}
	return step(progress, "Compiling the course's packages", func() error { return warm(ctx, e.goTool, e.moduleDir) })
}

// Jupyter returns the command "jupyter args...". Cancelling ctx asks it to stop its kernels and exit.
func (e *Env) Jupyter(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.jupyter, args...)
	cmd.Env = append(os.Environ(),
		"PATH="+prepend("PATH", e.bin, filepath.Dir(e.jupyter)),
		"JUPYTER_PATH="+prepend("JUPYTER_PATH", e.kernel, e.lab),
		"JUPYTER_CONFIG_DIR="+filepath.Join(e.home, "config"),
		"JUPYTER_DATA_DIR="+filepath.Join(e.home, "data"),
		"IPYTHONDIR="+filepath.Join(e.home, "ipython"),
		"CRIB_SETUP=",               // in JupyterLab's terminal, that is another crib's
		"JUPYTER_PREFER_ENV_PATH=0", // Crib's settings come before the installation's
	)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// Tool returns the path of one of the kernel's programs, such as gonb or gopls.
func (e *Env) Tool(name string) string { return e.tools[name] }

// KernelPath returns the folder that another Jupyter needs on its JUPYTER_PATH to find the kernel.
func (e *Env) KernelPath() string { return e.kernel }

// Trust signs notebooks, so that Jupyter shows their saved outputs in full.
func (e *Env) Trust(ctx context.Context, paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	// Two first runs would each make a key, and sign with one that the other replaces.
	unlock, err := lock(ctx, filepath.Join(e.home, "trust.lock"), io.Discard)
	if err != nil {
		return err
	}
	defer unlock()
	return run(e.Jupyter(ctx, append([]string{"trust", "--"}, paths...)...))
}

// prepend puts those of dirs that are not empty at the front of the list in an environment variable.
func prepend(variable string, dirs ...string) string {
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
	return strings.Join(append(dirs, filepath.SplitList(os.Getenv(variable))...), string(os.PathListSeparator))
}

// Execute runs every cell of nb in a new kernel, going on past errors, and returns
// the notebook with its outputs. The kernel starts in an empty folder.
func (e *Env) Execute(ctx context.Context, nb *notebook.Notebook) (*notebook.Notebook, error) {
	data, err := nb.Bytes()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "crib-run-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// The checks of written answers read this copy.
	text := filepath.Join(dir, ".notebook")
	if err := os.WriteFile(text, data, 0o600); err != nil {
		return nil, err
	}
	cmd := e.Jupyter(ctx, "nbconvert", "--stdin", "--stdout", "--to=notebook", "--execute", "--allow-errors",
		"--ExecutePreprocessor.kernel_name="+course.KernelName,
		"--ExecutePreprocessor.record_timing=False",
		"--ExecutePreprocessor.coalesce_streams=True",
		"--ExecutePreprocessor.startup_timeout=300",
		"--ExecutePreprocessor.iopub_timeout=60",
	)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, bytes.NewReader(data), append(cmd.Env, "CRIB_NOTEBOOK="+text)
	executed, err := output(cmd)
	if err != nil {
		return nil, fmt.Errorf("running the notebook: %w", err)
	}
	return notebook.Read(bytes.NewReader(executed))
}
