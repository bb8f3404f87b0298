package build

import (
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

var (
	qualifier = regexp.MustCompile(`\b([a-z]\w*)\.[A-Za-z]`)
	// outputModule matches the requirements that can change what a cell shows.
	outputModule = regexp.MustCompile(`(gonum\.org/\S+|/gonb) v\S+`)
)

// inputsHash identifies everything that decides a notebook's outputs: its cells,
// the packages of the course that they reach, and the versions of gonum and GoNB.
// The outputs themselves cannot be compared, as rounding differs between processors.
func inputsHash(files fs.FS, nb *notebook.Notebook, runs bool) (string, error) {
	cells, err := nb.Bytes()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	h.Write(cells)
	if runs {
		mod, err := fs.ReadFile(files, "go.mod")
		if err != nil {
			return "", err
		}
		fmt.Fprintf(h, "%q", outputModule.FindAll(mod, -1))
		sources, err := reachedFiles(files, nb)
		if err != nil {
			return "", err
		}
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			fmt.Fprintf(h, "%s %x\n", name, sha256.Sum256(sources[name]))
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:12]), nil
}

// reachedFiles reads the packages under pkg that the cells name, and those that
// they import in turn. It goes by name, since GoNB adds missing imports itself.
func reachedFiles(files fs.FS, nb *notebook.Notebook) (map[string][]byte, error) {
	var pending []string
	for _, c := range nb.Cells {
		if c.Type == notebook.Code {
			for _, m := range qualifier.FindAllStringSubmatch(string(c.Source), -1) {
				pending = append(pending, "pkg/"+m[1], "pkg/check/"+m[1])
			}
		}
	}
	sources, seen := map[string][]byte{}, map[string]bool{}
	for len(pending) > 0 {
		dir := pending[0]
		pending = pending[1:]
		if seen[dir] {
			continue
		}
		seen[dir] = true
		for _, name := range packageFiles(files, dir) {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			sources[name] = data
			if path.Ext(name) != ".go" {
				continue
			}
			f, err := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly)
			if err != nil {
				return nil, err
			}
			for _, spec := range f.Imports {
				if dir, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), course.Module+"/"); ok {
					pending = append(pending, dir)
				}
			}
		}
	}
	return sources, nil
}

// packageFiles lists a package's code and the data beside it or in its data folder.
func packageFiles(files fs.FS, dir string) []string {
	var names []string
	for _, folder := range []string{dir, dir + "/data"} {
		entries, _ := fs.ReadDir(files, folder) // most qualifiers are no package of ours
		for _, e := range entries {
			if name := e.Name(); !e.IsDir() && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "_test.go") {
				names = append(names, folder+"/"+name)
			}
		}
	}
	return names
}
