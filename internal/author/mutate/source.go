package mutate

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"

	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/pkg/check/decls"
)

const packageClause = "package main\n"

// gather joins the given cells and the worked answers in one file, which imports only what it uses.
func gather(sheet declare.Sheet) (source string, imports []string) {
	var all decls.Source
	for _, cell := range sheet.Cells {
		all.Decls = append(all.Decls, decls.Split(decls.ReadCell(cell.Text).Declarations).Decls...)
	}
	header, body, scope := packageClause, "", all.Scope()
	for _, d := range all.Decls {
		if last := scope[d.Names[0]]; last == d || last == nil {
			body += d.Text + "\n"
		}
	}
	for name, path := range sheet.Imports(body) {
		header, imports = header+fmt.Sprintf("import %s %q\n", name, path), append(imports, path)
	}
	return header + body, imports
}

// A unit is a file of Go that has passed the type checker.
type unit struct {
	source string
	fset   *token.FileSet
	config *types.Config
	file   *ast.File
	pkg    *types.Package
	info   *types.Info
}

func load(source string, exports gotool.Exports) (*unit, error) {
	fset := token.NewFileSet()
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	return (&unit{fset: fset, config: &types.Config{Importer: importer.ForCompiler(fset, "gc", open)}}).with(source)
}

// with checks another file against the same packages.
func (u *unit) with(source string) (*unit, error) {
	file, err := parser.ParseFile(u.fset, "answers.go", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, err := u.config.Check("main", u.fset, []*ast.File{file}, info)
	return &unit{source, u.fset, u.config, file, pkg, info}, err
}

func (u *unit) offset(pos token.Pos) int { return u.fset.Position(pos).Offset }

func (u *unit) text(node ast.Node) string { return u.source[u.offset(node.Pos()):u.offset(node.End())] }

// mutants returns the different mutants of one function that compile.
func (u *unit) mutants(id, name string) (mutants []Mutant) {
	for _, decl := range u.file.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Recv != nil || f.Name.Name != name {
			continue
		}
		seen := map[string]bool{u.source: true}
		for _, e := range u.edits(f) {
			from := u.offset(e.from)
			source := u.source[:from] + e.text + u.source[u.offset(e.to):]
			if seen[source] {
				continue
			}
			seen[source] = true
			if _, err := u.with(source); err == nil {
				line, _, _ := strings.Cut(source[strings.LastIndexByte(source[:from], '\n')+1:], "\n")
				line, _, _ = strings.Cut(line, " //")
				code := source[u.offset(f.Name.End()) : u.offset(f.End())+len(source)-len(u.source)]
				mutants = append(mutants, Mutant{Exercise: id, Line: strings.TrimSpace(line), Below: u.fset.Position(e.from).Line - u.fset.Position(f.Pos()).Line, name: name, code: code})
			}
		}
	}
	return mutants
}
