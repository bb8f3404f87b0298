// Package workspace looks after a student's folder of notebooks. It records where
// each file came from, so that it can tell the course's words from the student's.
package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/whole"
)

// Format is the version of a workspace's record.
const Format = 1

const (
	recordFile = ".crib/workspace.json"
	lockFile   = ".crib/lock"
)

// A Workspace is a student's copy of the course.
type Workspace struct {
	Dir string // absolute
}

// A record is what a workspace remembers.
type record struct {
	Format int               `json:"format"`
	Files  map[string]origin `json:"files"` // by slash-separated path
}

// An origin says what the course put in a file.
type origin struct {
	Release string `json:"release"`
	File    string `json:"file_sha256"`
	Cells   string `json:"cells_sha256"`
	Offered string `json:"offered_cells_sha256,omitempty"` // of the last version put beside an edited file
}

// At returns the workspace in dir, which need not exist yet. It writes nothing.
func At(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file: name a folder for your work", dir)
	}
	if isRepository(dir) || slices.Contains(course.Kinds, course.Kind(filepath.Base(dir))) && isRepository(filepath.Dir(dir)) {
		return nil, fmt.Errorf("%s holds the course's own files: name another folder for your work, or none", dir)
	}
	w := &Workspace{Dir: dir}
	if _, err := w.read(); err != nil {
		return nil, err
	}
	return w, nil
}

// Path returns where the workspace keeps one of a chapter's notebooks.
func (w *Workspace) Path(kind course.Kind, chapter string) string { return w.path(kind.Path(chapter)) }

func (w *Workspace) path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

func (w *Workspace) read() (*record, error) {
	r := &record{Format: Format}
	path := w.path(recordFile)
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	default:
		err := json.Unmarshal(data, r)
		if r.Format > Format {
			return nil, fmt.Errorf("a newer release of Crib made the workspace %s: update crib", w.Dir)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is damaged (%w): delete it and run \"crib init\", which keeps your notebooks", path, err)
		}
	}
	if r.Files == nil {
		r.Files = map[string]origin{}
	}
	return r, nil
}

// edit runs change on the record, with no other crib at work here, and saves what it did even if it fails.
func (w *Workspace) edit(change func(*record) error) error {
	if err := os.MkdirAll(filepath.Dir(w.path(lockFile)), 0o777); err != nil {
		return fmt.Errorf("cannot write in the workspace: %w", err)
	}
	lock := flock.New(w.path(lockFile), flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	r, err := w.read()
	if err != nil {
		return err
	}
	failure := change(r)
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return errors.Join(failure, w.write(recordFile, append(data, '\n')))
}

// write puts data in a file, whole or not at all.
func (w *Workspace) write(name string, data []byte) error {
	path := w.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return whole.WriteFile(path, data, 0o666)
}

// writeNew puts data in the file with that stem and extension, or under the next free name, and returns the name.
func (w *Workspace) writeNew(stem, extension string, data []byte) (string, error) {
	name := stem + extension
	for n := 2; exists(w.path(name)); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return name, w.write(name, data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isRepository(dir string) bool {
	return exists(filepath.Join(dir, course.DescriptionFile)) || exists(filepath.Join(dir, "notebooks", "src")) && exists(filepath.Join(dir, "go.mod"))
}
