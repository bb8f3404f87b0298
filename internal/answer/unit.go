package answer

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

// A unit is one answer with all that it needs, ready to compile.
type unit struct {
	exercise *course.Exercise
	reached  []*decls.Decl
	files    map[*decls.Decl]string // a file for each, since each has its own imports
	meanings map[string]string      // each name that it mentions → the file that declares it, or ""
	imports  []string
	startUp  []string // the files whose code runs at start-up
	refusal  string   // why it may not be run, if it may not
}

// plan gathers the attempt at e, using the worked answer for each function named in worked.
func (g *Grader) plan(ctx context.Context, s *sheet, e *course.Exercise, worked []string) (*unit, error) {
	view := s.view(e, worked)
	scope := view.Scope()
	u := &unit{exercise: e, reached: view.Reach(e.Func), files: map[*decls.Decl]string{}, meanings: map[string]string{}}
	var own decls.Source // what the student answers for
	for _, d := range u.reached {
		imports, err := g.resolve(ctx, s, d, scope)
		if err != nil {
			return nil, err
		}
		if d != s.worked[d.Names[0]] {
			own.Decls = append(own.Decls, byPath(d, imports))
			for _, i := range imports {
				if i.Name != "." {
					i.Name = strconv.Quote(i.Path)
				}
				own.Imports = append(own.Imports, i)
			}
		}
		var file strings.Builder
		file.WriteString("package main\n")
		for _, i := range imports {
			if !slices.Contains(g.allowed, i.Path) {
				u.refusal = fmt.Sprintf("An answer may not use the package %q.\n%s uses it, in %s. Move that code to a %%%% cell, or remove it.",
					i.Path, d.Names[0], place(s.home[d].number, d.Line))
				continue
			}
			u.imports = append(u.imports, i.Path)
			fmt.Fprintf(&file, "import %s %q\n", i.Name, i.Path)
		}
		fmt.Fprintf(&file, "%s%s\n", lineDirective(s, d), withoutDirectives(liveText(d, scope)))
		u.files[d] = file.String()
		if runsAtStart(d) {
			u.startUp = append(u.startUp, u.files[d])
		}
	}
	slices.Sort(u.startUp)
	for _, d := range u.reached {
		for _, use := range d.Uses {
			u.meanings[use.Name] = u.files[scope[use.Name]]
		}
		for _, name := range d.Names {
			u.meanings[name] = u.files[scope[name]]
		}
	}
	u.refusal = cmp.Or(u.refusal, own.Avoided(e.Func, e.Avoid))
	return u, nil
}

// resolve returns the imports that d needs: the notebook's, or else those that goimports would add.
func (g *Grader) resolve(ctx context.Context, s *sheet, d *decls.Decl, scope map[string]*decls.Decl) ([]decls.Import, error) {
	current, fallback, dotted := s.imports(d)
	paths := map[string]string{}
	var exported []string
	for _, use := range d.Uses {
		if scope[use.Name] != nil {
			continue
		}
		if token.IsExported(use.Name) {
			exported = append(exported, use.Name)
		}
		path := cmp.Or(current[use.Name], s.allowed.guess(use), fallback[use.Name])
		if use.Member != "" && path != "" && paths[use.Name] != "math/rand" {
			paths[use.Name] = path
		}
	}
	var imports []decls.Import
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		imports = append(imports, decls.Import{Name: name, Path: paths[name]})
	}
	for _, path := range dotted {
		if len(exported) == 0 || !slices.Contains(g.allowed, path) {
			continue
		}
		theirs, err := g.tools.declares(ctx, path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(exported, func(name string) bool { return theirs.Lookup(name) != nil }) {
			imports = append(imports, decls.Import{Name: ".", Path: path})
		}
	}
	return imports, nil
}

// byPath returns a copy of d that calls each package by its quoted path,
// since one alias may mean different packages in different cells.
func byPath(d *decls.Decl, imports []decls.Import) *decls.Decl {
	renamed := *d
	renamed.Uses = slices.Clone(d.Uses)
	for k, use := range d.Uses {
		for _, i := range imports {
			if i.Name == use.Name {
				renamed.Uses[k].Name = strconv.Quote(i.Path)
			}
		}
	}
	return &renamed
}

// liveText returns d's text, with any of its names that is declared again elsewhere renamed.
func liveText(d *decls.Decl, scope map[string]*decls.Decl) string {
	if d.IsInit() {
		return strings.Replace(d.Text, d.Names[0], "init", 1)
	}
	var text strings.Builder
	done := 0
	scan(d.Text, func(offset int, tok token.Token, name string) {
		if tok == token.IDENT && len(d.Names) > 1 && name != "_" && scope[name] != d && slices.Contains(d.Names, name) {
			fmt.Fprintf(&text, "%s%s_replaced%d", d.Text[done:offset], name, d.Line)
			done = offset + len(name)
		}
	})
	return text.String() + d.Text[done:]
}

// lineDirective makes the compiler and the runtime report d's cell and line.
func lineDirective(s *sheet, d *decls.Decl) string {
	return fmt.Sprintf("//line /cell %d:%d\n", s.home[d].number, d.Line)
}

func place(cell, line int) string {
	if cell == 0 {
		return "the course's own code"
	}
	return fmt.Sprintf("cell %d, line %d", cell, line)
}

// fits reports whether two answers can share a program. They must mean the same
// by every name, and run the same code at start-up, so that neither can harm the other.
func (u *unit) fits(other *unit) bool {
	for name, file := range u.meanings {
		if theirs, ok := other.meanings[name]; ok && theirs != file {
			return false
		}
	}
	return slices.Equal(u.startUp, other.startUp)
}

// share divides answers among as few programs as it readily can.
func share(units []*unit) [][]*unit {
	var groups [][]*unit
	for _, u := range units {
		i := slices.IndexFunc(groups, func(group []*unit) bool {
			return !slices.ContainsFunc(group, func(other *unit) bool { return !u.fits(other) })
		})
		if i < 0 {
			groups = append(groups, []*unit{u})
		} else {
			groups[i] = append(groups[i], u)
		}
	}
	return groups
}
