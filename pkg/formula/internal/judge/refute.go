package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
)

// refute gives its verdict to a relation that was true in no situation. It gets
// a cross only if nothing suggests that it was meant as anything but a claim.
func (c *chain) refute(o *Outcome, t *trial, rec record) {
	st := c.st
	o.Verdict = Unchecked
	if why, supposed := c.noClaim(t); why != "" {
		o.Why, st.supposed = why, st.supposed || supposed
		return
	}
	if line := c.misdefined(o, t); line > 0 {
		o.Follows, o.Why = line, fmt.Sprintf("it is not true with the definition on line %d", line)
		return
	}
	if line := c.follows(t); line > 0 {
		o.Follows, o.Why = line, fmt.Sprintf("it follows from the slip on line %d", line)
		c.slip(t, line)
		return
	}
	doubt := c.doubts(t, rec)
	if !doubt.Grave {
		var mended *trial
		if o.Edit, mended = c.suggest(t, rec); mended != nil {
			t = mended
		}
	}
	switch evident := o.Edit != nil && o.Edit.telling; {
	case t.status == misshapen && !evident && !c.surelyMisshapen(t):
		o.Why, o.Edit = "the shapes do not fit: "+t.why, nil
		return
	case doubt.Why != "" && !evident:
		o.Why, o.Edit = "it is not true in general, but "+doubt.Why, nil
		if !st.supposed && (c.first() || c.k == len(st.Signs)-1 && len(t.r.Uses) == 0) {
			st.supposed, st.from = true, c.k
		}
		return
	case o.Edit == nil:
		t = c.likeliest(rec)
	}
	t.cross(o)
	c.slip(t, c.page.Line(o.Sign.Start))
}

// cross makes an outcome a failure, shown by the trial.
func (t *trial) cross(o *Outcome) {
	o.Verdict, o.Case, o.Reading, o.Instances = Fails, t.name, t.words(), t.instances
	if o.Why = "the shapes do not fit: " + t.why; t.status == differs {
		o.Example = t.example()
		o.Why = o.Example.words(t)
	}
	if o.Edit != nil {
		o.Why += "; it holds if you " + o.Edit.Words
	}
	o.Fingerprint = t.fingerprint()
}

// surelyMisshapen reports whether a displayed line multiplies two matrices that
// a let block says do not fit. A vector may be meant as a row, and so proves nothing.
func (c *chain) surelyMisshapen(t *trial) bool {
	own := slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), func(s *expr.Symbol) bool { return s.Own || s.Usually })
	return c.st.block.Display && !own && strings.Contains(t.why, "matrix cannot be multiplied") && strings.HasSuffix(t.why, "matrix")
}

// first reports whether the relation in hand starts its chain.
func (c *chain) first() bool { return c.k == 0 && c.st.earlier == nil }

// likeliest returns the situation in which a false claim was most likely meant.
func (c *chain) likeliest(rec record) *trial {
	if rec.premise != nil {
		return rec.premise
	}
	general := rec.trials[0]
	for _, t := range rec.trials {
		if c.last != nil && c.last.name != "" && t.name == c.last.name || t.status == differs && slices.ContainsFunc(t.Replace, func(r expr.Replacement) bool {
			return r.Old.Drawn() && general.l.DependsOn(r.Old) && !general.r.DependsOn(r.Old)
		}) {
			return t
		}
	}
	return general
}

func replaces(c expr.Case, sym *expr.Symbol) bool {
	return slices.ContainsFunc(c.Replace, func(r expr.Replacement) bool { return r.Old == sym })
}

// free returns the drawn symbol of which n is the value or an entry, or nil.
func free(n *expr.Node) *expr.Symbol {
	if n.Op == expr.Neg {
		n = n.Args[0]
	}
	if root := n.Root(); root != nil && (root.Drawn() || root.Kind == expr.Bound) {
		return root
	}
	return nil
}

// noClaim says why a relation is no claim, if it is not, and whether later lines may take it for granted.
func (c *chain) noClaim(t *trial) (why string, supposed bool) {
	st := c.st
	switch {
	case t.sign == "≈":
		return "an approximation cannot be checked", false
	case st.Signs[c.k].Body.Key() == "!":
		return "it is an equation to be solved", true
	case c.requires(t):
		return "", false
	case st.cue == supposing && (c.first() || st.supposed), st.Aside && !isEquals(t.sign) && (c.first() || st.supposed):
		return "it is a supposition", true
	case t.sign == "≠":
		return "the sides can be equal", c.first()
	case st.Listed:
		return "it is one of a list", false
	case !c.first() && !st.supposed:
		return "", false
	case t.l.Root() != nil && isNumeral(t.r) && t.l.Features&expr.HasExpectation == 0 && slices.ContainsFunc(t.l.Loose, func(s *expr.Symbol) bool { return s.Law != nil }):
		return "it is an event", true
	case t.sign == "=" && len(st.head) == 1 && t.l.Root() != nil && !t.l.Root().Hidden && isNumeral(t.r) && t.r.Has(isArray):
		return "it sets up an example", true
	case t.sign == "=" && t.l.Root() != nil && t.r.Op == expr.Add && t.r.Args[0].Root() == t.l.Root() && (t.l.Op == expr.Ref || !expr.Same(t.l, t.r.Args[0]) && free(t.l) != nil):
		return "it is an assignment", false
	}
	for _, sides := range [...][2]*expr.Node{{t.l, t.r}, {t.r, t.l}} {
		s, other := free(sides[0]), sides[1]
		if s == nil || slices.ContainsFunc(c.scope.Cases, func(c expr.Case) bool { return replaces(c, s) }) && sides[0] == t.l && t.sign == "=" && !s.Callable() && !s.OnStates() {
			continue
		}
		if !other.DependsOn(s) && (sides[0] == t.l || s.Kind != expr.Size && !c.st.block.Display) || free(other) != nil && other.Op != expr.Neg {
			return "it is a condition on $" + s.Name + "$, which the notation leaves free", true
		}
	}
	return "", false
}

// requires reports whether a relation is an equation that the writer says the thing to be found must meet.
// If a small edit makes it one that it does meet, it was set up wrongly.
func (c *chain) requires(t *trial) bool {
	sought := func(s *expr.Symbol) bool { return s.Hidden && t.l.Mentions(s) && t.r.Mentions(s) }
	return c.st.cue == supposing && c.first() && t.sign == "=" && len(t.left) >= 4 && len(t.right) >= 4 &&
		anyListed("requir* need* want*", lastOf(c.st.before, 3)) && slices.ContainsFunc(t.l.Uses, sought)
}

// drawnIn returns the symbols of n that are drawn, other than sizes.
func drawnIn(n *expr.Node) []*expr.Symbol {
	return slices.DeleteFunc(slices.Clone(n.Uses), func(s *expr.Symbol) bool { return !s.Drawn() || s.Kind == expr.Size && !n.Mentions(s) })
}

// doubts gathers what stands in the way of a cross.
func (c *chain) doubts(t *trial, rec record) (d expr.Doubt) {
	st := c.st
	grave := func(why string) { d.Raise(expr.Doubt{Why: why, Grave: true}) }
	d.Raise(c.scope.Doubt)
	// What did no harm to the link before this one is no reason to doubt it.
	if t.doubt.Grave || c.last == nil || c.last.doubt != t.doubt {
		d.Raise(t.doubt)
	}
	for _, s := range slices.Concat(t.l.Uses, t.r.Uses) {
		d.Raise(s.Doubt)
	}
	if i := slices.IndexFunc(c.reworded, t.mentions); i >= 0 {
		d.Raise(expr.Doubt{Why: "$" + c.reworded[i].Name + "$ is explained only in words: give its formula"})
	}
	for _, later := range c.following(c.index) {
		if s := later.defined; s != nil && !later.explaining && later.cue != defining && t.mentions(s) {
			grave("$" + s.Name + "$ is worked out only later, and the slip may be there")
		}
	}
	if t.vanishes && t.l.Op == expr.Expect && t.l.Name == "P" {
		grave("the notation rules its event out")
	}
	if c.cappedElsewhere(t, rec) {
		grave("it is true once capped at 1, as the text seems to mean")
	}
	if st.Unsure {
		grave("its layout can be read in more than one way")
	}
	if note := st.Signs[c.k].Body; len(note) == 1 && (note[0].Text == "d" || note[0].Text == "D" || note[0].Text == "?") || note.HasRelation() || len(note) > 0 && note[0].Text == "H" {
		grave("the note over its sign may limit it")
	}
	words := st.wording
	if isIndependent(t) { // to say so adds no condition
		words.before = slices.DeleteFunc(slices.Clone(words.before), func(w string) bool { return listed("independent iid uncorrelated", w) })
	}
	for _, context := range [...]expr.Doubt{rec.doubt, words.doubt()} {
		if context.Grave || c.last == nil && rec.premise == nil {
			d.Raise(context)
		}
	}
	if len(t.l.Uses)+len(t.r.Uses) == 0 {
		if t.l.Has(isDecimal) || t.r.Has(isDecimal) {
			d.Raise(roundedNumbers(t))
		}
		return d
	}
	if !rec.example && (anyListed(exampleWords, st.nearby) || c.amidNumbers(t)) && (isNumeral(t.l) || isNumeral(t.r) || st.givesNumber() || t.l.Root() != nil && t.r.Root() != nil) || t.r.Has(isDecimal) && len(t.r.Uses) == 0 {
		grave("it may be about one example")
	}
	if !rec.example && rec.premise == nil && t.evaluates() {
		grave("it may be for particular values of its letters")
	}
	// An example of a chain is often set up in words alone.
	if !rec.example && isNumeral(t.r) && slices.ContainsFunc(t.l.Uses, (*expr.Symbol).OnStates) &&
		!t.l.Has(func(n *expr.Node) bool { return n.Op == expr.Over || n.Op == expr.Integral }) {
		grave("it may be about one example")
	}
	if c.requires(t) {
		d.Raise(expr.Doubt{Why: "it may be a supposition"})
	}
	if rec.premise == nil {
		d.Raise(c.mayBeEquation(t))
	}
	return d
}

// isIndependent reports whether a claim is about independent copies of a number, and has no index that might pick two of them.
func isIndependent(t *trial) bool {
	uses := slices.Concat(t.l.Uses, t.r.Uses)
	return len(t.indices()) < 2 && slices.ContainsFunc(uses, func(s *expr.Symbol) bool { return s.Law != nil && s.Law.Kind == expr.Copies }) &&
		!slices.ContainsFunc(uses, func(s *expr.Symbol) bool { return s.Law != nil && (len(s.Law.Members) > 1 || len(s.Dims) > 0) })
}

func isDecimal(n *expr.Node) bool {
	return n.Op == expr.Const && n.Value*4 != float64(int(n.Value*4)) && n.Name != ""
}

// mayBeEquation doubts a relation that has the look of an equation to be solved, or of a condition.
func (c *chain) mayBeEquation(t *trial) expr.Doubt {
	st := c.st
	doubt := expr.Doubt{Why: "it may be a condition, or an equation to be solved"}
	left, right := drawnIn(t.l), drawnIn(t.r)
	features := t.l.Features | t.r.Features
	isDefined := func(s *expr.Symbol) bool { return s.Kind == expr.Defined }
	plain := !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), isDefined) && features&(expr.HasIntegral|expr.HasDerivative) == 0
	within := func(a, b []*expr.Symbol) bool {
		return !slices.ContainsFunc(a, func(s *expr.Symbol) bool { return !slices.Contains(b, s) })
	}
	if !c.first() {
		head := c.resolver(nil)
		nodes, err := head.Sides(st.head)
		if t.r.IsConst(0) && t.sign == "=" && c.k == len(st.Signs)-1 && (err != nil || nodes[0].Features&expr.HasDerivative != 0) || st.supposed ||
			isOrder(t.sign) && len(right) == 0 && !st.block.Display {
			return doubt
		}
		return expr.Doubt{}
	}
	root := t.l.Root()
	asked := root != nil && (root.Hidden || slices.ContainsFunc(c.scope.Asks, func(a resultOf) bool { return a.Left != nil && a.Left.Root() == root }))
	lone := len(st.Signs) == 1
	switch {
	case asked && t.sign == "=" && len(right) > 0:
	case st.cue != claiming, c.index+1 < len(c.statements) && c.statements[c.index+1].Implied && !st.Implied:
		return doubt
	case root != nil && root.Own && t.l.Op == expr.Ref && !st.block.Display:
		return expr.Doubt{Why: "$" + root.Name + "$ may have a new meaning here"}
	case t.sign == "=" && st.block.Display && !plain && !hasUnknown(t.l, t.r) && (root == nil || len(t.r.Uses) > 0):
	case free(t.l) != nil && !t.r.DependsOn(root), free(t.r) != nil && !t.l.DependsOn(free(t.r)) && lone:
		return doubt
	case isOrder(t.sign) && (!st.block.Display || root != nil && len(right) == 0 || plain && (len(left) == 0 || len(right) == 0)):
		return doubt
	case t.sign == "=" && (len(left) == 0 || len(right) == 0) && (lone || len(left) == 0) && (plain || root != nil || !st.block.Display || len(left) == 0 || features&expr.HasDerivative != 0):
		return doubt
	case t.sign == "=" && plain && lone && (!within(right, left) || !within(left, right)) && features&expr.HasExpectation == 0:
		return doubt
	case t.sign == "=" && lone && len(left) > 0 && !slices.ContainsFunc(left, func(s *expr.Symbol) bool { return slices.Contains(right, s) }) && len(right) > 0:
		return doubt
	}
	return expr.Doubt{}
}

// hasUnknown reports whether an equation could be one for some symbol: one that
// is written in it, and that none of the definitions written in it depends on.
func hasUnknown(l, r *expr.Node) bool {
	uses := slices.Concat(l.Uses, r.Uses)
	written := func(s *expr.Symbol) bool {
		return l.Mentions(s) || r.Mentions(s) || l.Op == expr.Derivative && l.Sym == s || r.Op == expr.Derivative && r.Sym == s
	}
	settled := func(s *expr.Symbol) bool {
		return slices.ContainsFunc(uses, func(d *expr.Symbol) bool { return d.Kind == expr.Defined && written(d) && d.DependsOn(s) })
	}
	return (l.Op == expr.Derivative || r.Op == expr.Derivative) && (l.IsConst(0) || r.IsConst(0)) ||
		!slices.ContainsFunc(uses, func(s *expr.Symbol) bool { return s.Kind == expr.Defined && written(s) }) && (l.Features|r.Features)&expr.HasIntegral == 0 ||
		slices.ContainsFunc(uses, func(s *expr.Symbol) bool { return s.Drawn() && s.Kind != expr.Size && written(s) && !settled(s) })
}

// roundedNumbers doubts a relation between decimals whose sides are close.
func roundedNumbers(t *trial) expr.Doubt {
	l, r := t.values(t.l, 0), t.values(t.r, 0)
	if len(l) == 1 && len(r) == 1 && (l[0]-r[0])*(l[0]-r[0]) < 0.0025*l[0]*l[0] {
		return expr.Doubt{Why: "its numbers may have been rounded", Grave: true}
	}
	return expr.Doubt{}
}
