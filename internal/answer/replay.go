package answer

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check/decls"
)

// A replay is what the kernel would keep if a student chose Run All, and then ran again the cells that had failed.
type replay struct {
	after   map[*cell]*memory // each cell's first run, whether it was dropped or not
	dropped map[*cell]bool    // in its first run
	retried map[*cell]*memory // after the run in which a dropped cell compiled
	end     *memory
	removed map[*decls.Decl]*cell // by %rm or %reset
}

// retries is how many times the cells that failed are run again.
const retries = 3

func (s *sheet) replay() *replay {
	r := &replay{after: map[*cell]*memory{}, dropped: map[*cell]bool{}, retried: map[*cell]*memory{}, removed: map[*decls.Decl]*cell{}}
	m := &memory{}
	for _, c := range slices.Concat(s.deletedGivens(), s.cells) {
		if !c.Prose {
			m = r.obey(m, c)
			next := s.run(m, c)
			if r.dropped[c] = next == nil; next != nil {
				m = next
			}
		}
		r.after[c] = m
	}
	for range retries {
		before := m
		for _, c := range s.cells {
			if r.dropped[c] && r.retried[c] == nil {
				if next := s.run(m, c); next != nil {
					r.retried[c], m = next, next
				}
			}
		}
		if m == before {
			break
		}
	}
	r.end = m
	return r
}

// obey carries out a cell's commands, which take effect even if its Go does not compile.
func (r *replay) obey(m *memory, c *cell) *memory {
	if c.Resets {
		for _, d := range m.decls {
			r.removed[d] = c
		}
		m = &memory{}
	}
	for _, key := range c.Removes {
		var gone *decls.Decl
		m, gone = m.without(key)
		r.removed[gone] = c
	}
	return m
}

// deletedGivens returns the course's cells of declarations that the notebook has lost. They are taken to have run.
func (s *sheet) deletedGivens() []*cell {
	return slices.DeleteFunc(slices.Clone(s.givens), func(given *cell) bool {
		return len(given.Decls) == 0 || slices.ContainsFunc(given.Decls, func(d *decls.Decl) bool { return len(s.declared[d.Names[0]]) > 0 })
	})
}

// run returns the memory after the Go of c has compiled, or nil if it does not. A cell that
// is run again leaves alone what later cells have declared, since those could be run again too.
func (s *sheet) run(m *memory, c *cell) *memory {
	if !c.declares() {
		return m
	}
	if c.Refused || c.Broken || c.main.Broken || len(c.main.Decls) > 1 {
		return nil
	}
	s.working(c)
	held := m.source().Scope()
	var added []*decls.Decl
	mains := c.main.Decls
	for _, d := range c.Decls {
		if later := held[head(d)]; d.Names[0] == "main" {
			mains = append([]*decls.Decl{d}, mains...)
		} else if later == nil || s.home[later].Number <= c.Number {
			added = append(added, d)
		}
	}
	next, displaced := m.with(c.Imports, added)
	if next == nil {
		return nil
	}
	main := emptyMain
	if len(mains) > 0 {
		main = mains[len(mains)-1]
	}
	whole := next.source()
	whole.Decls = append(slices.Clone(whole.Decls), main)
	whole = s.packages.complete(whole)
	if clash(whole) {
		return nil
	}
	if !m.holed && !slices.ContainsFunc(whole.Imports, func(i decls.Import) bool { return i.Name == "." }) {
		before := s.packages.complete(m.source()).Imports
		var changed []string
		for _, i := range whole.Imports {
			if !slices.Contains(before, i) {
				changed = append(changed, i.Name)
			}
		}
		whole.Decls = s.affected(whole.Decls, slices.Concat(added, displaced, []*decls.Decl{main}), changed)
	}
	if !whole.Resolve(s.packages).Compiles() {
		return nil
	}
	return next
}

// emptyMain is the main function of a cell that has none.
var emptyMain = decls.Split("func main() { flag.Parse() }").Decls[0]

// clash reports whether the code uses a name that two of its imports have.
func clash(s decls.Source) bool {
	used, seen := qualifiers(s), map[string]bool{}
	for _, i := range s.Imports {
		if seen[i.Name] && used[i.Name] != nil {
			return true
		}
		seen[i.Name] = true
	}
	return false
}

// affected returns those of all that must be checked again after a change to some declarations
// and imports, with what they need. Checking all after each cell would take time that grows as the square.
func (s *sheet) affected(all, changed []*decls.Decl, imports []string) []*decls.Decl {
	mentioners := map[string][]*decls.Decl{}
	for _, d := range all {
		for _, word := range s.words(d) {
			mentioners[word] = append(mentioners[word], d)
		}
	}
	for _, name := range imports {
		changed = append(changed, mentioners[name]...)
	}
	changed = spread(changed, func(d *decls.Decl) (next []*decls.Decl) {
		for _, name := range owners(d) {
			next = append(next, mentioners[name]...)
			delete(mentioners, name)
		}
		return next
	})
	return s.needed(all, changed...)
}

// needed returns, in their order, those of all that the roots may need. It goes by spelling alone, so it errs towards too many.
func (s *sheet) needed(all []*decls.Decl, roots ...*decls.Decl) []*decls.Decl {
	named := map[string][]*decls.Decl{}
	for _, d := range all {
		for _, name := range owners(d) {
			named[name] = append(named[name], d)
		}
	}
	wanted := map[*decls.Decl]bool{}
	spread(roots, func(d *decls.Decl) (next []*decls.Decl) {
		wanted[d] = true
		for _, word := range s.words(d) {
			next = append(next, named[word]...)
			delete(named, word)
		}
		return next
	})
	return slices.DeleteFunc(slices.Clone(all), func(d *decls.Decl) bool { return !wanted[d] })
}

// owners returns the names by which other code can reach d. A method is reached by its type's.
func owners(d *decls.Decl) []string {
	if receiver, _, ok := strings.Cut(d.Names[0], "."); ok {
		return []string{receiver}
	}
	return d.Names
}

// spread returns the roots and all that next leads to from them, each once.
func spread(roots []*decls.Decl, next func(*decls.Decl) []*decls.Decl) (found []*decls.Decl) {
	seen := map[*decls.Decl]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !seen[d] {
			seen[d], found, queue = true, append(found, d), append(queue, next(d)...)
		}
	}
	return found
}
