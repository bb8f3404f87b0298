package decls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A resolver turns what go/types found into facts.
type resolver struct {
	*Program
	types.Info
	own     *types.Package
	imports []Import
	at      func(token.Pos) *Decl // the declaration that holds a position
}

// study records the facts of d, whose syntax is node.
func (r *resolver) study(d *Decl, node ast.Decl) {
	f := r.facts[d]
	f.active = d.IsInit()
	if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.VAR {
		f.active = slices.ContainsFunc(group.Specs, func(s ast.Spec) bool { return !r.inert(s.(*ast.ValueSpec).Values...) })
	}
	ast.PreorderStack(node, nil, func(n ast.Node, around []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		object := r.Uses[id]
		if _, defines := r.Defs[id]; defines && object == nil {
			return true
		}
		selector, _ := around[len(around)-1].(*ast.SelectorExpr)
		pkg, isPackage := object.(*types.PkgName)
		switch {
		case isPackage && selector != nil:
			f.take(Import{Name: id.Name, Path: pkg.Imported().Path()}, selector.Sel.Name)
		case selector != nil && selector.Sel == id:
			r.studyMember(f, selector)
		case object == nil:
			r.studyUndefined(f, id, around[len(around)-1])
		case object.Pkg() == nil || object.Parent() != object.Pkg().Scope(): // predeclared, local or a field
		case object.Pkg() != r.own:
			f.take(Import{Name: ".", Path: object.Pkg().Path()}, id.Name)
		default:
			other := r.at(object.Pos())
			f.needs = append(f.needs, other)
			if other.Kind == token.VAR {
				r.studyVariable(f, other, id, around)
			}
		}
		return true
	})
}

// take records the use of a name from a package.
func (f *facts) take(from Import, name string) {
	if !slices.Contains(f.imports, from) {
		f.imports = append(f.imports, from)
	}
	f.foreign = append(f.foreign, PackageName(from.Path)+"."+name)
}

// studyMember studies what follows a dot.
func (r *resolver) studyMember(f *facts, x *ast.SelectorExpr) {
	if id, ok := x.X.(*ast.Ident); ok {
		if _, isPackage := r.Uses[id].(*types.PkgName); isPackage {
			return
		}
	}
	selection := r.Selections[x]
	if selection == nil {
		f.unknown = append(f.unknown, x.Sel.Name)
		return
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok {
		return
	}
	receiver := method.Signature().Recv()
	if receiver == nil || types.IsInterface(receiver.Type()) {
		f.unknown = append(f.unknown, x.Sel.Name)
		return
	}
	if method.Pkg() == r.own {
		f.needs = append(f.needs, r.at(method.Pos()))
		return
	}
	for _, t := range []types.Type{receiver.Type(), selection.Recv()} { // they differ if one embeds the other
		if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != r.own {
			f.foreign = append(f.foreign, PackageName(named.Obj().Pkg().Path())+"."+named.Obj().Name()+"."+method.Name())
		}
	}
}

// studyUndefined studies a name that go/types could not place, for want of a package or because of a syntax error.
func (r *resolver) studyUndefined(f *facts, id *ast.Ident, parent ast.Node) {
	other := r.scope[id.Name]
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == id && (other == nil || other.Kind != token.CONST) {
		return // it is a field, most likely
	}
	if other != nil {
		f.needs = append(f.needs, other)
		return
	}
	if selector, ok := parent.(*ast.SelectorExpr); ok && !id.IsExported() {
		f.foreign = append(f.foreign, id.Name+"."+selector.Sel.Name)
	}
	for _, i := range r.imports {
		unknown := func(pkg *types.Package) bool { return pkg.Path() == i.Path && pkg.Scope().Len() == 0 }
		if i.Name == "." && id.IsExported() && slices.ContainsFunc(r.own.Imports(), unknown) {
			f.take(Import{Name: ".", Path: i.Path}, id.Name)
		}
	}
}

// studyVariable finds whether a mention of the variable that v declares can change it.
func (r *resolver) studyVariable(f *facts, v *Decl, part ast.Expr, around []ast.Node) {
	for _, parent := range slices.Backward(around) {
		assigned, exposed := false, false
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			part = parent.(ast.Expr)
			continue
		case *ast.IndexExpr:
			if parent.X == part {
				part = parent
				continue
			}
		case *ast.SelectorExpr:
			if s := r.Selections[parent]; s != nil && s.Kind() == types.FieldVal {
				part = parent
				continue
			}
			exposed = true // to a method
		case *ast.SliceExpr:
			exposed = parent.X == part
		case *ast.UnaryExpr:
			exposed = parent.Op == token.AND
		case *ast.AssignStmt:
			assigned = slices.Contains(parent.Lhs, part)
		case *ast.RangeStmt:
			assigned = parent.X != part
		case *ast.IncDecStmt:
			assigned = true
		case *ast.CallExpr:
			if id, ok := parent.Fun.(*ast.Ident); ok && r.Uses[id] == types.Universe.Lookup("len") {
				return
			}
		}
		if assigned {
			f.sets = append(f.sets, v)
		} else if exposed || !copied(r.TypeOf(part)) {
			f.shares = append(f.shares, v)
		}
		return
	}
}

// copied reports whether a value of type t is sure to share nothing with its copies.
func copied(t types.Type) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() != types.Invalid
}

// inert reports whether values are made without running anything that could fail.
func (r *resolver) inert(values ...ast.Expr) bool {
	for _, value := range values {
		inert := r.Types[value].Value != nil
		switch value := value.(type) {
		case *ast.Ident, *ast.FuncLit:
			inert = true
		case *ast.CompositeLit:
			inert = r.inert(value.Elts...)
		case *ast.KeyValueExpr:
			inert = r.inert(value.Key, value.Value)
		}
		if !inert {
			return false
		}
	}
	return true
}
