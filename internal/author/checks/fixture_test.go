package checks_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/author/checks"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
)

const sheetFile = "solutions/src/01-sheet.md"

// exercise returns the source of an exercise. In its check, ' stands for a backquote.
func exercise(id, signature, body, check string) string {
	text := fmt.Sprintf("\n### %s\n\n```go answer %[1]s\nfunc %s {\n\t// BEGIN SOLUTION\n\t%s\n\t// END SOLUTION\n}\n```\n", id, signature, body)
	if check != "" {
		text += "\n::: check\n" + strings.ReplaceAll(strings.TrimSpace(check), "'", "`") + "\n:::\n"
	}
	return text
}

// made writes a course of one sheet as a module, and builds its checks as crib build does.
func made(t *testing.T, sheet string, more map[string]string) (dir string, chapter *course.Chapter, err error) {
	t.Helper()
	need.Time(t)
	root, _ := filepath.Abs("../../..")
	dir = t.TempDir()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files := map[string]string{
		"course.json": `{"format": 1, "id": "trial", "title": "A trial"}`, sheetFile: "# Exercises 01: a trial\n" + sheet, "go.sum": read("go.sum"),
		"go.mod": strings.Replace(read("go.mod"), course.Module, "course/trial", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", course.Module, root),
	}
	maps.Copy(files, more)
	for name, text := range files {
		write(name, text)
	}
	c, err := course.OpenDraft(dir, os.DirFS(root))
	if err != nil {
		return dir, nil, err
	}
	path, text, err := checks.Generate(t.Context(), dir, c.Chapters[0])
	if err != nil {
		return dir, nil, err
	} else if text != nil {
		write(path, string(text))
	}
	manifests, err := build.Manifests(t.Context(), dir, c.Chapters)
	if err != nil {
		return dir, nil, err
	}
	for name, data := range manifests {
		if data != nil {
			write(name, string(data))
		}
	}
	if c, err = course.Open(dir, os.DirFS(root)); err != nil {
		return dir, nil, err
	}
	return dir, c.Chapters[0], nil
}
