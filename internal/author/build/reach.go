package build

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	qualifier = regexp.MustCompile(`\b([a-z]\w*)\.[A-Za-z]`)
	embedLine = regexp.MustCompile(`(?m)^\s*//go:embed\s(.*)$`)
	pattern   = regexp.MustCompile("\"([^\"]+)\"|`([^`]+)`|(\\S+)")
)

// Reached picks, from the files of a module, the packages that a text names and those that they
// import in turn: their Go, and what it embeds. A name is enough, since GoNB adds missing imports itself.
func Reached(files map[string][]byte, module, text string) (map[string][]byte, error) {
	packages := map[string][]string{} // the Go files in each folder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".go" {
			packages[path.Dir(name)] = append(packages[path.Dir(name)], name)
		}
	}
	var pending []string
	for _, m := range qualifier.FindAllStringSubmatch(text, -1) {
		pending = append(pending, "pkg/"+m[1], "pkg/check/"+m[1])
	}
	for _, m := range regexp.MustCompile(regexp.QuoteMeta(module)+`/(pkg[\w/-]*)`).FindAllStringSubmatch(text, -1) {
		pending = append(pending, m[1])
	}
	reached := map[string][]byte{}
	for ; len(pending) > 0; pending = pending[1:] {
		dir := pending[0]
		for _, name := range packages[dir] {
			reached[name] = files[name]
			f, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly)
			if err != nil {
				return nil, err
			}
			for _, spec := range f.Imports {
				if dir, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`"), module+"/"); ok {
					pending = append(pending, dir)
				}
			}
			for _, embedded := range embeds(files, dir, string(files[name])) {
				reached[embedded] = files[embedded]
			}
		}
		delete(packages, dir)
	}
	return reached, nil
}

// embeds lists the files that some Go in dir embeds.
func embeds(files map[string][]byte, dir, code string) (names []string) {
	for _, line := range embedLine.FindAllStringSubmatch(code, -1) {
		for _, m := range pattern.FindAllStringSubmatch(line[1], -1) {
			glob := path.Join(dir, strings.TrimPrefix(m[1]+m[2]+m[3], "all:"))
			for name := range files {
				for within := name; within != "."; within = path.Dir(within) {
					if matched, _ := path.Match(glob, within); matched { // the compiler reports a bad pattern
						names = append(names, name)
					}
				}
			}
		}
	}
	return names
}
