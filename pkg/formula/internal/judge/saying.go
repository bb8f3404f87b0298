package judge

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A saying is one member of a statement on the page.
type saying struct {
	node       *expr.Node
	reading    *expr.Reading
	convention []expr.Replacement // of hidden symbols, under which it holds
	letters    string
	line       int
	others     []*expr.Node // the other members of its chain
	held       bool         // a relation that it is a side of holds
	barred     bool         // one that it is a side of is crossed, supposed or idle
	misled     bool         // it is the left side of a slip, so the writer takes it for something else
	start      int
}

// letters spells what a list is made of, whatever the order and the numbers.
func letters(list tex.List) string {
	var all []string
	list.Walk(func(a *tex.Atom) {
		if a.Named() && a.Text != "T" && !strings.Contains("ijklmn", a.Text) {
			all = append(all, a.Text)
		}
	})
	slices.Sort(all)
	return strings.Join(all, "")
}

func (s *State) state(letters string, n *expr.Node) {
	earlier := s.stated.Get(letters)
	s.stated.Set(letters, slices.Concat([]*expr.Node{n}, earlier[:min(len(earlier), 5)]))
}

// remember notes the sides of a relation that holds, under the reading that made it.
func (c *chain) remember(t *trial) {
	if c.read == nil {
		c.read = map[int]saying{}
	}
	convention := slices.DeleteFunc(slices.Clone(t.Replace), func(r expr.Replacement) bool { return !r.Old.Hidden && !r.Old.Usually })
	if len(convention) == 0 { // a chain keeps to one
		convention = c.read[c.k].convention
	}
	c.read[c.k] = saying{node: t.l, reading: t.reading, convention: convention, held: true}
	c.read[c.k+1] = saying{node: t.r, reading: t.reading, convention: convention, held: true}
}

// record notes the members of the statement, for finding which results are reached.
func (c *chain) record() {
	st := c.st
	var said []saying
	var nodes []*expr.Node
	for k, m := range st.Members {
		s := c.read[k]
		if s.node == nil {
			found, err := c.resolver(nil).Sides(m.List)
			if err != nil {
				c.recordLaw(m.List)
				continue
			}
			s.node = found[0]
		}
		s.letters, s.start = letters(m.List), spanOf(m.List).Start
		if s.line = c.page.Line(s.start); k > 0 {
			s.line = c.page.Line(st.Signs[k-1].Start)
		}
		if at := max(k-1, 0); len(st.Signs) > 0 {
			o := st.outcomes[at]
			s.barred = o.Verdict == Fails || o.Follows > 0 || c.member(at).Key() == c.member(at+1).Key() || st.Signs[at].Text == "≠"
		}
		s.misled = k < len(st.Signs) && (st.outcomes[k].Verdict == Fails || st.outcomes[k].Follows > 0)
		said, nodes = append(said, s), append(nodes, s.node)
	}
	if head, err := c.resolver(nil).Sides(st.head); st.earlier != nil && err == nil {
		nodes = append(head, nodes...)
	}
	for _, s := range said {
		s.others = nodes[:min(len(nodes), 8)]
		c.said = append(c.said, s)
	}
}

// recordLaw notes the mean and the variance, if a member is a law N(m, v).
func (c *chain) recordLaw(list tex.List) {
	if len(list) != 2 || list[0].Text != "N" || !list[1].Bracketed() {
		return
	}
	parts, _ := list[1].Body.Split(",")
	for _, part := range parts {
		if nodes, err := c.resolver(nil).Sides(part); err == nil && len(parts) == 2 {
			start := spanOf(part).Start
			c.said = append(c.said, saying{node: nodes[0], letters: letters(part), line: c.page.Line(start), start: start})
		}
	}
}
