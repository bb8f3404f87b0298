package decls

import "go/ast"

// findUses records the names in node that are not local to it, as goimports finds
// them: by the parser alone, since the packages are not yet known. [Source.Resolve] says what each name means.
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
					if id, ok := pair.Key.(*ast.Ident); ok {
						done[id] = true // it may be a field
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
