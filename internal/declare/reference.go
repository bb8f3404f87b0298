package declare

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/cribbook/crib/internal/declare/serve"
	"github.com/cribbook/crib/internal/gotool"
)

// A Reference is the program that holds a chapter's worked and wrong answers. It is the lecturer's
// own code, so it is not confined. It never enters Go's build cache, and is on disk only while it runs.
type Reference struct {
	Sheet
	// Serve is the archive of the package at [ServePath], and Imports what that needs.
	Serve   []byte
	Imports []string

	program []byte
}

var toolPlace = regexp.MustCompile(`(?m)^/([^:\n]+:\d+)(?::\d+)?`)

// Build compiles the sheet's reference. The function export compiles the packages that it imports.
func (s Sheet) Build(ctx context.Context, tools gotool.Toolchain, export func(paths []string) (gotool.Exports, error)) (*Reference, error) {
	paths := map[string]bool{}
	serveFiles := s.serveFiles(paths)
	r := &Reference{Sheet: s, Imports: slices.Sorted(maps.Keys(paths))}
	mainFiles := s.mainFiles(paths)
	delete(paths, ServePath)
	exports, err := export(slices.Sorted(maps.Keys(paths)))
	if err != nil {
		return nil, s.Specs[0].Answer.errorf("%w", err)
	}
	dir, err := os.MkdirTemp("", "crib-reference-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	errs := []error{os.WriteFile(filepath.Join(dir, "importcfg"), append(exports.Config(), gotool.Exports{ServePath: "serve.a"}.Config()...), 0o600)}
	write := func(texts []string) (names []string) {
		for _, text := range texts {
			name := fmt.Sprintf("%d.go", len(errs))
			names, errs = append(names, name), append(errs, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		return names
	}
	calls := []gotool.Call{
		tools.Compile("importcfg", ServePath, "serve.a", write(serveFiles)...),
		tools.Compile("importcfg", "main", "main.a", append([]string{"-N", "-l"}, write(mainFiles)...)...), // it runs for less time than optimising takes
		tools.Link("importcfg", "reference", "main.a"),
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for i, call := range calls {
		cmd := exec.CommandContext(ctx, call.Path, call.Args...)
		cmd.Dir, cmd.Env = dir, append(call.Env, "GOGC=400")
		if out, err := cmd.CombinedOutput(); err != nil {
			complaint := toolPlace.ReplaceAllString(strings.TrimSpace(string(out)), "$1")
			if i == 0 && strings.Contains(complaint, "undefined: ") {
				complaint += "\nThe function's types, and the definition of an argument that is a function or a struct, can use packages, but nothing that a cell declares."
			}
			if !toolPlace.Match(out) {
				return nil, s.Specs[0].Answer.errorf("building the worked answers: %w\n%s", errors.Join(ctx.Err(), err), complaint)
			}
			return nil, errors.New(complaint)
		}
	}
	if r.Serve, err = os.ReadFile(filepath.Join(dir, "serve.a")); err != nil {
		return nil, err
	}
	r.program, err = os.ReadFile(filepath.Join(dir, "reference"))
	return r, err
}

// An oracle asks a running reference about one case.
type oracle func(serve.Request) (serve.Reply, error)

// run starts the reference, and ends it when use returns.
func (r *Reference) run(ctx context.Context, use func(oracle) error) error {
	dir, err := os.MkdirTemp("", "crib-reference-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	replies, replier, err := os.Pipe()
	if err != nil {
		return err
	}
	defer replies.Close()
	defer replier.Close()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "reference"))
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.ExtraFiles = dir, []string{"GOMAXPROCS=1"}, &complaint, []*os.File{replier}
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := errors.Join(writeProgram(cmd.Path, r.program), cmd.Start()); err != nil {
		return err
	}
	replier.Close()
	end := func() { requests.Close(); _ = cmd.Wait() } // its replies have said all that matters
	defer end()
	ask, hear := json.NewEncoder(requests), json.NewDecoder(replies)
	return use(func(request serve.Request) (reply serve.Reply, err error) {
		if err := errors.Join(ask.Encode(request), hear.Decode(&reply)); err != nil {
			end()
			return reply, errors.Join(ctx.Err(), fmt.Errorf("the worked answer or a wrong one ended the program (%v): %.300s", cmd.ProcessState, &complaint))
		}
		return reply, nil
	})
}

// writeProgram writes a file that can be run at once. A process that was started meanwhile would hold it open, and prevent that.
func writeProgram(path string, program []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, program, 0o700)
}
