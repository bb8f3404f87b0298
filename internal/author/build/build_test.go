package build_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

type tree struct {
	*testing.T
	root string
}

func newTree(t *testing.T) tree {
	r := tree{t, t.TempDir()}
	r.write("go.mod", "require gonum.org/v1/gonum v0.17.0\n")
	r.write("notebooks/src/01-one.md", "# One\n\n```go cell\n%%\nouter.F()\n```\n")
	r.write("solutions/src/01-one.md", "# Exercises\n")
	r.write("solutions/samples/01-one.md", "")
	r.write("pkg/outer/f.go", `package outer; import "`+course.Module+`/pkg/inner"`)
	r.write("pkg/inner/g.go", "package inner")
	return r
}

func (r tree) write(name, text string) {
	path := filepath.Join(r.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r tree) stale() []build.Target {
	c, err := course.Load(os.DirFS(r.root))
	if err != nil {
		r.Fatal(err)
	}
	targets, err := build.Targets(c, c.Chapters)
	if err != nil {
		r.Fatal(err)
	}
	return slices.DeleteFunc(targets, func(t build.Target) bool { return !t.Stale })
}

// build stands in for the kernel with one that gives every cell the same outputs.
func (r tree) build(outputs ...notebook.Output) error {
	for _, t := range r.stale() {
		err := t.Build(r.Context(), r.root, func(_ context.Context, nb *notebook.Notebook) (*notebook.Notebook, error) {
			ran := notebook.Notebook{Cells: slices.Clone(nb.Cells)}
			for i, c := range ran.Cells {
				if c.Type == notebook.Code {
					ran.Cells[i].Count, ran.Cells[i].Outputs = new(1), outputs
				}
			}
			return &ran, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func TestWhatMakesANotebookStale(t *testing.T) {
	for _, c := range []struct {
		file, text string
		stale      int
	}{
		{"pkg/inner/g_test.go", "package inner", 0},
		{"pkg/other/h.go", "package other", 0},
		{"pkg/inner/g.go", "package inner // changed", 1},
		{"notebooks/src/01-one.md", "# Two\n", 1},
		{"solutions/src/01-one.md", "# Other exercises\n", 2},
		{"go.mod", "require gonum.org/v1/gonum v0.18.0\n", 2},
		{"exercises/01-one.ipynb", `{"cells":[]}`, 1},
	} {
		r := newTree(t)
		if err := r.build(); err != nil {
			t.Fatal(err)
		}
		r.write(c.file, c.text)
		if got := len(r.stale()); got != c.stale {
			t.Errorf("changing %s made %d notebooks stale, want %d", c.file, got, c.stale)
		}
	}
}

func TestABadRunIsNotSaved(t *testing.T) {
	html := func(text string) notebook.Output {
		quoted, _ := json.Marshal(text)
		return notebook.Output{Type: "display_data", Data: map[string]json.RawMessage{"text/html": quoted}}
	}
	for want, output := range map[string]notebook.Output{
		"undefined: x": {Type: "error", ErrorText: "undefined: x"},
		"stderr":       {Type: "stream", Name: "stderr", Text: "warning"},
		"failed":       html(`<div class="crib-derivation crib-fails">`),
		"the limit":    html(strings.Repeat("x", build.MaxBytes)),
	} {
		r := newTree(t)
		if err := r.build(output); err == nil || !strings.Contains(err.Error(), want) || len(r.stale()) != 3 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	r := newTree(t)
	r.write("notebooks/src/01-one.md", "# One\n\n```go cell fails\n%%\n```\n")
	if err := r.build(); err == nil || !strings.Contains(err.Error(), "nothing in it failed") {
		t.Errorf("a cell that should have failed gave %v", err)
	}
}
