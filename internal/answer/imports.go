package answer

import (
	"cmp"
	"context"
	"errors"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/pkg/check/decls"
)

// knownPackages lists what a cell finds without an import, but for the rest of Go's own library.
// Those that an answer may use come before others of the same name.
func (t *toolchain) knownPackages(ctx context.Context) ([]string, error) {
	modules, err := t.Modules(ctx, t.moduleDir, course.Module)
	known := decls.Libraries()
	for _, m := range modules {
		err = cmp.Or(err, fs.WalkDir(os.DirFS(m.Dir), "pkg", func(name string, d fs.DirEntry, err error) error {
			pkg := m.Path + "/" + path.Dir(name)
			if err == nil && path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && importable(pkg) && !slices.Contains(known, pkg) {
				known = append(known, pkg)
			}
			if errors.Is(err, fs.ErrNotExist) { // a course need have no packages
				return nil
			}
			return err
		}))
	}
	return append(known, "flag", "github.com/janpfeifer/gonb/gonbui", "gonum.org/v1/plot", "gonum.org/v1/plot/plotter", "gonum.org/v1/plot/vg"), err
}

var (
	plainPath = regexp.MustCompile(`^\w[\w.~/-]{0,200}$`)
	// notAPackage matches what the go command takes for a pattern or a file, or does not let a cell import.
	notAPackage = regexp.MustCompile(`^(all|std|cmd|tool|work|main|C)$|^cmd/|\.\.|\.go$|(^|/)(internal|vendor|testdata)(/|$)|^course/.*/` + course.HiddenPackage + `(/|$)`)
)

func importable(path string) bool {
	return plainPath.MatchString(path) && !notAPackage.MatchString(path)
}

// qualifiers maps each name that s uses as it would a package's to the names that follow the dot.
func qualifiers(s decls.Source) map[string][]string {
	scope, members := s.Scope(), map[string][]string{}
	for _, d := range s.Decls {
		for _, use := range d.Uses {
			if use.Member != "" && scope[use.Name] == nil && !slices.Contains(members[use.Name], use.Member) {
				members[use.Name] = append(members[use.Name], use.Member)
			}
		}
	}
	return members
}

// A shelf holds the compiled packages that a notebook may mean.
type shelf struct {
	Exports gotool.Exports
	Guesses map[string][]string // by name, those that goimports could add, the likeliest first

	types.Importer `json:"-"`
}

// maxStrangers is how many packages a notebook may bring in beyond the known ones. The rest are taken not to exist.
const maxStrangers = 100

// shelve compiles the packages that the cells may mean, and some besides. A cell that declares nothing cannot affect an answer, so it is passed over.
func (g *Grader) shelve(ctx context.Context, cells []*cell, besides []string) (*shelf, error) {
	var imports []decls.Import
	used, declared := qualifiers(decls.Source{Decls: []*decls.Decl{emptyMain}}), map[string]bool{}
	for _, c := range cells {
		if c.declares() {
			imports = append(imports, c.Imports...)
			maps.Copy(used, qualifiers(decls.Source{Decls: slices.Concat(c.Decls, c.main.Decls)}))
			for name := range c.Scope() {
				declared[name] = true
			}
		}
	}
	s := &shelf{Guesses: map[string][]string{}}
	var paths []string
	guess := func(among []string) {
		for _, path := range among {
			if name := decls.PackageName(path); used[name] != nil && importable(path) && !slices.Contains(s.Guesses[name], path) {
				s.Guesses[name], paths = append(s.Guesses[name], path), append(paths, path)
			}
		}
	}
	guess(g.known)
	for _, i := range imports {
		if used[i.Name] != nil || i.Name == "." || i.Name == "_" {
			declared[i.Name], paths = true, append(paths, i.Path)
		}
	}
	if maps.DeleteFunc(used, func(name string, _ []string) bool { return declared[name] || s.Guesses[name] != nil }); len(used) > 0 {
		standard, err := g.tools.standard(ctx)
		if err != nil {
			return nil, err
		}
		guess(standard)
	}

	known, strangers := besides, []string(nil)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if slices.Contains(g.known, path) {
			known = append(known, path)
		} else if importable(path) && len(strangers) < maxStrangers {
			strangers = append(strangers, path)
		}
	}
	var err error
	s.Exports, err = g.tools.prepare(ctx, known, strangers)
	return s, err
}

// complete returns s with the imports that goimports would add: for each name, the first package that has all that is asked of it.
func (s *shelf) complete(source decls.Source) decls.Source {
	missing := qualifiers(source)
	for _, i := range source.Imports {
		delete(missing, i.Name)
	}
	source.Imports = slices.Clone(source.Imports)
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		guesses := s.Guesses[name]
		best := slices.IndexFunc(guesses, func(path string) bool {
			pkg, err := s.Import(path)
			return err == nil && !slices.ContainsFunc(missing[name], func(member string) bool { return pkg.Scope().Lookup(member) == nil })
		})
		if len(guesses) > 0 {
			source.Imports = append(source.Imports, decls.Import{Name: name, Path: guesses[max(best, 0)]})
		}
	}
	return source
}
