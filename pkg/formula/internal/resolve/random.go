package resolve

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// mean reads E, Var, Cov or P with its operand.
func (r *Resolver) mean(c *row, a tex.Atom, name string) *expr.Node {
	if members, signs := chain(a.Sub); name == "E" && slices.Equal(signs, []string{"∼"}) && r.kindOf(members[0]) == expr.State {
		// A mean over a law of states is a sum.
		a.Sub = nil
		x := r.global(members[0][0])
		if x == nil {
			r.unknown(members[0]...)
		}
		weight := expr.New(expr.Apply, r.expr(members[1]), expr.Of(x))
		body := expr.New(expr.Mul, weight, r.factor(c))
		return expr.Finish(&expr.Node{Op: expr.Over, Name: "∑", Sym: x, Args: []*expr.Node{body, nil, nil, nil}})
	}
	brackets := c.peek()
	var n *expr.Node
	switch {
	case brackets.Bracketed():
		n = r.bracketedMean(c, a, name)
	case name == "P" || !c.startsFactor():
		r.unknown(a)
	default:
		var p product
		for p.add(r.factor(c), ' '); c.startsFactor() && r.meanOf(c.peek()) == ""; {
			if name != "E" && r.Reading.Choose("operand", c.peek().Start, "", "applying "+name+" to only the factor after it") == 1 {
				break
			}
			p.add(r.factor(c), ' ')
		}
		n = r.statistic(name, []*expr.Node{r.multiplied(p)}, nil)
	}
	if len(a.Sub) > 0 {
		if over := r.global(a.Sub[0]); over != nil && over.Kind == expr.Real && !over.Scalar() {
			fail("$%s$ is not declared random", over.Name)
		}
	}
	if a.Sub != nil && len(n.Laws) > 1 || a.Sub.Has(func(a tex.Atom) bool { return a.Is("|") || a.Is("∣") }) {
		r.gravelyDoubt("the subscript of $%s$ was not read", r.source(a.Stripped()))
	}
	if a.Sup != nil {
		return r.power(n, a.Sup)
	}
	return n
}

// smallP reads a p(…) that is not declared as P(…), or returns nil.
func (r *Resolver) smallP(c *row, a tex.Atom) (n *expr.Node) {
	after := *c
	if r.try(func() { n = r.mean(&after, a, "P") }) != nil {
		return nil
	}
	*c = after
	return n
}

// bracketedMean reads E(…). A power or a second bracket may be inside the mean, as in E(X - m)².
func (r *Resolver) bracketedMean(c *row, a tex.Atom, name string) *expr.Node {
	brackets := c.peek()
	body := r.bars(brackets.Body)
	after := row{c.atoms, c.at + 1}
	compound := body.Index("+", "-") > 0 || body.Index("∑") == 0
	if name == "E" && compound && body.Index("|", "∣") < 0 && (brackets.Sup != nil && !isTranspose(brackets.Sup) || after.peek().Bracketed()) {
		inside := brackets.Sup != nil && !isTranspose(brackets.Sup) || brackets.Text == "("
		ways := []string{"taking the mean of only the bracket", "taking the mean of the bracket with what follows it"}
		if inside {
			slices.Reverse(ways)
		}
		if (r.Reading.Choose("mean", a.Start, ways...) == 0) == inside {
			n := r.factor(c)
			for c.peek().Bracketed() {
				n = expr.New(expr.Mul, n, r.factor(c))
			}
			return r.statistic(name, []*expr.Node{n}, nil)
		}
	}
	c.at++
	if name == "P" && !r.mentionsRandom(brackets.Body) && !brackets.Body.HasRelation() && !brackets.Body.Has(func(a tex.Atom) bool { return r.randomNamesake(a) != nil }) {
		r.unknown(a, brackets)
	}
	n := r.expectation(name, brackets.Body)
	if name == "P" && len(n.Laws) == 0 {
		panic(&Error{Why: "declare $" + r.source(a, brackets) + "$, or what is random in it", Unknown: &a})
	}
	return r.scripts(n, brackets)
}

// expectation reads what stands between the brackets of E, Var, Cov or P.
func (r *Resolver) expectation(name string, body tex.List) *expr.Node {
	body = r.bars(body)
	var given tex.List
	if i := body.Index("|", "∣", ";"); i >= 0 {
		body, given = body[:i], body[i+1:]
	}
	parts, _ := body.Split(",")
	var targets, conditions []*expr.Node
	if name == "P" && body.Index("…") >= 0 && !body.HasRelation() { // P(y_1, …, y_N)
		column := r.tuple(body, "tuple")
		parts, targets = nil, []*expr.Node{expr.New(expr.Observed, column, column)}
	}
	for _, part := range parts {
		if name != "P" {
			targets = append(targets, r.expr(part))
		} else if event := r.event(part); event != nil {
			targets = append(targets, event)
		} else {
			r.unknown(part...)
		}
	}
	events := targets
	if name == "P" {
		targets = []*expr.Node{builtin("and", targets...)}
	}
	if given != nil {
		parts, _ = given.Split(",", ";")
		for _, part := range parts {
			if r.isParameter(part, targets) {
				continue
			}
			if key := strings.TrimSpace(part.Key()); key == "rest" || key == "the rest" || key == "others" {
				conditions = append(conditions, r.theRest(targets[0])...)
			} else if event := r.event(part); event != nil {
				conditions = append(conditions, event)
			}
		}
	}
	if name == "P" {
		return r.probability(events, conditions)
	}
	return r.statistic(name, targets, conditions)
}

// isParameter reports whether what stands after a bar is a fixed symbol that the targets are made from, and so is given already.
func (r *Resolver) isParameter(part tex.List, targets []*expr.Node) bool {
	if len(part) != 1 || part[0].Kind != tex.Letter || !part[0].Bare() || r.local(part.Key()) != nil || r.randomNamesake(part[0]) != nil {
		return false
	}
	s := r.global(part[0])
	return s != nil && s.Drawn() && r.Scope.LawOf(s) == nil && slices.ContainsFunc(targets, func(n *expr.Node) bool { return n.DependsOn(s) })
}

// probability returns that of all the events. For the value of a Gaussian variable, it is the density.
func (r *Resolver) probability(events, conditions []*expr.Node) *expr.Node {
	isGaussian := func(n *expr.Node) bool {
		return n.Op == expr.Observed && n.Args[0].Features&expr.HasBranch == 0 &&
			slices.ContainsFunc(r.lawsOf(n.Args[0]), func(law *expr.Law) bool { return law.Kind == expr.Gaussian })
	}
	if slices.ContainsFunc(events, isGaussian) {
		x := events[0].Args[:1]
		if len(events) > 1 || x[0].Root() == nil {
			fail("only the density of one Gaussian variable is known")
		}
		if x[0].Has(func(n *expr.Node) bool {
			return n.Sym != nil && n.Sym.Law == nil && n.Sym.Body != nil && !isSum(n.Sym.Body)
		}) {
			r.gravelyDoubt("$%s$ was taken to be Gaussian", x[0].Root().Name)
		}
		n := builtin("N", events[0].Args[1], r.statistic("E", x, conditions), r.statistic("Var", x, conditions))
		n.Laws = r.lawsOf(x...)
		return n
	}
	all := builtin("and", events...)
	n := r.statistic("P", []*expr.Node{all}, conditions)
	// In P(yz > 0), where y is the sign of z, y is likely to stand for the label that was seen.
	all.Has(func(step *expr.Node) bool {
		if step.Op != expr.Ref || step.Sym.Body == nil || step.Features&expr.HasBranch == 0 || len(r.lawsOf(step)) == 0 {
			return false
		}
		others := all.Has(func(m *expr.Node) bool {
			return m.Op == expr.Ref && m.Sym != step.Sym && m.Features&expr.HasBranch == 0 && len(r.lawsOf(m)) > 0
		})
		if others && r.Reading.Choose("seen", step.Start, "", "letting $"+step.Sym.Name+"$ vary too") == 0 {
			laws := n.Laws
			n = expr.On(expr.At, step.Sym, n, step)
			n.Laws = laws
		}
		return true
	})
	return n
}

// isSum reports whether n only adds symbols together.
func isSum(n *expr.Node) bool {
	return !n.Has(func(n *expr.Node) bool { return n.Op != expr.Add && n.Op != expr.Ref })
}

// event reads a condition, or a random variable, which stands for its having the
// value in hand. It returns nil for anything that is not random.
func (r *Resolver) event(part tex.List) *expr.Node {
	if part.HasRelation() || len(part) == 1 && part[0].Body.HasRelation() || part.Index("∩", "∪") >= 0 {
		n := r.predicate(part)
		if len(r.lawsOf(n)) == 0 {
			r.gravelyDoubt("a condition is on something that is not declared random")
		}
		return n
	}
	n := r.expr(part)
	subject := part[len(part)-1]
	if len(part) == 1 || len(part) == 2 && part[0].Is("-") {
		// In P(-x), P(x′) and P(x_n), the random x takes the value that is written.
		if s := r.randomNamesake(subject); s != nil && (len(part) == 2 && subject.Sub == nil || !n.DependsOn(s) && len(r.lawsOf(n)) == 0) && subject.Sup == nil {
			return expr.New(expr.Observed, expr.Of(s), n)
		}
	}
	if len(r.lawsOf(n)) == 0 {
		if root := n.Root(); root == nil || !root.Scalar() {
			r.doubt("$%s$ is not declared random", r.source(part...))
		}
		return nil
	}
	return expr.New(expr.Observed, n, n)
}

// randomNamesake returns the random symbol that has the letter of a, or its capital.
func (r *Resolver) randomNamesake(a tex.Atom) *expr.Symbol {
	if a.Kind != tex.Letter {
		return nil
	}
	for _, text := range [...]string{a.Text, strings.ToUpper(a.Text)} {
		s := r.global(tex.Atom{Kind: tex.Letter, Text: text, Font: a.Font})
		if s != nil && (r.Scope.LawOf(s) != nil || s.Body != nil && s.Body.Op == expr.Block && len(r.lawsOf(expr.Of(s))) > 0) {
			return s
		}
	}
	return nil
}

// theRest returns the events that all the other entries of a vector, and the variables that share its law, have the values in hand.
func (r *Resolver) theRest(target *expr.Node) []*expr.Node {
	var rest *expr.Node
	target.Has(func(n *expr.Node) bool {
		if n.Op == expr.Index && len(n.Args) == 2 && len(r.lawsOf(n)) > 0 {
			rest = expr.New(expr.Others, n.Args...)
		}
		return rest != nil
	})
	if rest == nil {
		fail("say what the rest is")
	}
	events := []*expr.Node{expr.New(expr.Observed, rest, rest)}
	for _, s := range r.lawsOf(rest)[0].Members {
		if !rest.DependsOn(s) {
			events = append(events, expr.New(expr.Observed, expr.Of(s), expr.Of(s)))
		}
	}
	return events
}

func (r *Resolver) lawsOf(nodes ...*expr.Node) (laws []*expr.Law) {
	for _, n := range nodes {
		for _, s := range n.Loose {
			if law := r.Scope.LawOf(s); law != nil && !slices.Contains(laws, law) {
				laws = append(laws, law)
			}
		}
	}
	return laws
}

// averaged finishes an expectation, with the laws of what is random in it.
func (r *Resolver) averaged(n *expr.Node) *expr.Node {
	n.Laws = r.lawsOf(n.Args...)
	if len(n.Laws) > 0 {
		r.sawRandom = true
	}
	return expr.Finish(n)
}

func (r *Resolver) statistic(name string, targets, conditions []*expr.Node) *expr.Node {
	of := func(name string, targets ...*expr.Node) *expr.Node {
		n := r.averaged(&expr.Node{Op: expr.Expect, Name: name, Value: float64(len(targets)), Args: slices.Concat(targets, conditions)})
		r.sawIdleMean = r.sawIdleMean || len(n.Laws) == 0
		return n
	}
	root := func(n *expr.Node) *expr.Node { return expr.New(expr.Pow, n, expr.Number(0.5)) }
	switch {
	case name == "Corr" && len(targets) == 2:
		return expr.New(expr.Div, of("Cov", targets...), root(expr.New(expr.Mul, of("Var", targets[0]), of("Var", targets[1]))))
	case name == "Corr" || len(targets) > 2 || len(targets) == 2 && name != "Cov":
		fail("%s does not take %d arguments", name, len(targets))
	case name == "SD":
		return root(of("Var", targets...))
	}
	return of(name, targets...)
}
