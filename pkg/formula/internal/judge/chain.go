package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/page"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// A chain judges the relations of one statement in turn.
type chain struct {
	*judge
	st    *statement
	index int // of the statement

	k       int            // the sign in hand
	last    *trial         // of the sign before it, if that held
	read    map[int]saying // the members of the relations that held
	budgets []budget       // not yet counted against the page
	good    tex.List       // the last member before a slip or a gap, while the chain is all equations
}

func (c *chain) member(k int) tex.List { return c.st.Members[k].List }

func (c *chain) run() {
	st := c.st
	for k, sign := range st.Signs {
		right := st.Members[k+1]
		o := Outcome{Left: spanOf(c.member(k)), Right: spanOf(right.List), Sign: page.Span{Start: sign.Start, End: sign.End},
			RowEnd: max(right.RowEnd, sign.End), Reason: right.Reason, Block: st.block}
		if len(right.List) == 0 {
			o.Right = page.Span{Start: sign.End, End: sign.End}
		}
		end := c.page.LineEnd(o.RowEnd)
		at, _ := slices.BinarySearchFunc(st.comments, sign.Start, func(c tex.Comment, at int) int { return c.Start - at })
		for ; at < len(st.comments) && st.comments[at].Start < end; at++ {
			o.Comment = strings.TrimSpace(o.Comment + " " + st.comments[at].Text)
		}
		st.outcomes[k] = o
	}
	if len(st.Signs) == 0 {
		c.described(st)
	}
	if e := st.earlier; e != nil && len(e.Signs) > 0 {
		if v := e.outcomes[len(e.Signs)-1]; v.Verdict == Fails && isEquals(e.Signs[len(e.Signs)-1].Text) {
			c.good = e.Members[len(e.Members)-2].List
		} else if v.Verdict == Holds {
			c.last = &trial{}
		}
	}
	for c.k = c.defineNames(); c.k < len(st.Signs); c.k++ {
		c.link(&st.outcomes[c.k])
		for _, b := range c.budgets {
			c.spent += b.allowed - *b.left
		}
		c.budgets = nil
	}
	c.record()
}

// defineNames deals with the new names that start a chain, as in u = v = 1. It returns how many there are.
func (c *chain) defineNames() int {
	st := c.st
	n := c.redefinedTogether()
	for n < len(st.Signs) && st.earlier == nil && !st.Listed && isEquals(st.Signs[n].Text) && st.Signs[n].Body == nil &&
		(c.isNew(c.member(n)) || c.resolver(nil).IsEnergy(c.member(n), c.member(n+1))) {
		n++
	}
	for k := range n {
		o := &st.outcomes[k]
		if c.define(o, c.member(k), c.member(n)); o.Verdict == Defines {
			continue
		}
		for later := n + 1; later < min(len(st.Members), n+4) && isEquals(st.Signs[later-1].Text); later++ {
			var unseen Outcome
			if c.define(&unseen, c.member(k), c.member(later)); unseen.Verdict == Defines {
				break
			}
		}
	}
	return n
}

// isNew reports whether a list is a name that has no meaning yet.
func (c *chain) isNew(list tex.List) bool {
	r := c.resolver(&expr.Reading{})
	if !r.Nameable(list) {
		return false
	}
	nodes, err := r.Sides(list)
	if err != nil {
		readable := func(other *expr.Reading) bool {
			_, err := c.resolver(other).Sides(list)
			return err == nil
		}
		return err.Unknown != nil && r.IsHead(list, *err.Unknown) && (list[0].Text != "P" || !slices.ContainsFunc(r.Reading.Next(), readable))
	}
	if n := nodes[0]; n.Op == expr.Apply && n.Args[0].Op == expr.Index {
		if root := n.Args[0].Root(); root != nil && root.Kind == expr.StateLaw && root.Each == nil {
			return true // π₁(y) is no entry of π, since an entry takes no argument
		}
	}
	// An index, such as the m of "for m = n", is being given a condition.
	n := nodes[0]
	standard := len(list) == 1 && len(n.Uses) == 0 && (c.st.cue == defining || c.st.cue == adding || list[0].Sub != nil && list[0].Text != "δ" && list[0].Text != "I")
	// After m is defined, m′ is another such quantity, unless it is m's transpose.
	primed := len(list) == 1 && list[0].Primes > 0 && n.Op == expr.Transpose && n.Args[0].Op == expr.Ref && n.Args[0].Sym.Kind == expr.Defined
	return standard || primed && !c.agreesAsItIs(list) || r.Misnamed && (len(list) > 1 || list[0].Font == tex.Bold && !c.agreesAsItIs(list)) ||
		n.Op == expr.Ref && list[0].Primes > 0 && !r.Declares(list[0]) || list[0].Sub != nil && n.Op == expr.Index && c.lacksValue(n)
}

func (c *chain) agreesAsItIs(list tex.List) bool {
	return c.claim(list, "=", c.member(1)).try(situation{}).status == agrees
}

// isIndex reports whether a list is a letter that is most likely an index.
func isIndex(list tex.List) bool {
	return len(list) == 1 && list[0].Bare() && list[0].Font == tex.Italic && len(list[0].Text) == 1 && strings.Contains("ijklmn", list[0].Text)
}

// define returns the symbol that it defines, or nil.
func (c *chain) define(o *Outcome, name, body tex.List) *expr.Symbol {
	r := c.resolver(nil)
	if isIndex(name) && c.st.cue != defining && (c.st.cue == supposing || c.st.Aside || isIndex(body)) {
		o.Verdict, o.Why, c.st.supposed = Unchecked, "it is a supposition", true
		return nil
	}
	d, err := r.Define(name, body)
	switch {
	case err != nil:
		o.Verdict, o.Why = Unchecked, err.Why
		if c.st.cue == defining && !c.isNew(name) {
			r.Shadow(name, "the definition of $"+c.source(name)+"$ could not be read")
		}
		return nil
	case r.Constant:
		o.Verdict, o.Why = Unchecked, "declare $"+c.source(name)+"$, which this gives only up to a constant"
		return nil
	}
	d.Symbol.Doubt = r.Doubt
	if c.st.cue == supposing && len(d.Symbol.Uses) == 0 {
		d.Symbol.Doubt = expr.Doubt{Why: "$" + d.Symbol.Name + "$ was given a value only for a while", Grave: true}
	}
	c.scope.Add(d)
	c.variable, c.st.defined = r.Variable, d.Symbol
	o.Verdict, o.Why = Defines, "it defines $"+c.source(name)+"$"
	return d.Symbol
}

func (c *chain) claim(left tex.List, sign string, right tex.List) claim {
	if isEquals(sign) {
		sign = "="
	}
	return claim{scope: c.scope, text: c.page.Text, left: left, right: right, sign: sign, variable: c.variable, work: c.allowance(relationWork)}
}

// A budget is the work that was allowed for something, and what is left of it.
type budget struct {
	allowed int
	left    *int
}

// allowance cuts the work for one job to what the page has left.
func (c *chain) allowance(work int) *int {
	work = min(work, max(leanWork, pageWork-c.spent))
	c.budgets = append(c.budgets, budget{work, &work})
	return &work
}

// link judges one relation.
func (c *chain) link(o *Outcome) {
	st, sign := c.st, c.st.Signs[c.k]
	left, right := c.member(c.k), c.member(c.k+1)
	unchecked := func(why string) { o.Verdict, o.Why, c.last = Unchecked, why, nil }
	switch {
	case len(st.Signs) == 1 && c.first() && (!st.block.Display || st.Aside) && c.resolver(nil).Introduce(left, sign.Text, right):
		if sign.Text == ">" {
			o.Verdict, o.Why = Defines, "it introduces $"+c.source(left)+"$, a positive number"
		}
		return
	case !isEquals(sign.Text) && !isOrder(sign.Text) && !strings.Contains("≠≈∝≪≫", sign.Text):
		st.supposed, c.last, c.good = st.supposed || c.k == 0 && sign.Text != "←", nil, nil
		return
	case len(left) == 0 || len(right) == 0:
		unchecked("a side is missing")
		return
	case sign.Text == "≪" || sign.Text == "≫":
		unchecked("a rough comparison cannot be checked")
		return
	case st.Listed && c.k == len(st.Signs)-1 && right[len(right)-1].Kind == tex.Number && len(left) == 1:
		unchecked("it gives a list of values")
		return
	case sign.Text != "=" && isEquals(sign.Text) && c.isNew(right):
		c.define(o, right, left)
		return
	}
	claim := c.claim(left, sign.Text, right)
	if len(right) > 1 && sign.Text == "=" && left[len(left)-1].Bracketed() && right.Index("+", "-") < 0 && c.resolver(nil).Normaliser(right[:1]) && !right[1].Is("·") {
		claim.sign, claim.right = "∝", right[1:] // p(x) = c g(x)
	}
	t, tried := c.search(claim)
	if t.status == differs && claim.sign == "=" && st.dropsConstant() {
		scaled := claim
		scaled.sign = "∝"
		if u, _ := c.search(scaled); u.status == agrees {
			t = u
		}
	}
	if t.status != agrees && c.good != nil && isEquals(sign.Text) {
		if back, _ := c.search(c.claim(c.good, "=", right)); back.status == agrees {
			c.holds(o, back)
			o.Left, o.Why = spanOf(c.good), o.Why+", as compared with $"+c.source(c.good)+"$ higher in the chain"
			c.last, c.good = back, nil
			return
		}
	}
	if t.integration != "" {
		c.variable = t.integration
	}
	switch {
	case t.status == agrees && t.name != "" && c.first() && len(st.Signs) == 1 && t.l.Op == expr.Ref && free(t.l) != nil && isNumeral(t.r) && claim.sign == "=":
		unchecked("it is a supposition") // and later lines may rest on it, though a case makes it true
		st.supposed = true
		return
	case t.status == agrees:
		c.holds(o, t)
		c.remember(t)
		c.reworded = slices.DeleteFunc(c.reworded, t.mentions)
		if c.last = t; !isEquals(sign.Text) {
			c.good = nil
		}
		return
	case c.redefines(t):
		c.redefine(o, t)
		return
	case t.status == unreadable || t.status == undecided:
		if o.Verdict, o.Why = Unchecked, t.why; st.cue == supposing && isIndex(left) {
			o.Why = "it is a supposition"
		}
		st.supposed = st.supposed || c.k == 0 && st.cue != claiming
	default:
		c.refute(o, t, tried)
	}
	if c.last = nil; !isEquals(sign.Text) {
		c.good = nil
	} else if c.good == nil && (o.Verdict == Fails || o.Follows > 0 || t.status == unreadable) {
		c.good = left
	}
}

func (c *chain) holds(o *Outcome, t *trial) {
	o.Verdict, o.Case, o.Reading, o.Instances = Holds, t.name, t.words(), t.instances
	if o.Why = fmt.Sprintf("it is true on %d instances", t.instances); t.instances == 1 {
		o.Why = "it is true"
	}
	for _, more := range [...]string{o.Case, o.Reading} {
		if more != "" {
			o.Why += ", " + more
		}
	}
}

// words says how a trial read its claim.
func (t *trial) words() string {
	words := t.reading.Words()
	if t.upTo == nil {
		return words
	}
	var names []string
	for _, v := range t.upTo {
		names = append(names, "$"+v.Root().Name+"$")
	}
	if words != "" {
		words += ", "
	}
	if t.sign == "∝" {
		return words + "as a function of " + strings.Join(names, " and ")
	}
	return words + "up to terms without " + strings.Join(names, " or ")
}

// redefines reports whether a relation that is not true gives a name a new meaning.
func (c *chain) redefines(t *trial) bool {
	st, sign := c.st, c.st.Signs[c.k].Text
	r := c.resolver(nil)
	if c.k > 0 || st.earlier != nil || st.Listed || !isEquals(sign) || sign == "=:" || !r.Nameable(t.left) {
		return false
	}
	nodes, err := r.Sides(t.left)
	if err != nil {
		return st.cue == defining || sign == ":="
	}
	n, root := nodes[0], nodes[0].Root()
	switch {
	case root == nil || root.Hidden || root.Kind == expr.Bound || t.r != nil && t.r.Mentions(root):
		return false
	case t.r != nil && len(t.r.Uses) == 0 && !root.Own && !isStandardArray(t.r) && (!root.Usually || !t.r.Has(isStandardArray)): // a numerical example
		return false
	case slices.ContainsFunc(n.Args, func(a *expr.Node) bool { return a != nil && a.Op != expr.Ref && a.Op != expr.Index }) && n.Op != expr.Either:
		return false
	case root.Usually:
		return t.status != undecided
	case root.Drawn() && slices.ContainsFunc(c.scope.Asks, func(a resultOf) bool { return a.Left != nil && a.Left.Root() == root }):
		return false
	}
	return sign == ":=" || st.cue == defining || st.cue == adding && (root.Kind == expr.Defined || t.status == misshapen) || root.Own && st.cue == supposing
}
