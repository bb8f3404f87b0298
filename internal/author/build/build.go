// Package build makes the course's notebooks from their Markdown sources.
package build

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/whole"
)

// MaxBytes bounds a saved notebook, since each rebuild adds it to the history again.
const MaxBytes = 1_500_000

// A Target is one notebook to build.
type Target struct {
	Path  string // from the top of the course
	Runs  bool   // it is saved with its outputs
	Stale bool   // the saved file is missing, edited, or made from other inputs

	Chapter *course.Chapter

	kind course.Kind
	nb   *notebook.Notebook
}

// Targets lists the notebooks of the given chapters.
func Targets(c *course.Course, chapters []*course.Chapter) ([]Target, error) {
	var targets []Target
	for _, chapter := range chapters {
		for _, kind := range course.Kinds {
			if !chapter.Has(kind) {
				continue
			}
			t := Target{Path: kind.Path(chapter.Name), Runs: kind != course.Sheet, Chapter: chapter, kind: kind, nb: chapter.Notebook(kind)}
			hash, err := inputsHash(c, t.nb, t.Runs)
			if err != nil {
				return nil, err
			}
			if kind == course.Solution {
				hash = withPrivateInputs(hash, chapter)
			}
			t.nb.Metadata.Crib.Inputs = hash
			t.Stale = !t.matchesSaved(c.Files)
			targets = append(targets, t)
		}
	}
	return targets, nil
}

func (t Target) matchesSaved(files fs.FS) bool {
	data, err := fs.ReadFile(files, t.Path)
	if err != nil {
		return false
	}
	saved, err := notebook.Read(bytes.NewReader(data))
	if err != nil || saved.Metadata.Crib == nil || !reflect.DeepEqual(saved.Metadata.Crib, t.nb.Metadata.Crib) {
		return false
	}
	return slices.EqualFunc(saved.Cells, t.nb.Cells, func(a, b notebook.Cell) bool {
		return a.ID == b.ID && a.Source == b.Source && (a.Count != nil) == (t.Runs && b.Type == notebook.Code)
	})
}

// Execute runs a notebook and returns it with its outputs.
type Execute func(context.Context, *notebook.Notebook) (*notebook.Notebook, error)

// Build writes the notebook under root. It leaves the saved one alone if the run goes wrong.
func (t Target) Build(ctx context.Context, root string, execute Execute) error {
	nb := *t.nb
	nb.Cells = slices.Clone(nb.Cells)
	if t.Runs {
		ran, err := execute(ctx, t.nb)
		if err != nil {
			return err
		}
		for i, c := range ran.Cells {
			nb.Cells[i].Count, nb.Cells[i].Outputs = c.Count, joinStreams(c.Outputs)
		}
		if err := verify(&nb, func(cell int) (string, int) { return t.Chapter.Origin(t.kind, cell) }); err != nil {
			return err
		}
	}
	data, err := nb.Bytes()
	if err != nil {
		return err
	}
	if len(data) > MaxBytes {
		return fmt.Errorf("it takes %d bytes, and the limit is %d: use fewer slider frames or plainer figures", len(data), MaxBytes)
	}
	path := filepath.Join(root, t.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return whole.WriteFile(path, data, 0o644)
}
