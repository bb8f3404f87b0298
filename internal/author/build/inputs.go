package build

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var (
	// outputModule matches the requirements that can change what a cell shows.
	outputModule = regexp.MustCompile(`(gonum\.org/\S+|/gonb) v\S+`)
)

// inputsHash identifies everything that decides a notebook's outputs: its cells,
// the packages of the course that they reach, and the versions of gonum and GoNB.
// The outputs themselves cannot be compared, as rounding differs between processors.
func inputsHash(c *course.Course, nb *notebook.Notebook, runs bool) (string, error) {
	cells, err := nb.Bytes()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	h.Write(cells)
	if runs {
		mod, err := fs.ReadFile(c.BuiltIn, "go.mod")
		if err != nil {
			return "", err
		}
		fmt.Fprintf(h, "%q", outputModule.FindAll(mod, -1))
		sources, err := reachedFiles(c, nb)
		if err != nil {
			return "", err
		}
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			fmt.Fprintf(h, "%s %x\n", name, sha256.Sum256(sources[name]))
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:12]), nil
}

// withPrivateInputs adds to a hash what no cell shows of a chapter's checks, so that a build tries them again when that changes.
func withPrivateInputs(hash string, ch *course.Chapter) string {
	h := sha256.New()
	fmt.Fprintln(h, hash)
	for _, e := range ch.Exercises {
		if e.Declared != nil {
			fmt.Fprintf(h, "%q\n", e.Declared.Block.Text)
		}
		for _, s := range e.Samples {
			fmt.Fprintf(h, "%q %q %t\n", s.Code, s.Diagnosis, s.Worthless)
		}
	}
	hidden, _ := course.ReadTree(ch.Files, ch.ChecksDir()+"/"+course.HiddenPackage) // inputsHash has read all of pkg
	fmt.Fprintf(h, "%q", hidden)
	return fmt.Sprintf("%x", h.Sum(nil)[:12])
}

// reachedFiles reads the packages that the cells name, in the course and in the built-in one, with those that they import.
func reachedFiles(c *course.Course, nb *notebook.Notebook) (map[string][]byte, error) {
	var code strings.Builder
	for _, cell := range nb.Cells {
		if cell.Type == notebook.Code {
			code.WriteString(string(cell.Source) + "\n")
		}
	}
	sources := map[string][]byte{}
	for _, m := range []struct {
		id    string
		files fs.FS
	}{{c.ID, c.Files}, {course.BuiltInID, c.BuiltIn}} {
		all, err := course.Packages(m.files)
		if err != nil {
			return nil, err
		}
		reached, err := Reached(all, course.ModuleOf(m.id), code.String())
		if err != nil {
			return nil, err
		}
		for name, data := range reached {
			sources[m.id+"/"+name] = data
		}
		if c.ID == course.BuiltInID {
			break
		}
	}
	return sources, nil
}
