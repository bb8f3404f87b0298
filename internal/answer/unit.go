package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

// A unit is one reading of an answer with all that it needs, ready to compile.
type unit struct {
	Parts   []part   // the answer's comes first
	Mention []string // the names that it uses and does not declare
	Imports []string
	Refusal string // why it may not be run, if it may not
	// Spare says that it lacks start-up code that could matter, so it is only for when that code fails.
	Spare bool

	Flags, Doubts Flags // as in a reading
	Code          string
	Copied        bool

	exercise *course.Exercise
	verdict  verdict
}

// A part is one declaration, as a file of its own, since each has its own imports.
type part struct {
	Names      []string
	Cell, Line int
	File       string
	StartUp    bool // it has code that runs before the answer is called
}

// plan returns the unit for a reading of t, and perhaps a spare one.
func (s *sheet) plan(t *task, r reading) []*unit {
	reached := r.Reach(t.Func)
	all, leftOut := r.Influences(t.Func)
	for _, d := range leftOut {
		r.doubts.add(Flag{Kind: LeftOut, Name: d.Names[0], Cell: s.home[d].Number})
	}
	units := []*unit{s.unit(t, r, all)}
	if len(all) > len(reached) {
		spare := s.unit(t, r, reached)
		spare.Spare, units = true, append(units, spare)
	}
	return units
}

func (s *sheet) unit(t *task, r reading, ds []*decls.Decl) *unit {
	u := &unit{Flags: r.flags, Doubts: r.doubts, Code: s.ownCode(ds), Copied: t.copied(ds[0])}
	if refusal := r.Refuse(t.Func, t.Avoid, s.standIns(t)...); refusal != nil {
		u.Refusal = fmt.Sprintf("%v\nThat is in %s.", refusal, place(s.home[refusal.In].Number, refusal.In.Line))
	}
	for _, d := range ds {
		p := part{Names: d.Names, Cell: s.home[d].Number, Line: d.Line, File: "package main\n", StartUp: r.RunsAtStart(d)}
		text := withoutDirectives(r.Text(d))
		for _, i := range r.Imports(d) {
			if i.Path == "runtime" {
				text = onOneProcessor(text)
			}
			if s.packages.Exports[i.Path] == "" || slices.Contains(s.private, i.Path) && !s.isWorked(d) {
				u.Refusal = cmp.Or(u.Refusal, fmt.Sprintf("There is no package %q.\n%s uses it, in %s.", i.Path, d.Names[0], place(p.Cell, p.Line)))
			}
			u.Imports = append(u.Imports, i.Path)
			p.File += fmt.Sprintf("import %s %q\n", i.Name, i.Path)
		}
		p.File += p.lineDirective() + text + "\n"
		u.Parts, u.Mention = append(u.Parts, p), append(u.Mention, s.words(d)...)
	}
	slices.Sort(u.Mention)
	u.Mention = slices.Compact(u.Mention)
	return u
}

// lineDirective makes the compiler and the runtime report the part's cell and line.
func (p part) lineDirective() string { return fmt.Sprintf("//line /cell %d:%d\n", p.Cell, p.Line) }

func place(cell, line int) string {
	if cell == 0 {
		return "the course's own code"
	}
	return fmt.Sprintf("cell %d, line %d", cell, line)
}

// files returns the distinct files of the parts in the kernel's order, which is by name. Start-up code runs in that order.
func files(parts []part) (texts []string) {
	parts = slices.Clone(parts)
	slices.SortFunc(parts, func(a, b part) int {
		return cmp.Or(strings.Compare(a.Names[0], b.Names[0]), strings.Compare(a.File, b.File))
	})
	for _, p := range parts {
		texts = append(texts, p.File)
	}
	return slices.Compact(texts)
}

func (u *unit) same(other *unit) bool { return slices.Equal(files(u.Parts), files(other.Parts)) }

func (u *unit) startUp() []string {
	return files(slices.DeleteFunc(slices.Clone(u.Parts), func(p part) bool { return !p.StartUp }))
}

// meanings maps each name that u declares to its file.
func (u *unit) meanings() map[string]string {
	meanings := map[string]string{}
	for _, p := range u.Parts {
		for _, name := range p.Names {
			meanings[name] += p.File
		}
	}
	delete(meanings, "_")
	return meanings
}

// fits reports whether two answers can share a program. They must mean the same
// by every name, and run the same code at start-up, so that neither can harm the other.
func (u *unit) fits(other *unit) bool {
	intrudes := func(a, b *unit) bool {
		theirs := b.meanings()
		for name, file := range a.meanings() {
			_, mentioned := slices.BinarySearch(b.Mention, name)
			if theirs[name] != file && (mentioned || theirs[name] != "") {
				return true
			}
		}
		return false
	}
	return u.exercise != other.exercise && slices.Equal(u.startUp(), other.startUp()) && !intrudes(u, other) && !intrudes(other, u)
}

// share divides answers among as few programs as it readily can.
func share(units []*unit) [][]*unit {
	var groups [][]*unit
	for _, u := range units {
		i := slices.IndexFunc(groups, func(group []*unit) bool {
			return !slices.ContainsFunc(group, func(other *unit) bool { return !u.fits(other) })
		})
		if i < 0 {
			groups = append(groups, []*unit{u})
		} else {
			groups[i] = append(groups[i], u)
		}
	}
	return groups
}
