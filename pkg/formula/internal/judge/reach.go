package judge

import (
	"errors"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A saying is one member of a statement on the page.
type saying struct {
	node    *expr.Node
	reading *expr.Reading
	letters string
	line    int
	others  []*expr.Node // the other members of its chain
	held    bool         // a relation that it is a side of holds
	barred  bool         // one that it is a side of is crossed, supposed or idle
	start   int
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
	c.read[c.k] = saying{node: t.l, reading: t.reading, held: true}
	c.read[c.k+1] = saying{node: t.r, reading: t.reading, held: true}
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

// Asks returns the results that were asked for before the page, or on it.
func (j *Judgement) Asks() []resolve.Result { return j.After.Scope.Asks }

// Result reads a result in the symbols that were declared before the page.
func (j *Judgement) Result(latex string) (resolve.Result, error) {
	scope := j.before.Extend().Scope
	list, err := scope.Reader.List(latex, 0, len(latex))
	if err != nil {
		return resolve.Result{}, err
	}
	result, unread := (&resolve.Resolver{Scope: scope, Text: latex}).Result(list)
	if unread != nil {
		return result, errors.New(unread.Why)
	}
	return result, nil
}

// A goal is a result, with the situation in which it holds.
type goal struct {
	resolve.Result
	scope   *resolve.Scope
	in      expr.Case
	reading *expr.Reading
}

// settle finds the situation and the reading in which a result holds.
func settle(scope *resolve.Scope, result resolve.Result) (*goal, error) {
	own := situation{Case: expr.Case{Conditions: result.Conditions}}
	g := &goal{Result: result, scope: scope, in: own.Case}
	if result.Left == nil {
		return g, nil
	}
	work := relationWork
	cl := claim{scope: scope, sign: result.Sign, work: &work}
	if isEquals(cl.sign) {
		cl.sign = "="
	} else if !isOrder(cl.sign) {
		g.Left = nil // ←, ≈ or ∝: only its right side is looked for
		return g, nil
	}
	single, pairs := namedCases(scope, result.Left, result.Right)
	why := ""
	for _, s := range slices.Concat([]situation{{}}, single, pairs) {
		for queue := []*expr.Reading{{}}; len(queue) > 0 && work > 0; queue = queue[1:] {
			t := &trial{claim: cl, situation: s.and(own), reading: queue[0], l: result.Left, r: result.Right, status: undecided}
			if t.run(); t.status == agrees {
				g.in, g.reading = t.Case, t.reading
				return g, nil
			}
			if why == "" && t.status != differs {
				why = ": " + t.why
			}
			if queue[0].Taken == nil {
				queue = append(queue, queue[0].Next()...)
			}
		}
	}
	return nil, errors.New("it does not hold" + why)
}

const reachInstances = 6

// has reports whether n has the value of the goal. With more set, it may have other entries too.
func (g *goal) has(n *expr.Node, reading *expr.Reading, more bool) bool {
	work := relationWork / 4
	// Each is evaluated with the symbols of both, so that the same givens shape the instances.
	involved := expr.Case{Replace: g.in.Replace, Conditions: slices.Concat(g.in.Conditions, g.scope.Givens(n, g.Right))}
	mine := newSetting(g.scope, g.reading, involved, &work, g.Right)
	if g.Left != nil {
		mine = newSetting(g.scope, g.reading, involved, &work, g.Right, g.Left)
	}
	if more {
		involved.Conditions = slices.DeleteFunc(involved.Conditions, func(c *expr.Node) bool { return len(resolve.FreeIndices(c)) > 0 })
	}
	queue := []*expr.Reading{{}}
	if reading != nil {
		queue[0].Taken = reading.Taken
	}
	for i := 0; i < len(queue) && i < 6; i++ {
		theirs := newSetting(g.scope, queue[i], involved, &work, n)
		compared := 0
		for k := range reachInstances {
			want := mine.values(g.Right, k)
			if want == nil {
				continue
			}
			got := theirs.values(n, k)
			missing := slices.ContainsFunc(want, func(x float64) bool { return !slices.ContainsFunc(got, func(y float64) bool { return alike(x, y) }) })
			if missing || !more && len(got) != len(want) {
				compared = 0
				break
			}
			compared++
		}
		if compared >= 2 {
			return true
		}
		if i == 0 && reading == nil {
			queue = append(queue, queue[0].Next()...)
		}
	}
	return false
}

// through reports whether a node of n, or of the writer's own definitions in it, passes the test.
func through(n *expr.Node, test func(*expr.Node) bool) bool {
	return n.Has(test) || slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return s.Own && s.Body.Has(test) })
}

func isInverse(n *expr.Node) bool {
	negative := n.Op == expr.Pow && (n.Args[1].Op == expr.Neg || n.Args[1].Value < 0)
	return negative && n.Args[0].Has(func(n *expr.Node) bool {
		return n.Op == expr.Identity || n.Op == expr.Ones || n.Op == expr.Transpose || n.Op == expr.Ref && (len(n.Sym.Dims) > 0 && !n.Sym.Scalar() || n.Sym.Kind == expr.Defined && isCapital(n.Sym.Name))
	})
}

func isCapital(name string) bool { return name != strings.ToLower(name) }

// workedOut reports whether n is as far worked out as the right side of the goal.
func (g *goal) workedOut(n *expr.Node) bool {
	is := func(op expr.Op) func(*expr.Node) bool { return func(n *expr.Node) bool { return n.Op == op } }
	if root := n.Root(); root != nil && root.Own {
		return false
	}
	for _, test := range [...]func(*expr.Node) bool{is(expr.Derivative), is(expr.Integral), is(expr.Inner), isInverse} {
		if through(n, test) && !g.Right.Has(test) {
			return false
		}
	}
	if n.Has(is(expr.Expect)) && !g.Right.Has(is(expr.Expect)) && (g.Right.Features&expr.HasExpectation == 0 || g.Left.Has(is(expr.Expect)) || n.Op == expr.Expect) {
		return false
	}
	return !through(n, func(m *expr.Node) bool {
		s := m.Sym
		if s == nil || m.Op != expr.Ref && m.Op != expr.Call && m.Op != expr.Either || g.Right.Mentions(s) {
			return false
		}
		return s.Hidden && !g.Right.DependsOn(s) || g.Left.Mentions(s) && (s.Kind == expr.Defined && !g.Right.DependsOn(s) || s == g.Left.Root() || replaces(g.in, s))
	})
}

// Reaches returns the line on which the page reaches a result, or 0.
func (j *Judgement) Reaches(result resolve.Result) (line int, err error) {
	g, err := settle(j.After.Scope, result)
	if err != nil {
		return 0, err
	}
	before := j.before.Extend()
	stated := func(letters string) bool {
		return slices.ContainsFunc(before.stated.Get(letters), func(n *expr.Node) bool { return g.has(n, nil, false) })
	}
	isLeft := func(n *expr.Node) bool { return g.Left.Root() != nil && n.Root() == g.Left.Root() }
	shown := len(g.Right.Uses) > 0 && g.Right.Size > 3 && stated(letters(result.Atoms[len(result.Atoms)-1]))
	said := slices.Clone(j.said)
	slices.SortStableFunc(said, func(a, b saying) int { return a.start - b.start })
	stepped := false
	for _, s := range said {
		subject := g.Left != nil && slices.ContainsFunc(s.others, isLeft)
		if s.barred || !g.has(s.node, s.reading, subject && (g.Left.Op == expr.Index || len(g.Conditions) > 0)) {
			continue
		}
		// A result as short as 1 or I² is reached only as the value of its left side.
		short := len(g.Right.Uses) == 0 || g.Right.Size <= 3
		if g.Left != nil && (short || isOrder(g.Sign)) && !subject && !slices.ContainsFunc(s.others, func(n *expr.Node) bool { return g.isLike(n, s.node) }) {
			continue
		}
		fresh := short || !stated(s.letters)
		stepped = stepped || fresh && s.held && s.node.Root() == nil
		if line == 0 && g.workedOut(s.node) && (fresh || shown) {
			line = s.line
		}
	}
	if shown && !stepped {
		return 0, nil
	}
	return line, nil
}

// isLike reports whether n, which is not the member in hand, is the left side of the goal in another spelling.
func (g *goal) isLike(n, member *expr.Node) bool {
	left := &goal{Result: resolve.Result{Right: g.Left, Conditions: g.Conditions}, scope: g.scope, in: g.in, reading: g.reading}
	shares := slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return s.Kind != expr.Size && g.Left.DependsOn(s) })
	return n != member && shares && n.Features&g.Left.Features == g.Left.Features && left.has(n, nil, true)
}
