package answer

import (
	"slices"

	"github.com/cribbook/crib/pkg/check/decls"
)

// A reading is one way to take an attempt: a program that holds it.
type reading struct {
	*decls.Program
	flags  Flags // to be raised if it is the one that counts
	doubts Flags // to be raised if it counts and does not pass
}

// units returns each distinct reading of each contender for t, the kernel's own first.
func (s *sheet) units(t *task) []*unit {
	var units []*unit
	for _, d := range s.contenders(t) {
		s.working(s.home[d])
		readings := s.kept(t, d)
		if readings == nil {
			readings = s.salvage(t, d)
		}
		for _, r := range readings {
			r.flags = append(Flags{s.whereabouts(t, d)}, r.flags...)
			for _, u := range s.plan(t, r) {
				if !slices.ContainsFunc(units, u.same) {
					units = append(units, u)
				}
			}
		}
	}
	return units
}

// kept returns the readings of the attempt d that the kernel would make: at
// each of its check cells, and after the whole notebook has run.
func (s *sheet) kept(t *task, d *decls.Decl) []reading {
	home, k := s.home[d], s.kernel
	first, flags := k.after[home], Flags{}
	if k.dropped[home] {
		first, flags = k.retried[home], Flags{{Kind: OutOfOrder, Cell: home.Number}}
	}
	if home.Prose || first == nil || !slices.Contains(first.decls, d) {
		return nil
	}
	var readings []reading
	read := func(m *memory, at int) bool {
		if !slices.Contains(m.decls, d) {
			return false
		}
		r := reading{Program: s.resolve(t, d, m.source()), flags: slices.Clone(flags)}
		reached := r.Reach(t.Func)
		if m != first && r.Errors(reached) > 0 {
			return false
		}
		for _, needed := range reached[1:] {
			if c := s.droppedVersion(needed); c != nil && c.Number < at {
				r.flags.add(Flag{Kind: Superseded, Name: needed.Names[0], Cell: c.Number})
			} else if c != nil {
				r.doubts.add(Flag{Kind: Superseded, Name: needed.Names[0], Cell: c.Number})
			}
		}
		readings = append(readings, r)
		return true
	}
	checks := slices.DeleteFunc(s.checkCells(t), func(c *cell) bool { return c.Number < home.Number || k.dropped[home] })
	for _, c := range checks {
		read(k.after[c], c.Number)
	}
	checked := len(readings) > 0
	if !checked {
		read(first, home.Number)
	}
	if lasts := read(k.end, home.Number); !checked && (!lasts || len(checks) > 0) {
		for _, needed := range readings[0].Reach(t.Func) {
			if c := k.removed[needed]; c != nil {
				for i := range readings {
					readings[i].flags.add(Flag{Kind: Removed, Name: needed.Names[0], Cell: c.Number})
				}
				break
			}
		}
	}
	return readings
}

// droppedVersion returns the first cell below d that declares its name again and is dropped, or nil.
func (s *sheet) droppedVersion(d *decls.Decl) *cell {
	for _, other := range s.declared[d.Names[0]] {
		if c := s.home[other]; c.Number > s.home[d].Number && s.kernel.dropped[c] && s.kernel.retried[c] == nil && other.Text != d.Text {
			return c
		}
	}
	return nil
}

// resolve checks the types of a source that holds the attempt d, with the worked answers that t asks for.
func (s *sheet) resolve(t *task, d *decls.Decl, source decls.Source) *decls.Program {
	if worked := s.standIns(t); worked != nil {
		source.Decls = s.supply(slices.Concat(source.Decls, worked), declarationsOf(slices.Concat(s.starters, s.givens)), worked...)
	}
	// What the answer itself asks of a package decides which package a name means.
	source.Imports = s.packages.complete(decls.Source{Imports: source.Imports, Decls: s.needed(source.Decls, d)}).Imports
	return s.packages.complete(source).Resolve(s.packages)
}

// standIns returns the worked answers that replace the student's in t.
func (s *sheet) standIns(t *task) (worked []*decls.Decl) {
	for _, other := range s.tasks {
		if other.worked != nil && slices.Contains(t.Worked, other.Func) {
			worked = append(worked, other.worked)
		}
	}
	return worked
}
