package decls

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"sort"
	"strings"
)

// A Program is a Source in which go/types has found what each name means.
type Program struct {
	scope  map[string]*Decl
	live   []*Decl // those that nothing has replaced, in order
	facts  map[*Decl]*facts
	faulty bool
}

// facts holds what is known of one declaration.
type facts struct {
	text    string
	errors  int
	needs   []*Decl  // what it mentions
	methods []*Decl  // those of its type
	imports []Import // those that it uses
	foreign []string // what it takes from packages, as "pkg.Name" or "pkg.Type.Method"
	unknown []string // the methods that it calls on an interface, or on a type that is not known

	active bool    // it has code that runs at start-up
	sets   []*Decl // the variables that it assigns to
	shares []*Decl // those that it could change in another way, as by passing on a slice
}

// Compiled returns an importer of compiled packages, given the file of each by its import path.
func Compiled(files map[string]string) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
}

// opaque is an importer that knows no package.
type opaque struct{}

func (opaque) Import(string) (*types.Package, error) { return nil, errors.ErrUnsupported }

// Resolve checks the types in s. As goimports does, it passes over an import that
// is not used. A package that cannot be imported, as with a nil importer, is known by its name alone.
func (s Source) Resolve(packages types.Importer) *Program {
	if packages == nil {
		packages = opaque{}
	}
	p := &Program{scope: s.Scope(), facts: map[*Decl]*facts{}}
	for _, d := range s.Decls {
		// The kernel writes each of its init_x as an init, and Go allows many.
		replaced := !slices.ContainsFunc(d.Names, func(name string) bool { return p.scope[name] == d || p.scope[name] == nil || name == "init" })
		if !replaced && p.facts[d] == nil && len(d.Names) > 0 {
			p.live, p.facts[d] = append(p.live, d), &facts{text: d.liveText(p.scope)}
		}
	}

	var text strings.Builder
	text.WriteString("package main\n")
	imports := p.used(s.Imports)
	for _, i := range imports {
		fmt.Fprintf(&text, "import %s %q\n", i.Name, i.Path)
	}
	var written []*Decl
	var starts []int
	for _, d := range p.live {
		if receiver, _, ok := strings.Cut(d.Names[0], "."); ok && p.scope[receiver] != nil {
			owner := p.facts[p.scope[receiver]]
			owner.methods = append(owner.methods, d)
		}
		if d.Broken {
			p.facts[d].errors, p.faulty = 1, true
			continue
		}
		written, starts = append(written, d), append(starts, text.Len())
		text.WriteString(p.facts[d].text + "\n")
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text.String(), parser.SkipObjectResolution)
	p.faulty = p.faulty || err != nil
	r := resolver{Program: p, imports: imports, Info: types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	r.at = func(pos token.Pos) *Decl {
		if i := sort.SearchInts(starts, int(pos-file.FileStart)+1); i > 0 {
			return written[i-1]
		}
		return nil
	}
	config := types.Config{Importer: packages, Error: func(err error) {
		p.faulty = true
		if e, ok := errors.AsType[types.Error](err); ok && r.at(e.Pos) != nil {
			p.facts[r.at(e.Pos)].errors++
		}
	}}
	r.own, _ = config.Check("main", fset, []*ast.File{file}, &r.Info) // each error has been counted
	for _, node := range file.Decls {
		if d := r.at(node.Pos()); d != nil {
			r.study(d, node)
		}
	}
	return p
}

// used returns the last import of each name, if the code uses it, and each dot or blank import.
func (p *Program) used(imports []Import) []Import {
	wanted := map[string]bool{}
	for _, d := range p.live {
		for _, use := range d.Uses {
			wanted[use.Name] = wanted[use.Name] || use.Member != "" && p.scope[use.Name] == nil
		}
	}
	var used []Import
	for _, i := range slices.Backward(imports) {
		if wanted[i.Name] || (i.Name == "." || i.Name == "_") && !slices.Contains(used, i) {
			used, wanted[i.Name] = append(used, i), false
		}
	}
	return used
}

// liveText returns d's text as Go takes it: init_x is init, and a name that is declared again elsewhere is blank.
func (d *Decl) liveText(scope map[string]*Decl) string {
	if len(d.Names) == 1 && d.IsInit() {
		return strings.Replace(d.Text, d.Names[0], "init", 1)
	}
	text := []byte(d.Text)
	for i, offset := range d.offsets {
		if name := d.Names[i]; scope[name] != d && scope[name] != nil {
			copy(text[offset:], "_"+strings.Repeat(" ", len(name)-1))
		}
	}
	return string(text)
}

// Compiles reports whether the whole program is free of errors.
func (p *Program) Compiles() bool { return !p.faulty }

// Errors counts the errors within some of the program's declarations.
func (p *Program) Errors(ds []*Decl) int {
	n := 0
	for _, d := range ds {
		n += p.facts[d].errors
	}
	return n
}

// Text returns one of the program's declarations as the compiler should see it.
func (p *Program) Text(d *Decl) string { return p.facts[d].text }

// Imports returns the imports that one of the program's declarations uses.
func (p *Program) Imports(d *Decl) []Import { return p.facts[d].imports }

// RunsAtStart reports whether one of the program's declarations has code that runs before main, and so could fail there.
func (p *Program) RunsAtStart(d *Decl) bool { return p.facts[d].active }
