package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/course"
)

// An Action is what became of one notebook.
type Action int

// The actions.
const (
	Unchanged Action = iota
	Added            // it was missing
	Replaced         // it was untouched, and the course has another version
	Kept             // it was edited, so the course's other version went beside it
)

// A Change reports on one notebook. Paths are relative to the workspace.
type Change struct {
	Path     string
	Action   Action
	Beside   string // where the course's version went, if the student's was kept
	Pristine bool   // Path holds the course's own bytes, so its outputs can be trusted
}

// Update brings in the lessons and exercises of the course in files and of those that were
// added, and refreshes the solutions that were asked for earlier. It never overwrites an edited notebook.
func (w *Workspace) Update(files fs.FS) ([]Change, error) {
	var names []string
	for _, kind := range course.Kinds {
		found, _ := fs.Glob(files, kind.Path("*")) // the pattern is well formed
		for _, name := range found {
			if kind != course.Solution || exists(w.path(name)) {
				names = append(names, name)
			}
		}
	}
	changes, err := w.bring(files, "", names)
	added, _ := w.Courses(files) // one that is damaged must not keep the student from the rest, and crib check names it
	for _, c := range added {
		more, failure := w.bringCourse(c)
		changes, err = append(changes, more...), errors.Join(err, failure)
	}
	if c, failure := course.Load(files); failure == nil && err == nil { // the notebooks do not wait on their sources
		more, err := w.bringReferences(c)
		return append(changes, more...), err
	}
	return changes, err
}

// bringReferences puts the page of notation and the index of results beside the built-in lessons.
func (w *Workspace) bringReferences(c *course.Course) ([]Change, error) {
	files := map[string][]byte{}
	for _, r := range c.References() {
		data, err := r.Notebook.Bytes()
		if err != nil {
			return nil, err
		}
		files[r.Path] = data
	}
	return w.bring(course.InMemory(files), "", slices.Sorted(maps.Keys(files)))
}

// AddSolution brings in a chapter's worked answers, on the same terms as [Workspace.Update].
func (w *Workspace) AddSolution(files fs.FS, chapter string) (Change, error) {
	changes, err := w.bring(files, "", []string{course.Solution.Path(chapter)})
	if err != nil {
		return Change{}, err
	}
	return changes[0], nil
}

// Reset restores a chapter's exercises. If the student had changed them,
// it first copies their file into the folder backups, and returns that copy's path.
func (w *Workspace) Reset(ch *course.Chapter) (backup string, err error) {
	files, name := ch.Files, path.Join(folderOf(ch), course.Sheet.Path(ch.Name))
	theirs, err := fs.ReadFile(files, course.Sheet.Path(ch.Name))
	if err != nil {
		return "", err
	}
	release, err := Release(files)
	if err != nil {
		return "", err
	}
	err = w.edit(func(r *record) error {
		mine, err := os.ReadFile(w.path(name))
		if err == nil && !bytes.Equal(mine, theirs) {
			backup, err = w.writeNew(path.Join("backups", folderOf(ch), ch.Name+time.Now().Format(".2006-01-02-150405")), ".ipynb", mine)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := w.write(name, theirs); err != nil {
			return err
		}
		r.Files[name] = origin{Release: release, File: hash(theirs), Cells: cellsHash(theirs)}
		return nil
	})
	return backup, err
}

// bring merges the named files into a folder of the workspace.
func (w *Workspace) bring(files fs.FS, folder string, names []string) ([]Change, error) {
	release, err := Release(files)
	if err != nil {
		return nil, err
	}
	var changes []Change
	err = w.edit(func(r *record) error {
		for _, name := range names {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				return err
			}
			name = path.Join(folder, name)
			change, now, err := w.merge(name, data, r.Files[name], release)
			if err != nil {
				return err
			}
			r.Files[name] = now
			changes = append(changes, change)
		}
		return nil
	})
	return changes, err
}

// merge settles one notebook, given the course's version and where the student's came from.
func (w *Workspace) merge(name string, theirs []byte, was origin, release string) (Change, origin, error) {
	now := origin{Release: release, File: hash(theirs), Cells: cellsHash(theirs)}
	mine, err := os.ReadFile(w.path(name))
	if err != nil {
		if exists(w.path(name)) {
			return Change{}, was, err
		}
		return Change{Path: name, Action: Added, Pristine: true}, now, w.write(name, theirs)
	}
	change := Change{Path: name, Pristine: bytes.Equal(mine, theirs)}
	if was.File == now.File {
		return change, was, nil
	}
	switch typed := cellsHash(mine); {
	case change.Pristine:
		return change, now, nil
	case typed == was.Cells || typed == now.Cells:
		change.Action, change.Pristine = Replaced, true
		return change, now, w.write(name, theirs)
	case now.Cells == was.Cells || now.Cells == was.Offered:
		return change, was, nil
	}
	change.Action, was.Offered = Kept, now.Cells
	change.Beside, err = w.writeNew(strings.TrimSuffix(name, path.Ext(name))+".new", path.Ext(name), theirs)
	return change, was, err
}
