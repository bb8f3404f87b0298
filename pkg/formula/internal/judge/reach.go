package judge

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
)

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

// reachInstances is enough that a sign is seldom the same on all of them.
const reachInstances = 10

// renamed returns the goal for a writer who names the two states of a move otherwise, as
// x and x′ for x and y: one goal for each way to pair them.
func (g *goal) renamed(n *expr.Node) (goals []*goal) {
	states := func(n *expr.Node) []*expr.Symbol {
		return slices.DeleteFunc(slices.Clone(n.Uses), func(s *expr.Symbol) bool { return s.Kind != expr.State })
	}
	ours, theirs := states(g.Right), states(n)
	if len(ours) != 2 || len(theirs) != 2 || slices.Contains(theirs, ours[0]) && slices.Contains(theirs, ours[1]) {
		return nil
	}
	for first := range 2 {
		if theirs[first] == ours[1] || theirs[1-first] == ours[0] {
			continue
		}
		other := *g
		other.Right = expr.On(expr.At, ours[0], expr.On(expr.At, ours[1], g.Right, expr.Of(theirs[1-first])), expr.Of(theirs[first]))
		goals = append(goals, &other)
	}
	return goals
}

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

func isKronecker(n *expr.Node) bool { return n.Name == "⊗" }

func isCapital(name string) bool { return name != strings.ToLower(name) }

// workedOut reports whether n is as far worked out as the right side of the goal.
func (g *goal) workedOut(n *expr.Node) bool {
	is := func(op expr.Op) func(*expr.Node) bool { return func(n *expr.Node) bool { return n.Op == op } }
	if root := n.Root(); root != nil && (root.Own || root.Usually && !root.Callable()) {
		return false
	}
	for _, test := range [...]func(*expr.Node) bool{is(expr.Derivative), is(expr.Integral), is(expr.Inner), isInverse, isKronecker} {
		usual := slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return s.Usually && !g.Right.DependsOn(s) && s.Body.Has(test) })
		if (usual || through(n, test)) && !g.Right.Has(test) {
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
		return s.Hidden && !g.Right.DependsOn(s) || g.Left.Mentions(s) && !isPlace(s)
	})
}

// isPlace reports whether s only says where, or how many.
func isPlace(s *expr.Symbol) bool {
	return s.Kind == expr.Size || s.Kind == expr.Position || s.Kind == expr.State || s.Kind == expr.Set || s.Kind == expr.Bound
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
	shown := !g.short() && !g.defines() && stated(letters(result.Atoms[len(result.Atoms)-1]))
	said := slices.Clone(j.said)
	slices.SortStableFunc(said, func(a, b saying) int { return a.start - b.start })
	stepped := false
	for _, s := range said {
		subject := g.Left.Root() != nil && slices.ContainsFunc(s.others, func(n *expr.Node) bool { return n.Root() == g.Left.Root() })
		has := func(n *expr.Node) bool {
			more := subject && (g.Left.Op == expr.Index || len(g.Conditions) > 0)
			return g.has(n, s.reading, more) || slices.ContainsFunc(g.renamed(n), func(g *goal) bool { return g.has(n, s.reading, more) }) ||
				len(s.convention) > 0 && g.under(s.convention).has(n, s.reading, more)
		}
		switch {
		case s.misled && shown && line == 0: // what comes after a slip does not show the result
			return 0, nil
		case s.misled && line > 0 && (has(s.node) || g.Left == nil && s.node.Op == expr.Add && slices.ContainsFunc(s.node.Args, has) && s.spoils(has)): // the writer went on to get it wrong
			line = 0
		case s.misled || s.barred || line > 0 && (stepped || !shown):
		case shown:
			if has(s.node) && g.spokenOf(s, subject) {
				stepped = stepped || s.held && g.isStep(s.node) && !stated(s.letters)
				if line == 0 && g.workedOut(s.node) {
					line = s.line
				}
			}
		case slices.ContainsFunc(g.candidates(s), func(n *expr.Node) bool { return g.workedOut(n) && has(n) }):
			if g.spokenOf(s, subject) && (g.short() || g.defines() || !stated(s.letters)) {
				line = s.line
			}
		}
	}
	if shown && !stepped {
		return 0, nil
	}
	return line, nil
}

// spoils reports whether the end of a chain has lost a term that passes the test.
func (s saying) spoils(test func(*expr.Node) bool) bool {
	last := s.others[len(s.others)-1]
	return last != s.node && last.Op == expr.Add && !slices.ContainsFunc(last.Args, test)
}

// under returns the goal as it is in the writer's convention, such as a diffusion at half speed.
func (g *goal) under(convention []expr.Replacement) *goal {
	other := *g
	other.in.Replace = slices.Concat(g.in.Replace, convention)
	return &other
}

// short reports whether the result is as short as 1 or I², and so may turn up by chance.
func (g *goal) short() bool { return len(g.Right.Uses) == 0 || g.Right.Size <= 3 }

// defines reports whether the result gives a meaning to a letter that is left to the writer.
func (g *goal) defines() bool { return g.Left.Root() != nil && g.Left.Root().Usually }

// isStep reports whether n is more than a name, or a side of the result in other dummy letters.
func (g *goal) isStep(n *expr.Node) bool {
	like := func(side *expr.Node) bool {
		return side != nil && side.Size == n.Size && !slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return n.Mentions(s) != side.Mentions(s) })
	}
	return n.Root() == nil && !like(g.Left) && !like(g.Right)
}

// candidates returns a member, and those of its parts that may be the result: the terms of
// one that holds, and for a lone expression its factors too. Each keeps its sign.
func (g *goal) candidates(s saying) []*expr.Node {
	const most = 24
	all := []*expr.Node{s.node}
	for i := 0; i < len(all) && len(all) < most && !g.short() && !g.defines(); i++ {
		m, lone := all[i], g.Left == nil
		if m.Op == expr.Add && (lone || s.held) || lone && (m.Op == expr.Mul || m.Op == expr.Func && m.Name == "min") {
			all = append(all, m.Args...)
		}
	}
	return all[:min(len(all), most)]
}

// spokenOf reports whether a member that has the result's value is said of the right thing.
func (g *goal) spokenOf(s saying, subject bool) bool {
	if g.Left == nil {
		return true
	}
	beside := func(test func(*expr.Node) bool) bool {
		return slices.ContainsFunc(s.others, func(n *expr.Node) bool { return n != s.node && test(n) })
	}
	switch {
	case g.defines():
		return beside(func(n *expr.Node) bool { return n.Root() != nil && (n.Root().Own || n.Root().Usually) })
	case swapsArguments(g.Left, g.Right): // both sides of a balance have its value, so both are needed
		work := relationWork / 4
		balance := &trial{claim: claim{scope: g.scope, sign: "=", work: &work}, situation: situation{Case: g.in}, reading: cmp.Or(s.reading, &expr.Reading{})}
		return beside(func(n *expr.Node) bool {
			return swapsArguments(n, s.node) && balance.agreesWith(inStatesOf(s.node, n), s.node)
		})
	case g.short() || isOrder(g.Sign):
		return subject || beside(g.isLeft)
	}
	return true
}

// swapsArguments reports whether a has only some f(x, y) where b has only f(y, x).
// Products of kernels count as one f, since the way back takes them in the other order.
func swapsArguments(a, b *expr.Node) bool {
	return a.Has(func(call *expr.Node) bool {
		n := len(call.Args)
		if call.Op != expr.Call && call.Op != expr.Apply || n < 2 {
			return false
		}
		back := *call
		back.Args = append(slices.Clone(call.Args[:n-2]), call.Args[n-1], call.Args[n-2])
		in := func(side, part *expr.Node) bool {
			return side.Has(func(m *expr.Node) bool {
				product := m.Op == expr.Apply && part.Op == expr.Apply && m.Args[0].Op == expr.Mul && part.Args[0].Op == expr.Mul
				return expr.Same(m, part) || product && slices.EqualFunc(m.Args[1:], part.Args[1:], sameLetter)
			})
		}
		return in(b, &back) && !in(b, call) && !in(a, &back)
	})
}

// sameLetter reports whether a and b are written as one letter. A state that is not declared is a new symbol in each relation.
func sameLetter(a, b *expr.Node) bool {
	return a.Op == expr.Ref && b.Op == expr.Ref && a.Sym.Name == b.Sym.Name
}

// inStatesOf returns n with each of its states taken to be the one of that letter in model.
func inStatesOf(model, n *expr.Node) *expr.Node {
	for _, own := range n.Uses {
		i := slices.IndexFunc(model.Uses, func(s *expr.Symbol) bool { return s != own && s.Kind == own.Kind && s.Name == own.Name })
		if i >= 0 && (own.Kind == expr.State || own.Kind == expr.Bound) {
			n = expr.On(expr.At, own, n, expr.Of(model.Uses[i]))
		}
	}
	return n
}

// isLeft reports whether n is the left side of the goal in another spelling.
func (g *goal) isLeft(n *expr.Node) bool {
	left := &goal{Result: resolve.Result{Right: g.Left, Conditions: g.Conditions}, scope: g.scope, in: g.in, reading: g.reading}
	lacks := slices.ContainsFunc(g.Left.Uses, func(s *expr.Symbol) bool { return s.Drawn() && !isPlace(s) && !n.DependsOn(s) })
	return !lacks && n.Features&g.Left.Features == g.Left.Features && left.has(n, nil, true)
}
