package workspace

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/course"
)

const (
	lesson   = "notebooks/01-a.ipynb"
	sheet    = "exercises/01-a.ipynb"
	solution = "solutions/01-a.ipynb"
	beside   = "exercises/01-a.new.ipynb"
)

// ipynb returns a notebook of one cell.
func ipynb(source, output string) string {
	return fmt.Sprintf(`{"cells": [{"cell_type": "code", "source": %q, "outputs": [{"output_type": "stream", "text": %q}]}]}`, source, output)
}

// edition returns a course whose three notebooks are all the same.
func edition(source, output string) fstest.MapFS {
	file := &fstest.MapFile{Data: []byte(ipynb(source, output))}
	return fstest.MapFS{lesson: file, sheet: file, solution: file}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fresh(t *testing.T) *Workspace {
	w := must(At(filepath.Join(t.TempDir(), "Zoë's work, 2 $HOME")))
	must(w.Update(edition("one", "")))
	return w
}

func put(t *testing.T, w *Workspace, name, text string) {
	t.Helper()
	if err := w.write(name, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, w *Workspace, name, text string) {
	t.Helper()
	if got, _ := os.ReadFile(w.path(name)); string(got) != text {
		t.Errorf("%s holds %q, not %q", name, got, text)
	}
}

func TestFirstUpdateCopiesAllButSolutions(t *testing.T) {
	w := fresh(t)
	want(t, w, lesson, ipynb("one", ""))
	want(t, w, sheet, ipynb("one", ""))
	want(t, w, solution, "")
	var r record
	if err := json.Unmarshal(must(os.ReadFile(w.path(recordFile))), &r); err != nil {
		t.Fatal(err)
	}
	if release := must(Release(edition("one", ""))); r.Format != 1 || r.Files[sheet].Release != release {
		t.Errorf("the record is %+v, for release %s", r, release)
	}
}

func TestUpdate(t *testing.T) {
	for name, c := range map[string]struct {
		mine           string
		source, output string // of the next edition
		action         Action
		pristine       bool
	}{
		"nothing new":               {ipynb("one", ""), "one", "", Unchanged, true},
		"run, and nothing new":      {ipynb("one", "mine"), "one", "", Unchanged, false},
		"edited, and nothing new":   {ipynb("mine", ""), "one", "", Unchanged, false},
		"untouched":                 {ipynb("one", ""), "two", "", Replaced, true},
		"run but not edited":        {ipynb("one", "mine"), "two", "", Replaced, true},
		"edited":                    {ipynb("mine", ""), "two", "", Kept, false},
		"edited, and a new picture": {ipynb("mine", ""), "one", "new", Unchanged, false},
		"damaged":                   {`{"cells": [{"source": "mi`, "two", "", Kept, false},
	} {
		t.Run(name, func(t *testing.T) {
			w, next := fresh(t), edition(c.source, c.output)
			put(t, w, sheet, c.mine)
			if got := must(w.Update(next))[1]; got.Action != c.action || got.Pristine != c.pristine {
				t.Errorf("got %+v", got)
			}
			held, offered := c.mine, ""
			if c.action == Replaced {
				held = ipynb(c.source, c.output)
			}
			if c.action == Kept {
				offered = ipynb(c.source, c.output)
			}
			want(t, w, sheet, held)
			want(t, w, beside, offered)
			if again := must(w.Update(next))[1]; again.Action != Unchanged {
				t.Errorf("a second update gave %+v", again)
			}
		})
	}
}

func TestEachFileRemembersItsRelease(t *testing.T) {
	w := fresh(t)
	put(t, w, sheet, ipynb("mine", ""))
	must(w.Update(edition("two", "")))
	files := must(w.read()).Files
	if files[sheet].Release != must(Release(edition("one", ""))) || files[lesson].Release != must(Release(edition("two", ""))) {
		t.Errorf("the record is %+v", files)
	}
}

func TestAnEditedNewVersionIsKeptToo(t *testing.T) {
	w := fresh(t)
	put(t, w, sheet, ipynb("mine", ""))
	must(w.Update(edition("two", "")))
	put(t, w, beside, ipynb("mine too", ""))
	must(w.Update(edition("three", "")))
	want(t, w, sheet, ipynb("mine", ""))
	want(t, w, beside, ipynb("mine too", ""))
	want(t, w, "exercises/01-a.new-2.ipynb", ipynb("three", ""))
}

func TestLostRecordAndLostNotebook(t *testing.T) {
	w := fresh(t)
	put(t, w, sheet, ipynb("mine", ""))
	for _, name := range []string{recordFile, lesson} {
		if err := os.Remove(w.path(name)); err != nil {
			t.Fatal(err)
		}
	}
	must(w.Update(edition("one", "")))
	want(t, w, sheet, ipynb("mine", ""))
	want(t, w, lesson, ipynb("one", ""))
}

func TestUpdatesAtOnceOfferOneCopy(t *testing.T) {
	w := fresh(t)
	put(t, w, sheet, ipynb("mine", ""))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { must(w.Update(edition("two", ""))) })
	}
	all.Wait()
	if files := must(os.ReadDir(w.path("exercises"))); len(files) != 2 {
		t.Errorf("exercises holds %v", files)
	}
}

func TestSolutionIsRefreshedButNeverOverwritten(t *testing.T) {
	w := fresh(t)
	must(w.AddSolution(edition("one", ""), "01-a"))
	must(w.Update(edition("two", "")))
	want(t, w, solution, ipynb("two", ""))
	put(t, w, solution, ipynb("my notes", ""))
	must(w.AddSolution(edition("two", ""), "01-a"))
	want(t, w, solution, ipynb("my notes", ""))
}

func TestResetKeepsEveryBackup(t *testing.T) {
	w, backups := fresh(t), map[string]string{}
	for _, answer := range []string{"first", "second"} {
		put(t, w, sheet, answer)
		backups[answer] = must(w.Reset(&course.Chapter{Name: "01-a", Files: edition("one", "")}))
		want(t, w, sheet, ipynb("one", ""))
	}
	for answer, backup := range backups {
		want(t, w, backup, answer)
	}
	if backup := must(w.Reset(&course.Chapter{Name: "01-a", Files: edition("one", "")})); backup != "" {
		t.Errorf("an untouched notebook was backed up as %s", backup)
	}
}

func TestRefusals(t *testing.T) {
	w := fresh(t)
	put(t, w, "clone/go.mod", "")
	put(t, w, "clone/notebooks/src/01-a.md", "")
	put(t, w, "newer/"+recordFile, `{"format": 2, "files": []}`)
	put(t, w, "damaged/"+recordFile, `{"form`)
	for dir, words := range map[string]string{
		"clone": "course's own files", "clone/exercises": "course's own files",
		"newer": "update crib", "damaged": "damaged", sheet: "is a file",
	} {
		if _, err := At(w.path(dir)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, which should say %q", dir, err, words)
		}
	}
}

func TestFind(t *testing.T) {
	home, w := t.TempDir(), fresh(t)
	t.Setenv("HOME", home)
	t.Setenv("CRIB_WORKSPACE", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Chdir(t.TempDir())
	if _, err := Find(); err == nil || !strings.Contains(err.Error(), "crib init") {
		t.Errorf("with no workspace: %v", err)
	}
	usual := must(At(filepath.Join(home, "crib-work")))
	must(usual.Update(edition("one", "")))
	if got := must(Find()).Dir; got != usual.Dir {
		t.Errorf("outside a workspace: found %s", got)
	}
	last := fresh(t)
	if err := last.Remember(); err != nil || must(Find()).Dir != last.Dir {
		t.Errorf("after another was opened: found %s (%v)", must(Find()).Dir, err)
	}
	t.Setenv("CRIB_WORKSPACE", w.Dir)
	if got := must(Find()).Dir; got != w.Dir {
		t.Errorf("with CRIB_WORKSPACE set: found %s", got)
	}
	t.Setenv("CRIB_WORKSPACE", "")
	if err := os.RemoveAll(last.Dir); err != nil || must(Find()).Dir != usual.Dir {
		t.Errorf("after that one was removed: found %s (%v)", must(Find()).Dir, err)
	}
	t.Chdir(filepath.Dir(w.Path(course.Sheet, "01-a")))
	if got := must(Find()).Dir; got != w.Dir {
		t.Errorf("inside a workspace: found %s", got)
	}
}
