package mutate

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/gotool"
)

//go:embed runner/main.go
var runner []byte

// try builds source with the runner, and records which mutants survive.
func try(ctx context.Context, tools gotool.Toolchain, exports gotool.Exports, declared []byte, source string, mutants []Mutant, seed uint64) error {
	dir, err := os.MkdirTemp("", "crib-mutants-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string][]byte{"importcfg": append(exports.Config(), gotool.Exports{declaredPath: "declared.a"}.Config()...), "declared.go": declared, "answers.go": []byte(source), "runner.go": runner} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return err
		}
	}
	calls := []gotool.Call{
		tools.Compile("importcfg", declaredPath, "declared.a", "declared.go"),
		tools.Compile("importcfg", "main", "mutants.a", "answers.go", "runner.go"),
		tools.Link("importcfg", "mutants", "mutants.a"),
	}
	if declared == nil {
		calls = calls[1:]
	}
	for _, call := range calls {
		cmd := exec.CommandContext(ctx, call.Path, call.Args...)
		cmd.Dir, cmd.Env = dir, call.Env
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building the mutants: %w\n%s", err, out)
		}
	}
	for next := 0; next < len(mutants); {
		verdicts, err := verdictsFrom(ctx, filepath.Join(dir, "mutants"), next, seed)
		if err != nil {
			return fmt.Errorf("%s: %w", mutants[next+len(verdicts)].Exercise, err)
		}
		for _, survived := range verdicts {
			mutants[next].Survived = survived
			next++
		}
	}
	return nil
}

// verdictsFrom runs the mutants from first on, until one of them ends the program.
// That one has lost its marks, and is the last verdict.
func verdictsFrom(ctx context.Context, program string, first int, seed uint64) (survived []bool, err error) {
	var report, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, fmt.Sprint(first), fmt.Sprint(seed))
	cmd.Stdout, cmd.Stderr = &report, &complaint
	err = cmd.Run()
	running := false
	for line := range strings.Lines(report.String()) {
		switch line {
		case "started\n":
			survived, running = append(survived, false), true
		case "survived\n", "caught\n":
			survived[len(survived)-1], running = line == "survived\n", false
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && !running:
		return survived, errors.Join(errors.New(strings.TrimSpace(complaint.String())), err)
	}
	return survived, nil
}
