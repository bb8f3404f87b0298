package answer

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check/decls"
)

// A sheet is a notebook's Go, with what the course supplies.
type sheet struct {
	chapter  *course.Chapter
	allowed  allowList
	cells    []*cell // the student's
	defaults []*cell // the given cells and the starters
	home     map[*decls.Decl]*cell

	attempts map[string]*decls.Decl // by function name: the answer to mark, if there is one
	starters map[string]*decls.Decl
	worked   map[string]*decls.Decl
	flags    Flags
}

func readSheet(ch *course.Chapter, nb *notebook.Notebook, allowed allowList) *sheet {
	s := &sheet{
		chapter: ch, allowed: allowed, home: map[*decls.Decl]*cell{},
		attempts: map[string]*decls.Decl{}, starters: map[string]*decls.Decl{}, worked: map[string]*decls.Decl{},
	}
	supplied := func(src string) *cell {
		return s.read(newCell(src))
	}
	for _, given := range ch.Given {
		s.defaults = append(s.defaults, supplied(given))
	}
	for _, e := range ch.Exercises {
		starter := supplied(e.Starter)
		s.defaults = append(s.defaults, starter)
		s.starters[e.Func], s.worked[e.Func] = starter.Scope()[e.Func], supplied(e.Solution).Scope()[e.Func]
	}

	ours := proseOf(ch, course.Sheet)
	s.cells, s.flags = readCells(nb, func(c notebook.Cell) bool { return ours[notebook.Squeeze(c.Source)] || ch.Question(c.Role()) != nil })
	for _, c := range s.cells {
		s.read(c)
	}
	hasRoles := ch.KeepsIDs(nb)
	for _, e := range ch.Exercises {
		s.findAttempt(e, hasRoles)
	}
	return s
}

func (s *sheet) read(c *cell) *cell {
	for _, d := range c.Decls {
		s.home[d] = c
	}
	return c
}

// declared lists the student's declarations of a name, in order.
func (s *sheet) declared(name string) []*decls.Decl {
	var all []*decls.Decl
	for _, c := range s.cells {
		for _, d := range c.Decls {
			if slices.Contains(d.Names, name) {
				all = append(all, d)
			}
		}
	}
	return all
}

// findAttempt picks the last attempt at an exercise. One in a text cell counts
// only if no code cell holds any.
func (s *sheet) findAttempt(e *course.Exercise, hasRoles bool) {
	all := s.declared(e.Func)
	var best *decls.Decl
	attempts := 0
	for _, d := range all {
		if starter := s.starters[e.Func]; starter != nil && untouched(d.Text, starter.Text) {
			continue
		}
		attempts++
		if best == nil || !s.home[d].prose || s.home[best].prose {
			best = d
		}
	}
	if len(all) == 0 {
		s.flags.add(Flag{Kind: Missing, Exercise: e.ID, Name: e.Func})
	}
	if best == nil {
		return
	}
	s.attempts[e.Func] = best
	home := s.home[best]
	switch {
	case home.prose:
		s.flags.add(Flag{Kind: Repaired, Exercise: e.ID, Cell: home.number})
	case hasRoles && home.role != e.ID && attempts == 1:
		s.flags.add(Flag{Kind: Moved, Exercise: e.ID, Cell: home.number})
	case len(all) > 1:
		s.flags.add(Flag{Kind: Repeated, Exercise: e.ID, Cell: home.number})
	}
}

// around returns the cells in rising order of precedence for code in the cell
// at: text cells, later cells, the course's, and then those that Run All would
// have run by then.
func (s *sheet) around(at *cell) (fallback, current []*cell) {
	var later []*cell
	current = slices.Clone(s.defaults)
	for _, c := range s.cells {
		switch {
		case c == at:
		case c.prose:
			fallback = append(fallback, c)
		case c.number > at.number:
			later = append(later, c)
		default:
			current = append(current, c)
		}
	}
	return append(fallback, later...), append(current, at)
}

// view returns the declarations as the attempt at e sees them. Other exercises'
// functions are the attempts that are marked, or else those in worked.
func (s *sheet) view(e *course.Exercise, worked []string) decls.Source {
	var view decls.Source
	fallback, current := s.around(s.home[s.attempts[e.Func]])
	for _, c := range fallback {
		for _, d := range c.Decls {
			if !s.intrudes(d, s.attempts[e.Func]) {
				view.Decls = append(view.Decls, d)
			}
		}
	}
	given := map[string]bool{}
	for _, c := range current {
		for _, d := range c.Decls {
			if len(d.Names) == 0 || d.Broken && given[d.Names[0]] {
				continue // a damaged copy of the course's code
			}
			given[d.Names[0]] = given[d.Names[0]] || c.number == 0
			view.Decls = append(view.Decls, d)
		}
	}
	for _, other := range s.chapter.Exercises {
		d := s.attempts[other.Func]
		if slices.Contains(worked, other.Func) {
			d = s.worked[other.Func]
		}
		if d != nil {
			view.Decls = append(view.Decls, d)
		}
	}
	return view
}

// intrudes reports whether d, from further down the notebook, would join an
// answer unasked: by running at start-up, by hiding max or a package, or as a
// method of one of the course's types.
func (s *sheet) intrudes(d, answer *decls.Decl) bool {
	return d.IsInit() || slices.ContainsFunc(d.Names, func(name string) bool {
		if receiver, method, ok := strings.Cut(name, "."); ok {
			return !strings.Contains(answer.Text, "."+method) &&
				slices.ContainsFunc(s.defaults, func(c *cell) bool { return c.Scope()[receiver] != nil })
		}
		return types.Universe.Lookup(name) != nil || s.allowed.guess(decls.Use{Name: name}) != ""
	})
}

// imports returns the imports that d sees: a path for each name, and the dot imports.
func (s *sheet) imports(d *decls.Decl) (current, fallback map[string]string, dotted []string) {
	collect := func(cells []*cell) map[string]string {
		paths := map[string]string{}
		for _, c := range cells {
			for _, i := range c.Imports {
				paths[i.Name] = i.Path
				if i.Name == "." && !slices.Contains(dotted, i.Path) {
					dotted = append(dotted, i.Path)
				}
			}
		}
		return paths
	}
	far, near := s.around(s.home[d])
	current, fallback = collect(near), collect(far)
	return current, fallback, dotted
}

// ownCode returns the text of a unit, less other exercises' answers and what the course supplied.
func (s *sheet) ownCode(u *unit) string {
	texts := []string{u.reached[0].Text}
	for _, d := range u.reached[1:] {
		supplied := slices.ContainsFunc(s.defaults, func(c *cell) bool { return strings.Contains(c.Declarations, d.Text) })
		if !supplied && s.attempts[d.Names[0]] != d {
			texts = append(texts, d.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// copiedTokens is the length from which a function that matches the worked
// answer token for token is unlikely to do so by chance.
const copiedTokens = 60

// copied reports whether the attempt at e is the published solution.
func (s *sheet) copied(e *course.Exercise) bool {
	d, worked := s.attempts[e.Func], s.worked[e.Func]
	if d == nil || worked == nil {
		return false
	}
	mine := tokens(d.Text)
	body := len(mine) - len(tokens(s.starters[e.Func].Text))
	return slices.Equal(mine, tokens(worked.Text)) && (body >= copiedTokens || strings.Contains(d.Text, "// BEGIN SOLUTION"))
}

// runsAtStart reports whether d has code that runs before any answer is called.
func runsAtStart(d *decls.Decl) bool {
	if d.Kind != token.VAR {
		return d.IsInit()
	}
	// A variable is harmless if its value is written with literals and names alone.
	_, value, _ := strings.Cut(d.Text, "=")
	return strings.ContainsAny(strings.ReplaceAll(value, "[]", ""), "([*/%<")
}
