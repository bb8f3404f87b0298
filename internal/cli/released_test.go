package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/student/workspace"
	"github.com/cribbook/crib/internal/testkit/need"
)

// released holds the commands of the last release, and a set of users' files for each format. .ci/freeze.py makes a set.
const released = "testdata/released"

const frozenSheet = "exercises/01-monte-carlo-weights.ipynb"

func contents(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// forEachFormat runs test on a copy of each set.
func forEachFormat(t *testing.T, test func(t *testing.T, dir string)) {
	for format := 1; format <= max(notebook.Format, workspace.Format, gradebook.Format); format++ {
		name := fmt.Sprintf("format-%d", format)
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(released, name))); err != nil {
				t.Fatalf("every format needs its set of files, from .ci/freeze.py: %v", err)
			}
			test(t, dir)
		})
	}
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	var today []string
	for _, cmd := range rootCommand(os.DirFS("../..")).Commands() {
		today = append(today, cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			today = append(today, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
		})
	}
	for line := range strings.Lines(contents(t, released, "commands.txt")) {
		if line = strings.TrimSpace(line); !slices.Contains(today, line) {
			t.Errorf("%q was released, and is gone", line)
		}
	}
}

func TestAReleasedWorkspaceOpensWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, dir string) {
		dir = filepath.Join(dir, "workspace")
		edited := map[string]string{}
		for _, name := range []string{frozenSheet, "notebooks/00-start.ipynb"} {
			edited[name] = contents(t, dir, name)
		}
		w, err := workspace.At(dir)
		if err == nil {
			_, err = w.Update(os.DirFS("../.."))
		}
		if err != nil {
			t.Fatal(err)
		}
		for name, before := range edited {
			if contents(t, dir, name) != before {
				t.Errorf("the student's %s was changed", name)
			}
		}
		if untouched := "exercises/00-start.ipynb"; contents(t, dir, untouched) != contents(t, "../..", untouched) {
			t.Errorf("%s was untouched, and has not been brought up to date", untouched)
		}
	})
}

func TestAReleasedNotebookKeepsItsMarks(t *testing.T) {
	forEachFormat(t, func(t *testing.T, dir string) {
		out, err := runOnSources(t, "check", filepath.Join(dir, "workspace", frozenSheet))
		if !errors.Is(err, exitStatus(1)) || !strings.Contains(out, "4 of 6 code answers pass, for 40 of 60 marks") {
			t.Errorf("got %v:\n%s", err, out)
		}
	})
}

func TestMarkingAReleasedFolderAgainKeepsItsMarks(t *testing.T) {
	if err := sandbox.Available(); err != nil {
		need.Missing(t, err.Error())
	}
	forEachFormat(t, func(t *testing.T, dir string) {
		marks := filepath.Join(dir, "marks")
		table := func() (rows []string) {
			records, err := csv.NewReader(strings.NewReader(contents(t, marks, gradebook.TableFile))).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, record := range records {
				rows = append(rows, strings.Join(record[:8], ","))
			}
			return rows
		}
		before := table()
		if out, err := runOnSources(t, "mark", filepath.Join(dir, "submissions.zip"), "--out", marks); err != nil {
			t.Fatalf("got %v:\n%s", err, out)
		}
		if after := table(); !slices.Equal(after, before) || !strings.HasSuffix(after[1], "marked,43,60,27.5,100,70.5") {
			t.Errorf("the marks were\n%q\nand are now\n%q", before, after)
		}
		if aside, _ := filepath.Glob(filepath.Join(marks, "marks.edited*")); len(aside) > 0 {
			t.Errorf("the table was taken for an edited one: %q", aside)
		}
		for student, wanted := range map[string][]string{
			"1001": {"Expand it.", "Where is", "Shown to me in class.", "Voilà", "20 / 30", "7.5 / 10"},
			"1002": {"5 / 10", "not marked yet"},
		} {
			page := html.UnescapeString(contents(t, marks, gradebook.FeedbackPath(student)))
			for _, words := range wanted {
				if !strings.Contains(page, words) {
					t.Errorf("the feedback for %s has lost %q", student, words)
				}
			}
		}
	})
}

func TestAReleasedBookIsReplaced(t *testing.T) {
	forEachFormat(t, func(t *testing.T, dir string) {
		book := filepath.Join(dir, "book")
		mine := filepath.Join(book, "mine.txt")
		if err := os.WriteFile(mine, []byte("notes"), 0o600); err != nil {
			t.Fatal(err)
		}
		if out, err := runOnSources(t, "book", "--out", book); err != nil {
			t.Fatalf("got %v:\n%s", err, out)
		}
		if contents(t, mine) != "notes" || !strings.Contains(contents(t, book, "notebooks/01-monte-carlo-weights.html"), "harbour") {
			t.Error("the book should be written afresh, and a file that is not its own left alone")
		}
	})
}
