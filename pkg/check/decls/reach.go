package decls

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// findUses records the names in node that are not local to it. The parser's own
// resolution is enough here, and unlike go/types it needs no imported package.
func (d *Decl) findUses(node ast.Node, file *ast.File) {
	outer := func(id *ast.Ident) bool {
		return id.Name != "_" && (id.Obj == nil || id.Obj == file.Scope.Lookup(id.Name))
	}
	done := map[*ast.Ident]bool{}
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			done[n.Name] = true
		case *ast.SelectorExpr:
			done[n.Sel] = true
			d.members = append(d.members, n.Sel.Name)
			if id, ok := n.X.(*ast.Ident); ok && outer(id) {
				done[id] = true
				d.Uses = append(d.Uses, Use{id.Name, n.Sel.Name})
			}
		case *ast.CompositeLit:
			if _, ok := n.Type.(*ast.MapType); ok {
				continue
			}
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					if id, ok := pair.Key.(*ast.Ident); ok && outer(id) {
						done[id] = true
						d.keys = append(d.keys, id.Name)
					}
				}
			}
		case *ast.Ident:
			if !done[n] && outer(n) {
				d.Uses = append(d.Uses, Use{Name: n.Name})
			}
		}
	}
}

// IsInit reports whether d runs at start-up: the kernel treats init_x as init.
func (d *Decl) IsInit() bool {
	return d.Kind == token.FUNC && (d.Names[0] == "init" || strings.HasPrefix(d.Names[0], "init_"))
}

// Scope maps each name to its last declaration.
func (s Source) Scope() map[string]*Decl {
	scope := map[string]*Decl{}
	for _, d := range s.Decls {
		for _, name := range d.Names {
			scope[name] = d
		}
	}
	delete(scope, "_")
	delete(scope, "main") // the kernel's main is scratch code
	return scope
}

// Reach returns the declaration of name, followed by all that it needs: whatever
// it mentions, the methods of each type reached, and any init function that
// mentions a variable reached. It returns nil if name is not declared.
func (s Source) Reach(name string) []*Decl {
	scope := s.Scope()
	attached := map[string][]*Decl{} // to a type its methods, and to a variable its inits
	for _, d := range s.Decls {
		if d.Kind != token.FUNC || scope[d.Names[0]] != d {
			continue
		}
		if receiver, _, ok := strings.Cut(d.Names[0], "."); ok {
			attached[receiver] = append(attached[receiver], d)
		} else if d.IsInit() {
			for _, use := range d.Uses {
				if v := scope[use.Name]; v != nil && v.Kind == token.VAR {
					attached[use.Name] = append(attached[use.Name], d)
				}
			}
		}
	}

	var reached []*Decl
	seen := map[*Decl]bool{nil: true}
	visit := func(ds ...*Decl) {
		for _, d := range ds {
			if !seen[d] {
				seen[d] = true
				reached = append(reached, d)
			}
		}
	}
	visit(scope[name])
	for i := 0; i < len(reached); i++ {
		d := reached[i]
		for _, use := range d.Uses {
			visit(scope[use.Name])
		}
		for _, key := range d.keys {
			if c := scope[key]; c != nil && c.Kind == token.CONST {
				visit(c)
			}
		}
		for _, declared := range d.Names {
			visit(attached[declared]...)
		}
	}
	return slices.Clip(reached)
}
