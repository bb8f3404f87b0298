package sample

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
)

var remarks = []string{"see my notes", "the main step", "checked by hand", "as in the lecture"}

// DisguiseCode returns a copy of some declarations with new names, new comments, and statements
// in another order where that changes nothing. Code that does not parse is returned as it is.
func DisguiseCode(rng *rand.Rand, code string) string {
	const header = "package p\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", header+code, parser.SkipObjectResolution)
	if err != nil {
		return code
	}
	for _, d := range file.Decls {
		if f, ok := d.(*ast.FuncDecl); ok {
			rename(rng, f)
			ast.Inspect(f, reorder)
		}
	}
	slices.Reverse(file.Decls)
	var plain, out strings.Builder
	if err := format.Node(&plain, token.NewFileSet(), file); err != nil {
		return code
	}
	for line := range strings.Lines(strings.TrimPrefix(plain.String(), header)) {
		if indent := len(line) - len(strings.TrimLeft(line, "\t")); indent > 0 && rng.IntN(4) == 0 {
			fmt.Fprintf(&out, "%s// %s\n", line[:indent], remarks[rng.IntN(len(remarks))])
		}
		out.WriteString(line)
	}
	return strings.TrimSpace(out.String())
}

// rename gives a new name to all that a function declares.
func rename(rng *rand.Rand, f *ast.FuncDecl) {
	names, stem := map[string]string{}, []string{"val", "tmp", "my", "q"}[rng.IntN(4)]
	fixed := map[*ast.Ident]bool{f.Name: true}
	declare := func(e ast.Expr) {
		if id, ok := e.(*ast.Ident); ok && id.Name != "_" && names[id.Name] == "" {
			names[id.Name] = fmt.Sprint(stem, len(names)+1)
		}
	}
	ast.Inspect(f, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			for _, id := range n.Names {
				declare(id)
			}
		case *ast.ValueSpec:
			for _, id := range n.Names {
				declare(id)
			}
		case *ast.RangeStmt:
			declare(n.Key)
			declare(n.Value)
		case *ast.AssignStmt:
			for _, e := range n.Lhs {
				if n.Tok == token.DEFINE {
					declare(e)
				}
			}
		case *ast.SelectorExpr:
			fixed[n.Sel] = true
		case *ast.KeyValueExpr:
			if id, ok := n.Key.(*ast.Ident); ok {
				fixed[id] = true
			}
		}
		return true
	})
	for _, id := range identifiers(f) {
		if name := names[id.Name]; name != "" && !fixed[id] {
			id.Name = name
		}
	}
}

func identifiers(root ast.Node) (all []*ast.Ident) {
	for n := range ast.Preorder(root) {
		if id, ok := n.(*ast.Ident); ok {
			all = append(all, id)
		}
	}
	return all
}

// reorder swaps neighbouring statements of a block, if neither sets what the other names.
func reorder(n ast.Node) bool {
	if b, ok := n.(*ast.BlockStmt); ok {
		for i := 1; i < len(b.List); i++ {
			if s, t := b.List[i-1], b.List[i]; leaves(s, t) && leaves(t, s) {
				b.List[i-1], b.List[i] = t, s
				i++
			}
		}
	}
	return true
}

// leaves reports whether s is an assignment or declaration of nothing that t names.
func leaves(s, t ast.Stmt) bool {
	var set []*ast.Ident
	switch s := s.(type) {
	case *ast.DeclStmt:
		set = identifiers(s)
	case *ast.AssignStmt:
		for _, e := range s.Lhs {
			set = append(set, identifiers(e)[0])
		}
	default:
		return false
	}
	return !slices.ContainsFunc(identifiers(t), func(used *ast.Ident) bool {
		return slices.ContainsFunc(set, func(id *ast.Ident) bool { return id.Name == used.Name })
	})
}
