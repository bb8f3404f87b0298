package decls

import (
	"go/token"
	"slices"
	"strings"
)

// IsInit reports whether d runs at start-up: the kernel treats init_x as init.
func (d *Decl) IsInit() bool {
	return d.Kind == token.FUNC && !strings.Contains(d.Names[0], ".") && (d.Names[0] == "init" || strings.HasPrefix(d.Names[0], "init_"))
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

// Reach is [Program.Reach] with no knowledge of the imported packages.
func (s Source) Reach(name string) []*Decl { return s.Resolve(nil).Reach(name) }

// Reach returns the declaration of name, followed by all that it needs: whatever it
// mentions, the methods of each type reached, and the start-up code that sets a
// variable reached, itself or through its calls. It returns nil if name is not declared.
func (p *Program) Reach(name string) []*Decl {
	own := p.closure(p.scope[name])
	writes := func(d *Decl) []*Decl {
		switch f := p.facts[d]; {
		case slices.Contains(own, d): // code that only tries the answer out is not part of it
			return nil
		case d.IsInit():
			return slices.Concat(f.sets, f.shares)
		default:
			return f.sets
		}
	}
	calls := func(d *Decl) []*Decl {
		return slices.DeleteFunc(slices.Clone(p.facts[d].needs), p.RunsAtStart)
	}
	return p.withStartUp(own, writes, calls, func(*Decl) bool { return true })
}

// Influences returns [Program.Reach], and after it all other start-up code that could change a variable
// reached, with what that needs. Such code is left out, and listed apart, if it has errors or imports what an answer may not.
func (p *Program) Influences(name string) (all, leftOut []*Decl) {
	writes := func(d *Decl) []*Decl { return slices.Concat(p.facts[d].sets, p.facts[d].shares) }
	calls := func(d *Decl) []*Decl { return slices.Concat(p.facts[d].needs, p.facts[d].methods) }
	all = p.withStartUp(p.Reach(name), writes, calls, func(d *Decl) bool {
		needs := p.closure(d)
		if p.Errors(needs) > 0 || p.barred(needs) != nil {
			leftOut = append(leftOut, d)
			return false
		}
		return true
	})
	return all, leftOut
}

// closure returns the roots, and after them all that they mention.
func (p *Program) closure(roots ...*Decl) []*Decl {
	var w walk
	w.visit(roots...)
	for i := 0; i < len(w.found); i++ {
		w.visit(p.facts[w.found[i]].needs...)
		w.visit(p.facts[w.found[i]].methods...)
	}
	return w.found
}

// withStartUp extends reached by the start-up code that leads, along calls, to something that writes one of its variables.
func (p *Program) withStartUp(reached []*Decl, writes, calls func(*Decl) []*Decl, admit func(*Decl) bool) []*Decl {
	writers, callers := map[*Decl][]*Decl{}, map[*Decl][]*Decl{}
	for _, d := range p.live {
		for _, v := range writes(d) {
			writers[v] = append(writers[v], d)
		}
		for _, callee := range calls(d) {
			callers[callee] = append(callers[callee], d)
		}
	}
	var down, up walk
	down.visit(reached...)
	for i, j := 0, 0; i < len(down.found); i++ {
		d := down.found[i]
		down.visit(p.facts[d].needs...)
		down.visit(p.facts[d].methods...)
		for up.visit(writers[d]...); j < len(up.found); j++ {
			writer := up.found[j]
			if p.facts[writer].active && !down.seen[writer] && admit(writer) {
				down.visit(writer)
			}
			up.visit(callers[writer]...)
		}
	}
	return slices.Clip(down.found)
}

// A walk lists declarations in the order in which they are first visited.
type walk struct {
	found []*Decl
	seen  map[*Decl]bool
}

func (w *walk) visit(ds ...*Decl) {
	if w.seen == nil {
		w.seen = map[*Decl]bool{nil: true}
	}
	for _, d := range ds {
		if !w.seen[d] {
			w.seen[d], w.found = true, append(w.found, d)
		}
	}
}
