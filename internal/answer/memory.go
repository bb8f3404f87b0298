package answer

import (
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check/decls"
)

// A memory is what the kernel GoNB holds between cells. It is never changed, so it can stand for a moment in a run.
type memory struct {
	decls   []*decls.Decl           // in the order in which they ran
	imports map[string]decls.Import // by the kernel's keys
	holed   bool                    // something has been removed, which the rest may need
}

// importKey returns the key under which the kernel holds an import. That of
// math/rand/v2 is "v2", so math/rand joins it, and does not replace it.
func importKey(i decls.Import) string {
	switch {
	case i.Name == ".":
		return ".~" + i.Path
	case i.Alias:
		return i.Name
	}
	return path.Base(i.Path)
}

// head returns the name on which the kernel hangs a group of constants, or a tuple.
func head(d *decls.Decl) string {
	return d.Names[max(0, slices.IndexFunc(d.Names, func(name string) bool { return name != "_" }))]
}

// without returns the memory after "%rm key", and the declaration that has gone, if any.
func (m *memory) without(key string) (*memory, *decls.Decl) {
	next := &memory{m.decls, m.imports, true}
	if _, ok := m.imports[key]; ok {
		next.imports = maps.Clone(m.imports)
		delete(next.imports, key)
		return next, nil
	}
	i := slices.IndexFunc(m.decls, func(d *decls.Decl) bool { return strings.Replace(head(d), ".", "~", 1) == key })
	if i < 0 {
		return m, nil
	}
	next.decls = slices.Delete(slices.Clone(m.decls), i, i+1)
	return next, m.decls[i]
}

// with returns the memory with further declarations in place of those of the same
// names, and the ones that they displace. It returns nil if a name would be declared twice.
func (m *memory) with(imports []decls.Import, added []*decls.Decl) (next *memory, displaced []*decls.Decl) {
	next = &memory{imports: map[string]decls.Import{}}
	maps.Copy(next.imports, m.imports)
	for _, i := range imports {
		next.imports[importKey(i)] = i
	}
	all := slices.Concat(m.decls, added)
	last := decls.Source{Decls: all}.Scope()
	for _, d := range all {
		var lost []string
		for _, name := range d.Names {
			if other := last[name]; other != nil && other != d {
				if other.Kind != d.Kind { // the kernel has a table for each kind
					return nil, nil
				}
				lost = append(lost, name)
			}
		}
		switch {
		case lost == nil, d.Kind == token.VAR && !d.Tuple && len(lost) < len(d.Names):
			next.decls = append(next.decls, d)
		case d.Kind == token.CONST && lost[0] != head(d):
			return nil, nil
		default:
			displaced = append(displaced, d)
		}
	}
	return next, displaced
}

// source returns what the memory holds. Its imports are in the order of their keys.
func (m *memory) source() decls.Source {
	s := decls.Source{Decls: m.decls}
	for _, key := range slices.Sorted(maps.Keys(m.imports)) {
		s.Imports = append(s.Imports, m.imports[key])
	}
	return s
}
