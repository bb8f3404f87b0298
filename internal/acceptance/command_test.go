package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSolutionAndReset(t *testing.T) {
	s := newStudent(t)
	s.run("init")
	solution := filepath.Join("solutions", chapter+".ipynb")
	contains(t, s.run("solution", "1"), solution)
	if read(s.workspace(), solution) != read(repository, solution) {
		t.Error("the solution is not the course's")
	}
	succeed(t, os.WriteFile(filepath.Join(s.workspace(), sheet), []byte("my answers"), 0o666))
	s.run("init")
	out := s.run("reset", "monte-carlo-weights")
	backups := must(os.ReadDir(filepath.Join(s.workspace(), "backups")))
	contains(t, out, backups[0].Name())
	if read(s.workspace(), "backups", backups[0].Name()) != "my answers" || read(s.workspace(), sheet) != read(repository, sheet) {
		t.Error("reset should restore the exercises and keep the answers")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	s := newStudent(t)
	for words, args := range map[string][]string{
		"the chapters are":   {"solution", "99"},
		"name one chapter":   {"reset"},
		"crib init":          {"reset", "1"},
		"course's own files": {"init", repository},
		"in quotes":          {"lab", "my", "work"},
		"crib lab --help":    {"lab", "--no-browser"},
		"Did you mean":       {"labb"},
	} {
		if out, status := s.try(args...); status != 1 || !strings.Contains(out, words) {
			t.Errorf("crib %q ended with status %d, and should say %q:\n%s", args, status, words, out)
		}
	}
	if _, err := os.Stat(s.workspace()); err == nil {
		t.Error("a mistaken command made a workspace")
	}
}

func TestVersionAndCompletion(t *testing.T) {
	s := newStudent(t)
	contains(t, s.run("version"), "crib 0.")
	contains(t, s.run("version", "--notices"), read(repository, "NOTICE"))
	contains(t, s.run("completion", "bash"), "complete ")
	contains(t, s.run("__complete", "solution", ""), chapter)
}
