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
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/pkg/check/decls"
)

const packageClause = "package main\n"

// gather joins the given cells and the worked answers in one file, which imports only what it uses.
func gather(chapter *course.Chapter) (source string, imports []string, err error) {
	cells := slices.Clone(chapter.Given)
	for _, e := range chapter.Exercises {
		cells = append(cells, e.Solution)
	}
	var header, body strings.Builder
	var specs []*ast.ImportSpec
	used := map[string]bool{}
	for _, cell := range cells {
		text, fset := packageClause+cell, token.NewFileSet()
		file, err := parser.ParseFile(fset, "cell", text, parser.SkipObjectResolution)
		if err != nil {
			return "", nil, err
		}
		specs = append(specs, file.Imports...)
		for _, decl := range file.Decls {
			if d, ok := decl.(*ast.GenDecl); !ok || d.Tok != token.IMPORT {
				fmt.Fprintln(&body, text[fset.Position(decl.Pos()).Offset:fset.Position(decl.End()).Offset])
			}
		}
		for node := range ast.Preorder(file) {
			if s, ok := node.(*ast.SelectorExpr); ok {
				used[types.ExprString(s.X)] = true
			}
		}
	}
	for _, spec := range specs {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has accepted it
		name := decls.PackageName(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if used[name] && !slices.Contains(imports, path) {
			imports = append(imports, path)
			fmt.Fprintf(&header, "import %s %q\n", name, path)
		}
	}
	return packageClause + header.String() + body.String(), imports, nil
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
				mutants = append(mutants, Mutant{Exercise: id, Line: strings.TrimSpace(line), name: name, code: code})
			}
		}
	}
	return mutants
}
