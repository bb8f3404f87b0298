// Package decls reads a student's Go as the notebook kernel does: as a list of
// top-level declarations, in which a later one replaces an earlier one of the
// same name. It finds what an answer depends on without compiling it.
package decls

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// A Source is a list of imports and declarations, each in the order written.
type Source struct {
	Imports []Import
	Decls   []*Decl
	Broken  bool // it has a syntax error
}

// An Import is one imported package.
type Import struct {
	Name  string // what the code calls it: its alias, ".", or else its own name
	Path  string
	Alias bool // Name was written out
}

// A Decl is one function, method, type or variable, or one group of constants.
type Decl struct {
	Kind   token.Token // FUNC, TYPE, VAR or CONST
	Names  []string    // what it declares; a method is "Type.Method"
	Text   string      // from its keyword to its end
	Whole  string      // as written, with its comment and the rest of its group
	Line   int         // where Text starts, counting from 1
	Broken bool        // it has a syntax error, so Names is a guess and Uses is empty
	Tuple  bool        // its variables take their values from one expression
	Uses   []Use       // the names that it takes from outside itself

	offsets []int // of Names in Text, for variables and constants
}

// A Use is a mention of Name, or of Name.Member.
type Use struct{ Name, Member string }

const identifier = `[\pL_][\pL\pN_]*`

var (
	opening = regexp.MustCompile(`^(package|import|func|type|var|const)\b`)
	// header finds the keyword, receiver type and name in text that does not parse.
	header = regexp.MustCompile(`(?m)^\s*(func|type|var|const)\b\s*(?:\([^)]*?(` + identifier + `)(?:\[.*?\])?\s*\)\s*)?(` + identifier + `)`)
)

// Split reads a Go file, whose package clause is optional. A syntax error
// spoils only the declaration that holds it.
func Split(src string) Source {
	var s Source
	if s.add(src, 1) {
		return s
	}
	s.Broken = true
	// Cut wherever a line opens a declaration, and read the pieces one by one.
	type cut struct{ offset, line int }
	cuts, at := []cut{{0, 1}}, cut{0, 1}
	for line := range strings.Lines(src) {
		if at.offset > 0 && opening.MatchString(line) {
			cuts = append(cuts, at)
		}
		at = cut{at.offset + len(line), at.line + 1}
	}
	cuts = append(cuts, at)
	const span = 8 // a body that is not indented is cut too, so try joining a few pieces
pieces:
	for i := 0; i+1 < len(cuts); i++ {
		for j := i + 1; j < min(i+span, len(cuts)); j++ {
			if s.add(src[cuts[i].offset:cuts[j].offset], cuts[i].line) {
				i = j - 1
				continue pieces
			}
		}
		s.addBroken(src[cuts[i].offset:cuts[i+1].offset], cuts[i].line)
	}
	return s
}

// add appends the declarations of src, which starts at the given line, if it parses.
func (s *Source) add(src string, line int) bool {
	fset := token.NewFileSet()
	if _, err := parser.ParseFile(fset, "", src, parser.PackageClauseOnly); err != nil {
		src = "package main;" + src
	}
	file, err := parser.ParseFile(fset, "", src, parser.ParseComments)
	if err != nil {
		return false
	}
	var whole string
	add := func(kind token.Token, node ast.Node, keyword string, names []string, specs ...ast.Spec) {
		from, to := fset.PositionFor(node.Pos(), false), fset.PositionFor(node.End(), false)
		d := &Decl{Kind: kind, Names: names, Text: keyword + src[from.Offset:to.Offset], Whole: whole, Line: line + from.Line - 1}
		for _, spec := range specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				d.Tuple = len(spec.Names) > 1 && len(spec.Values) == 1
				for _, name := range spec.Names {
					d.offsets = append(d.offsets, len(keyword)+int(name.Pos()-node.Pos()))
				}
			}
		}
		d.findUses(node, file)
		s.Decls = append(s.Decls, d)
	}
	for _, decl := range file.Decls {
		whole = src[start(decl)-file.FileStart : decl.End()-file.FileStart]
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(token.FUNC, decl, "", []string{funcName(decl)})
		case *ast.GenDecl:
			if decl.Tok == token.CONST && len(decl.Specs) > 0 { // iota ties a group together
				add(token.CONST, decl, "", specNames(decl.Specs...), decl.Specs...)
				continue
			}
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ImportSpec); ok {
					s.Imports = append(s.Imports, importOf(spec))
					continue
				}
				add(decl.Tok, spec, decl.Tok.String()+" ", specNames(spec), spec)
			}
		}
	}
	return true
}

// start returns where a declaration begins, with its comment.
func start(decl ast.Decl) token.Pos {
	if f, ok := decl.(*ast.FuncDecl); ok && f.Doc != nil {
		return f.Doc.Pos()
	}
	if g, ok := decl.(*ast.GenDecl); ok && g.Doc != nil {
		return g.Doc.Pos()
	}
	return decl.Pos()
}

func (s *Source) addBroken(src string, line int) {
	m := header.FindStringSubmatchIndex(src)
	if m == nil {
		return
	}
	name := src[m[6]:m[7]]
	if m[4] >= 0 {
		name = src[m[4]:m[5]] + "." + name
	}
	s.Decls = append(s.Decls, &Decl{
		Kind: token.Lookup(src[m[2]:m[3]]), Names: []string{name}, Broken: true,
		Text: strings.TrimSpace(src[m[2]:]), Line: line + strings.Count(src[:m[2]], "\n"),
	})
}

func funcName(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return f.Name.Name
	}
	for node := range ast.Preorder(f.Recv.List[0].Type) {
		if receiver, ok := node.(*ast.Ident); ok {
			return receiver.Name + "." + f.Name.Name
		}
	}
	return "_"
}

func specNames(specs ...ast.Spec) []string {
	var names []string
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func importOf(spec *ast.ImportSpec) Import {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has vouched for it
	if spec.Name != nil {
		return Import{spec.Name.Name, path, true}
	}
	return Import{PackageName(path), path, false}
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// PackageName returns the name of the package at an import path: "rand" for "math/rand/v2".
func PackageName(path string) string {
	path = majorVersion.ReplaceAllString(path, "")
	return path[strings.LastIndex(path, "/")+1:]
}
