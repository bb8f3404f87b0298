package show

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Source displays declarations from the course's packages, with their comments.
// A name is that of a function, type, constant or variable, such as
// "montecarlo.Dev", or of a method, such as "mcmc.MH.Step".
func Source(names ...string) {
	code := strings.Join(Map(names, func(name string) string { return Must(declaration(name)) }), "\n\n")
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	displayMarkdown(fence+"go\n"+code+"\n"+fence, code)
}

// declaration finds the text of a name in the folders beside this package's own.
func declaration(qualified string) (string, error) {
	pkg, name, ok := strings.Cut(qualified, ".")
	if !ok || !filepath.IsLocal(pkg) {
		return "", fmt.Errorf("show: Source needs a name such as \"montecarlo.Dev\", not %q", qualified)
	}
	_, self, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(self), "..", pkg)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", fmt.Errorf("show: cannot read the source of package %s: %w", pkg, err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return "", err
		}
		file, err := parser.ParseFile(token.NewFileSet(), entry.Name(), text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return "", err
		}
		for _, decl := range file.Decls {
			if names, doc := declared(decl); slices.Contains(names, name) {
				start := decl.Pos()
				if doc != nil {
					start = doc.Pos()
				}
				return string(text[start-file.FileStart : decl.End()-file.FileStart]), nil
			}
		}
	}
	return "", fmt.Errorf("show: package %s declares no %s", pkg, name)
}

// declared returns the names that decl declares, a method as Type.Method, and its comment.
func declared(decl ast.Decl) (names []string, doc *ast.CommentGroup) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv != nil {
			for node := range ast.Preorder(d.Recv.List[0].Type) {
				if receiver, ok := node.(*ast.Ident); ok {
					return []string{receiver.Name + "." + d.Name.Name}, d.Doc
				}
			}
		}
		return []string{d.Name.Name}, d.Doc
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, s.Name.Name)
			case *ast.ValueSpec:
				names = append(names, Map(s.Names, (*ast.Ident).String)...)
			}
		}
		return names, d.Doc
	}
	return nil, nil
}
