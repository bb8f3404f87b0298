package judge

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

type resultOf = resolve.Result

// A record is what was tried on the way to a verdict.
type record struct {
	trials  []*trial   // in which the claim was false, the general one first
	doubt   expr.Doubt // raised by conditions
	example bool       // the claim is about the writer's own arrays of numbers
	premise *trial     // where the statement before ⇒ is true
}

// search looks for a situation in which a claim is true. If there is none, it returns the general trial.
func (c *chain) search(cl claim) (*trial, record) {
	var rec record
	first := cl.read(&expr.Reading{}, situation{})
	bases := []situation{{}}
	if first.status != unreadable && (first.constant || cl.sign == "∝") {
		var sure bool
		if bases, sure = c.variables(first); len(bases) == 0 {
			first.why = "say what the variable is, with `variable` in a let block"
			return first, rec
		}
		if !sure {
			return c.inEveryVariable(cl, bases)
		}
	}
	for _, base := range bases {
		t := cl.try(base)
		if t.status == agrees {
			return t, rec
		}
		rec.trials = append(rec.trials, t)
	}
	general := rec.trials[0]
	if general.status == unreadable || general.status == undecided && !general.touches && general.instances > 0 {
		return general, rec
	}
	if s, ok := c.workedExample(general); ok {
		if t := cl.try(s); t.status == agrees || t.status == differs && (isNumeral(t.l) || isNumeral(t.r)) {
			return t, record{trials: []*trial{t}, premise: t, example: true}
		}
	}
	premise, situations := c.situations(general, &rec.doubt)
	for i, s := range situations {
		if s.upTo = bases[0].upTo; *cl.work <= 0 {
			rec.doubt.Raise(expr.Doubt{Why: "not every case could be tried within the limit of work", Grave: true})
			break
		}
		switch t := cl.try(s); {
		case t.status == agrees && s.isOneSide() && c.st.generalises():
			rec.doubt.Raise(expr.Doubt{Why: "only " + s.name, Grave: true})
		// Where both sides are 0, as gradients are at an optimum, any multiple would agree.
		case t.status == agrees && !(t.vanishes && !t.l.IsConst(0) && !t.r.IsConst(0)):
			return t, rec
		case t.status == agrees && (s.supposed || s.Cues != nil && (t.l.Features|t.r.Features)&expr.HasDerivative == 0):
			rec.doubt.Raise(expr.Doubt{Why: "both sides are 0 " + s.name, Grave: true})
		case t.status == differs:
			if rec.trials = append(rec.trials, t); i == premise {
				rec.premise = t
			}
		case t.status == undecided && i == premise:
			rec.doubt.Raise(expr.Doubt{Why: "no instance was found on which what it follows from is true", Grave: true})
		case t.status == undecided && !strings.Contains(t.why, "conditions") && general.status == differs, t.status == agrees:
		case t.status == undecided && !s.paired:
			rec.doubt.Raise(expr.Doubt{Why: "it could not be tried " + s.name})
		}
	}
	if t := c.withoutConstants(general); t != nil {
		return t, rec
	}
	for _, s := range c.faintlyCued(general) {
		if s.upTo = bases[0].upTo; cl.try(s).status == agrees {
			rec.doubt.Raise(expr.Doubt{Why: "it is true " + s.name + ": say so before it, if that is meant", Grave: true})
		}
	}
	return general, rec
}

// inEveryVariable judges a claim up to a constant when nothing says what the variable is.
func (c *chain) inEveryVariable(cl claim, bases []situation) (*trial, record) {
	var held, failed []*trial
	var t *trial
	for _, base := range bases {
		switch t = cl.try(base); t.status {
		case agrees:
			held = append(held, t)
		case differs:
			failed = append(failed, t)
		}
	}
	switch {
	case len(held) > 0 && len(failed) == 0:
		return held[0], record{}
	case len(held) > 0:
		t.status, t.why = undecided, "it is true only "+held[0].words()+": say what the variable is, with `variable` in a let block"
	case len(failed) > 0:
		t = failed[0]
	}
	return t, record{trials: []*trial{t}}
}

// variables returns the sets of symbols in which a claim may be meant up to a
// constant. It is not sure if they are merely all the symbols of the right side.
func (c *chain) variables(t *trial) (bases []situation, sure bool) {
	involved := func(v *expr.Node) bool { return t.l.DependsOn(v.Root()) || t.r.DependsOn(v.Root()) }
	offer := func(vs ...*expr.Node) {
		if len(vs) > 0 && len(bases) < 6 && !slices.ContainsFunc(bases, func(s situation) bool { return slices.EqualFunc(s.upTo, vs, expr.Same) }) {
			bases = append(bases, situation{upTo: vs})
		}
	}
	declared := slices.DeleteFunc(slices.Clone(c.scope.Variables), func(v *expr.Node) bool { return !involved(v) })
	offer(declared...)
	before, after := c.resolver(nil).Variables(c.st.head)
	before = slices.DeleteFunc(before, func(v *expr.Node) bool { return !involved(v) })
	if offer(before...); len(declared) == 0 {
		for _, v := range slices.Concat(before, after) {
			if t.r.DependsOn(v.Root()) {
				offer(v)
			}
		}
	}
	if len(bases) > 0 {
		return bases, true
	}
	for _, s := range t.r.Uses {
		if s.Drawn() && s.Kind != expr.Size && !s.Callable() {
			offer(expr.Of(s))
		}
	}
	return bases, false
}

// withoutConstants returns a trial in which a log-likelihood is true once its constant terms are dropped, or nil.
func (c *chain) withoutConstants(t *trial) *trial {
	head := c.st.head
	if t.status != differs || t.sign != "=" || t.upTo != nil || len(head) == 0 || t.l.Features&expr.HasLog == 0 && t.r.Features&expr.HasLog == 0 {
		return nil
	}
	named := slices.Contains([]string{"log", "ln", "ℓ", "l", "L", "LL", "J"}, head[0].Text) && (len(head) < 2 || head[1].Kind != tex.Frac)
	if !named && !anyListed("likelihood* loglik* posterior", c.st.before) {
		return nil
	}
	bases, sure := c.variables(t)
	if !sure {
		return nil
	}
	for _, base := range bases {
		varies := func(n *expr.Node) bool {
			return slices.ContainsFunc(base.upTo, func(v *expr.Node) bool { return n.DependsOn(v.Root()) })
		}
		// A constant term that is there, and wrong, was not dropped.
		if allTerms(t.r, varies) {
			if dropped := t.try(base); dropped.status == agrees {
				return dropped
			}
		}
	}
	return nil
}

// allTerms reports whether each term of a sum passes the test, with brackets multiplied out.
func allTerms(n *expr.Node, test func(*expr.Node) bool) bool {
	each := func(n *expr.Node) bool { return allTerms(n, test) }
	switch {
	case n.Op == expr.Add:
		return !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !each(arg) })
	case n.Op == expr.Neg, n.Op == expr.Over && n.Name == "∑":
		return each(n.Args[0])
	case n.Op == expr.Mul:
		return slices.ContainsFunc(n.Args, each)
	}
	return test(n)
}

func (s situation) and(other situation) situation {
	return situation{name: s.name + " and " + other.name, paired: true, Case: expr.Case{
		Conditions: slices.Concat(s.Conditions, other.Conditions), Replace: slices.Concat(s.Replace, other.Replace)}}
}

// bears reports whether a case could make a difference to the expressions.
func bears(c expr.Case, nodes ...*expr.Node) bool {
	uses := func(s *expr.Symbol) bool {
		return slices.ContainsFunc(nodes, func(n *expr.Node) bool { return n.DependsOn(s) })
	}
	return slices.ContainsFunc(c.Replace, func(r expr.Replacement) bool { return uses(r.Old) }) ||
		slices.ContainsFunc(c.Conditions, func(n *expr.Node) bool {
			return slices.ContainsFunc(n.Uses, func(s *expr.Symbol) bool { return uses(s) && (s.Kind != expr.Size || n.Mentions(s)) })
		})
}

// namedCases returns the cases of the let blocks that bear on the expressions, and then each pair of them.
func namedCases(scope *resolve.Scope, nodes ...*expr.Node) (single, pairs []situation) {
	for _, c := range slices.Backward(scope.Cases) {
		if s := (situation{name: c.Name, Case: c}); bears(c, nodes...) {
			for _, other := range single {
				pairs = append(pairs, other.and(s))
			}
			single = append(single, s)
		}
	}
	return single, pairs[:min(len(pairs), 10)]
}

// A paragraph that has had fewer words than this, such as "Hence", carries on the one before.
const fewWords = 6

// cued returns the scope without the cases that wait for a word which the paragraph lacks.
// To say that something is a number is to speak of a special case, and needs no cue.
func (c *chain) cued(t *trial) *resolve.Scope {
	if isNumeral(t.r) && c.st.givesNumber() {
		return c.scope
	}
	words, scope := slices.Concat(c.st.nearby, c.st.before), *c.scope
	if len(c.st.nearby) < fewWords {
		words = append(words, c.st.previous...)
	}
	if !c.st.block.Display || anyListed("if when whenever for by since because as", c.st.after[:min(len(c.st.after), 1)]) {
		words = append(words, c.st.after...)
	}
	scope.Cases = slices.DeleteFunc(slices.Clone(scope.Cases), func(s expr.Case) bool { return !isCued(s, words) })
	return &scope
}

// faintlyCued returns the cases that only the paragraph before, or a "where" after the formula, have a cue for.
// They may still be meant.
func (c *chain) faintlyCued(t *trial) (cases []situation) {
	now, words := c.cued(t).Cases, c.st.previous
	if anyListed(addingWords, c.st.after[:min(len(c.st.after), 1)]) {
		words = slices.Concat(words, c.st.after)
		for _, later := range c.following(c.index) {
			if later.sentence == c.st.sentence {
				words = append(words, later.after...)
			}
		}
	}
	for _, s := range c.scope.Cases {
		stillCued := slices.ContainsFunc(now, func(other expr.Case) bool { return other.Name == s.Name })
		if !stillCued && bears(s, t.l, t.r) && isCued(s, words) {
			cases = append(cases, situation{name: s.Name, Case: s})
		}
	}
	return cases
}

func isCued(s expr.Case, words []string) bool {
	return s.Cues == nil || anyListed(strings.Join(s.Cues, "* ")+"*", words)
}

// situations returns those in which a claim that is false in general may be
// meant, and which of them is the premise of an implication, or -1.
func (c *chain) situations(t *trial, doubt *expr.Doubt) (premise int, all []situation) {
	named, pairs := namedCases(c.cued(t), t.l, t.r)
	all, premise = slices.Clone(named), -1
	var near []situation
	for _, other := range c.conditions() {
		close := other.paragraph == c.st.paragraph
		s, ok := c.condition(other, t, doubt)
		if !ok || !close && other.numerical(s) {
			continue
		}
		if c.st.Implied && c.index > 0 && other == c.statements[c.index-1] {
			premise = len(all)
		} else if close && (slices.ContainsFunc(s.Conditions, func(n *expr.Node) bool { return len(resolve.FreeIndices(n)) < len(n.Uses) }) || len(s.Replace) > 0) {
			doubt.Raise(expr.Doubt{Why: "it may rest on more than $" + c.sourceOf(other) + "$"})
		}
		s.supposed = close && other.cue == supposing && !s.setsDerivative()
		if all = append(all, s); close {
			near = append(near, s)
		}
	}
	if len(near) > 1 {
		together := near[0]
		for _, s := range near[1:] {
			together = together.and(s)
		}
		all = append(all, together)
	}
	if free := t.indices(); len(free) == 2 {
		apart := situation{name: "for $" + free[0].Name + ` \ne ` + free[1].Name + "$"}
		apart.Conditions = []*expr.Node{expr.Named(expr.Compare, "≠", expr.Of(free[0]), expr.Of(free[1]))}
		if anyListed("diagonal off distinct differ* independen* cross other otherwise elsewhere", slices.Concat(c.st.nearby, c.st.after)) {
			all = append(all, apart)
		}
	}
	for _, s := range named[:min(len(named), 3)] {
		for _, other := range near[:min(len(near), 2)] {
			pairs = append(pairs, s.and(other))
		}
	}
	return premise, append(all, pairs...)
}

// setsDerivative reports whether a supposition is that of an optimum, where a gradient and all its multiples vanish.
func (s situation) setsDerivative() bool {
	return slices.ContainsFunc(s.Conditions, func(n *expr.Node) bool { return n.Features&expr.HasDerivative != 0 })
}

// isOneSide reports whether a situation is one side of an inequality, as each case of an argument by cases is.
func (s situation) isOneSide() bool {
	return slices.ContainsFunc(s.Conditions, func(n *expr.Node) bool { return n.Op == expr.Compare && isOrder(n.Name) })
}

// numerical reports whether a supposition gives a symbol a number, as an example does.
func (st *statement) numerical(s situation) bool {
	last := st.Members[len(st.Members)-1].List
	return st.Signs[0].Text == "=" && len(st.head) == 1 && !last.Has(func(a tex.Atom) bool { return a.Named() })
}

// conditions returns the statements that may be conditions of the one in hand.
func (c *chain) conditions() (all []*statement) {
	for _, later := range c.following(c.index) {
		if len(later.Signs) > 0 && later.Signs[0].Text == "∼" && later.paragraph == c.st.paragraph && later.sentence != c.st.sentence ||
			len(later.Signs) > 0 && len(all) < 4 && later.sentence == c.st.sentence && later.clause == c.st.clause && !later.Implied &&
				(later.cue == supposing || later.cue == adding || later.Signs[0].Text == "∼" || later.Aside && later.block == c.st.block && !isEquals(later.Signs[0].Text)) &&
				(later.supposed || !later.done && c.claim(later.head, later.Signs[0].Text, later.Members[1].List).mayBeFalse()) {
			all = append(all, later)
		}
	}
	return append(all, c.supposed...)
}

func (cl claim) mayBeFalse() bool {
	return cl.sign != "=" && !isOrder(cl.sign) || cl.try(situation{}).status != agrees
}

// atoms returns a statement as one row.
func (st *statement) atoms() tex.List {
	list := slices.Clone(st.Members[st.from].List)
	for k := st.from; k < len(st.Signs); k++ {
		sign := st.Signs[k]
		if isEquals(sign.Text) {
			sign.Text = "="
		}
		list = append(append(list, sign), st.Members[k+1].List...)
	}
	return list
}

func (c *chain) sourceOf(st *statement) string { return c.source(st.atoms()) }

// condition reads a supposition. It is not ok if it cannot be read, or has no bearing on the trial.
func (c *chain) condition(st *statement, t *trial, doubt *expr.Doubt) (s situation, ok bool) {
	if root := t.l.Root(); st.Signs[0].Text == "←" && root != nil && root.Hidden {
		return s, false // an update rule does not change what the question asks for
	}
	r := c.resolver(nil)
	s.name = "where $" + c.sourceOf(st) + "$"
	conditions, err := r.Condition(st.atoms())
	if err != nil || st.Listed {
		subject, err := c.resolver(nil).Sides(st.head)
		if err == nil && bears(expr.Case{Conditions: subject}, t.l, t.r) && !isIndex(st.head) {
			law := st.Signs[0].Text == "∼" && slices.ContainsFunc(subject[0].Uses, func(s *expr.Symbol) bool { return s.Law != nil && s.Law.Kind != expr.Gaussian })
			// A noise of another scale than the let block's changes what the line should be.
			key := st.Members[1].List.Key()
			law = law || st.Signs[0].Text == "∼" && len(st.head) == 1 && st.head[0].Font != tex.Bold && strings.HasPrefix(key, "N(0,") && key != "N(0,1)" && key[4] != 'I' && key[4] != 'K'
			if law || st.paragraph == c.st.paragraph && (st.Signs[0].Text != "∼" || (t.l.Features|t.r.Features)&expr.HasExpectation != 0) {
				doubt.Raise(expr.Doubt{Why: "it may rest on $" + c.sourceOf(st) + "$, which could not be used",
					Grave: law || st.sentence == c.st.sentence && st.cue == supposing && st.Signs[0].Text != "∼"})
			}
		}
		return s, false
	}
	s.Conditions = conditions
	if left := conditions[0]; len(conditions) == 1 && st.from == 0 && st.Signs[0].Text == "=" && left.Op == expr.Compare {
		// A definition cannot be solved for, but can be put aside.
		if root := left.Args[0].Root(); root != nil && (root.Kind == expr.Defined && left.Args[0].Op == expr.Ref || root.Callable() && root.Drawn()) {
			if replacement, ok := c.resolver(nil).Replacement(st.head, st.Members[1].List); ok {
				s.Case = expr.Case{Replace: []expr.Replacement{replacement}}
			}
		}
	}
	return s, bears(s.Case, t.l, t.r)
}

// lacksValue reports whether an entry is one that does not exist, as μ_0 is not.
func (c *chain) lacksValue(n *expr.Node) bool {
	work := ampleWork
	s := newSetting(c.scope, nil, expr.Case{}, &work, n)
	lacks := true
	for k := 1; k < 5 && lacks; k++ {
		err := s.visit(eval.Instance{Number: k}, func(m *eval.Machine, _ []int) bool {
			_, err := m.Eval(n)
			lacks = err != nil && (err.Trouble == eval.Unsupported || strings.Contains(err.Why, "index"))
			return lacks
		})
		lacks = lacks && (err == nil || err.Trouble == eval.Unsupported)
	}
	return lacks && !n.Root().Hidden
}
