package answer

import (
	"go/token"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check/decls"
)

// A sheet is a notebook's Go, with what the course supplies.
type sheet struct {
	cells    []*cell // the student's
	givens   []*cell
	starters []*cell
	tasks    []*task
	packages *shelf
	private  []string
	hasRoles bool        // the cells have kept their ids
	working  func(*cell) // is told of each cell before its types are checked

	home     map[*decls.Decl]*cell
	declared map[string][]*decls.Decl // the student's declarations of each name, in order
	spelt    map[*decls.Decl][]string // what words has found
	kernel   *replay
}

// A task is what must be known of an exercise in order to find its answer.
type task struct {
	ID, Func          string
	Avoid             []string
	Starter, Solution string
	Worked            []string // the functions whose worked answers are to stand in for the student's

	starter, worked *decls.Decl
}

func newSheet(q *query, working func(*cell)) *sheet {
	s := &sheet{
		cells: q.Cells, tasks: q.Tasks, packages: q.Packages, private: q.Private, hasRoles: q.HasRoles, working: working,
		home: map[*decls.Decl]*cell{}, declared: map[string][]*decls.Decl{}, spelt: map[*decls.Decl][]string{},
	}
	adopt := func(c *cell) *cell {
		for _, d := range c.Decls {
			s.home[d] = c
		}
		return c
	}
	for _, c := range s.cells {
		for _, d := range adopt(c.split()).Decls {
			for _, name := range d.Names {
				s.declared[name] = append(s.declared[name], d)
			}
		}
	}
	for _, given := range q.Given {
		s.givens = append(s.givens, adopt(newCell(given)))
	}
	for _, t := range s.tasks {
		starter := adopt(newCell(t.Starter))
		s.starters = append(s.starters, starter)
		t.starter, t.worked = starter.Scope()[t.Func], adopt(newCell(t.Solution)).Scope()[t.Func]
	}
	s.kernel = s.replay()
	return s
}

// words returns the identifiers in d.
func (s *sheet) words(d *decls.Decl) []string {
	if s.spelt[d] == nil {
		s.spelt[d] = identifiers(d.Text)
	}
	return s.spelt[d]
}

// blank reports whether d is an exercise's function as the course supplied it.
func (s *sheet) blank(d *decls.Decl) bool {
	return slices.ContainsFunc(s.tasks, func(t *task) bool {
		return t.starter != nil && d.Kind == token.FUNC && t.Func == d.Names[0] && untouched(d.Text, t.starter.Text)
	})
}

// isWorked reports whether d is a worked answer, token for token.
func (s *sheet) isWorked(d *decls.Decl) bool {
	return slices.ContainsFunc(s.tasks, func(t *task) bool { return t.worked != nil && slices.Equal(tokens(d.Text), tokens(t.worked.Text)) })
}

// attempts lists the attempts at t, in order. Those in text cells count only if no code cell holds any.
func (s *sheet) attempts(t *task) []*decls.Decl {
	all := slices.DeleteFunc(slices.Clone(s.declared[t.Func]), s.blank)
	if code := slices.DeleteFunc(slices.Clone(all), func(d *decls.Decl) bool { return s.home[d].Prose }); len(code) > 0 {
		return code
	}
	return all
}

// maxAttempts is how many attempts that the kernel does not keep are tried for one exercise.
const maxAttempts = 3

// contenders returns the attempts that could be the answer to t: the last that the
// kernel keeps, and then any after it, which the student may have meant instead.
func (s *sheet) contenders(t *task) []*decls.Decl {
	var later []*decls.Decl
	for _, d := range slices.Backward(s.attempts(t)) {
		if c := s.home[d]; !c.Prose && !s.kernel.dropped[c] && s.kernel.removed[d] == nil {
			return append([]*decls.Decl{d}, later...)
		}
		if len(later) < maxAttempts {
			later = append(later, d)
		}
	}
	return later
}

// checkCells returns the cells that check t.
func (s *sheet) checkCells(t *task) []*cell {
	return slices.DeleteFunc(slices.Clone(s.cells), func(c *cell) bool {
		return c.Prose || !strings.Contains(c.Main, ".Check(") || !slices.Contains(identifiers(c.Main), t.Func)
	})
}

// whereabouts returns the flag that says where the attempt d at t was found, if that needs saying.
func (s *sheet) whereabouts(t *task, d *decls.Decl) Flag {
	home, attempts, checks := s.home[d], s.attempts(t), s.checkCells(t)
	last := attempts[len(attempts)-1]
	written := slices.DeleteFunc(slices.Clone(s.declared[t.Func]), s.blank)
	switch {
	case home.Prose:
		return Flag{Kind: Repaired, Cell: home.Number}
	case d != last:
		return Flag{Kind: Superseded, Name: t.Func, Cell: s.home[last].Number}
	case s.hasRoles && home.Role != t.ID && len(written) == 1:
		return Flag{Kind: Moved, Cell: home.Number}
	case len(s.declared[t.Func]) > 1:
		return Flag{Kind: Repeated, Cell: home.Number}
	case len(checks) > 0 && checks[len(checks)-1].Number < home.Number:
		return Flag{Kind: Moved, Cell: home.Number}
	}
	return Flag{}
}

// ownCode returns the text of an answer and what it reaches, less other exercises' answers and what the course supplied.
func (s *sheet) ownCode(reached []*decls.Decl) string {
	texts := []string{reached[0].Text}
	for _, d := range reached[1:] {
		supplied := slices.ContainsFunc(slices.Concat(s.givens, s.starters), func(c *cell) bool { return strings.Contains(c.Declarations, d.Text) })
		if !supplied && !slices.ContainsFunc(s.tasks, func(t *task) bool { return t.Func == d.Names[0] }) {
			texts = append(texts, d.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// copiedTokens is the length from which a function that matches the worked
// answer token for token is unlikely to do so by chance.
const copiedTokens = 60

// copied reports whether the attempt d is the published solution.
func (t *task) copied(d *decls.Decl) bool {
	if t.worked == nil {
		return false
	}
	mine := tokens(d.Text)
	body := len(mine) - len(tokens(t.starter.Text))
	return slices.Equal(mine, tokens(t.worked.Text)) && (body >= copiedTokens || strings.Contains(d.Text, "// BEGIN SOLUTION"))
}
