package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// operatorWord returns the usual name of a function that is written as a word, or "".
func operatorWord(word string) string {
	switch word {
	case "exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "arcsin", "arccos", "arctan",
		"arctanh", "erf", "erfc", "logit", "det", "tr", "rank", "diag", "vec", "sign", "abs", "sqrt", "min", "max", "lim", "arg":
		return word
	case "ln":
		return "log"
	case "Tr", "trace":
		return "tr"
	case "Diag", "Exp":
		return strings.ToLower(word)
	case "rk":
		return "rank"
	case "sgn":
		return "sign"
	case "sigmoid", "expit", "logistic":
		return "logistic"
	case "artanh", "atanh":
		return "arctanh"
	case "sup", "inf", "limsup", "liminf", "argmin", "argmax":
		return "lim"
	}
	return ""
}

// meanOf returns which of E, Var, Cov, Corr, SD and P an atom may be, or "".
func (r *Resolver) meanOf(a tex.Atom) string {
	if !a.Named() {
		return ""
	}
	switch a.Text {
	case "E", "P", "Var", "Cov", "Corr", "SD":
		return a.Text
	case "Pr", "Prob":
		return "P"
	case "var", "cov", "corr":
		return strings.ToUpper(a.Text[:1]) + a.Text[1:]
	case "Std", "sd", "std":
		return "SD"
	case "V":
		if a.Font == tex.Blackboard || a.Font == tex.Roman {
			return "Var"
		}
	}
	return ""
}

// spellOut makes words of plain letters that spell one, as in exp(x) and Var[X],
// and makes two letters of an upright dx.
func (r *Resolver) spellOut(list tex.List) tex.List {
	out := make(tex.List, 0, len(list))
	for i := 0; i < len(list); i++ {
		a := list[i]
		if a.Kind == tex.Word && len(a.Text) == 2 && a.Text[0] == 'd' && !r.known(a) {
			out = append(out, tex.Atom{Kind: tex.Letter, Text: "d", Font: tex.Roman, Start: a.Start, End: a.Start, Core: a.Start})
			a.Kind, a.Text, a.Font = tex.Letter, a.Text[1:], tex.Italic
		}
		word, unknown := "", false
		for j := i; j < len(list) && j < i+8 && list[j].Kind == tex.Letter && len(list[j].Text) == 1 && (j == i || !list[j].Spaced && list[j-1].Bare()); j++ {
			word, unknown = word+list[j].Text, unknown || !r.known(list[j].Stripped())
			last := list[j]
			last.Kind, last.Text = tex.Word, word
			bracket := j+1 < len(list) && list[j+1].Bracketed()
			if j > i && (operatorWord(word) != "" || r.meanOf(last) != "" || word == "const" || word == "constant") && (unknown || bracket && len(word) > 2) {
				last.Start, last.Spaced, last.Font = list[i].Start, list[i].Spaced, tex.Roman
				a = last
			}
		}
		if a.Kind == tex.Word && list[i].Kind == tex.Letter {
			i += len(a.Text) - 1
		}
		out = append(out, a)
	}
	return out
}

// prefersBuiltin reports whether a declared letter is meant in its standard sense, as N is in N(x; m, v).
func (r *Resolver) prefersBuiltin(c *row, sym *expr.Symbol, a tex.Atom) bool {
	next := c.peek()
	var parts []tex.List
	if next.Bracketed() {
		parts, _ = r.arguments(next.Body)
	}
	choose := func(standard bool, words string) bool {
		ways := []string{"taking $" + sym.Name + "$ as it is declared", "taking $" + r.source(a.Stripped()) + "$ for " + words}
		if standard {
			slices.Reverse(ways)
		}
		return (r.Reading.Choose(a.Text, a.Start, ways...) == 0) == standard
	}
	afterNumber := c.at > 1 && c.atoms[c.at-2].Kind == tex.Number
	switch a.Text {
	case "N":
		return len(parts) > 1
	case "B", "γ":
		return len(parts) > 1 && !sym.OnStates()
	case "δ":
		return a.Sub != nil && sym.Scalar()
	case "E", "P":
		return next.Bracketed() && (next.Body.HasRelation() || a.Font == tex.Roman && !strings.Contains(sym.Name, "rm") ||
			a.Text == "E" && r.mentionsRandom(next.Body) && choose(true, "an expectation"))
	case "Γ", "Φ":
		return len(parts) == 1 && !sym.OnStates() && choose(sym.Scalar(), "the standard function")
	case "e":
		if a.Bare() && a.Font != tex.Bold && slices.ContainsFunc(c.atoms, func(a tex.Atom) bool { return a.Text == "π" }) {
			return choose(true, "Euler's number")
		}
		return a.Sup != nil && !isTranspose(a.Sup) && a.Sub == nil && a.Font != tex.Bold && choose(a.Sup.Key() != "2", "Euler's number")
	case "π":
		return a.Sub == nil && !next.Bracketed() && a.Font != tex.Bold && afterNumber && choose(true, "the number")
	case "I":
		if sym.Drawn() && !sym.Scalar() || a.Font == tex.Bold || a.Sup.Key() == "2" {
			return false
		}
		return a.Sub != nil || next.Bracketed() && next.Body.HasRelation() || !r.strict && choose(r.matrices, "the identity")
	}
	return false
}

func (r *Resolver) mentionsRandom(list tex.List) bool {
	return list.Has(func(a tex.Atom) bool {
		return slices.ContainsFunc(slices.Concat(r.Scope.names.Get(a.Key()), r.Scope.names.Get(a.Stripped().Key())), func(e *entry) bool {
			return !e.function() && fits(a, e) && len(r.lawsOf(expr.Of(e.sym))) > 0
		})
	})
}

// undeclared reads a name that has a standard meaning, or none.
func (r *Resolver) undeclared(c *row, a tex.Atom) *expr.Node {
	if n := r.derivedName(c, a); n != nil {
		return n
	}
	if s := r.points[a.Text]; s != nil && a.Sub == nil {
		return r.valueOf(c, s, tex.List{a}, division{a.Stripped(), a})
	}
	if name := operatorWord(a.Text); name != "" && a.Kind == tex.Word {
		return r.function(c, a, name)
	}
	if name := r.meanOf(a); name != "" && (c.startsFactor() || a.Kind == tex.Word) {
		return r.mean(c, a, name)
	}
	if a.Text == "p" && a.Bare() && c.peek().Bracketed() && r.mentionsRandom(c.peek().Body) && r.Scope.names.Get("p") == nil {
		if n := r.smallP(c, a); n != nil {
			return n
		}
	}
	if n := r.standardLetter(c, a); n != nil {
		return n
	}
	if r.indices[a.Text] && a.Sub == nil && a.Primes == 0 && a.Font == tex.Italic && r.Scope.names.Get(a.Text) == nil && (!c.peek().Bracketed() || c.peek().Body.Index("+", "-") >= 0) {
		if !strings.Contains(usualIndices, a.Text) {
			r.doubt("$%s$ was taken for an index", a.Text)
		}
		return r.scripts(expr.Of(freeIndices()[a.Text[0]-'a']), a)
	}
	// A student may write n for the question's N.
	if size := r.global(tex.Atom{Kind: tex.Letter, Text: strings.ToUpper(a.Text)}); len(r.Scope.Asks) > 0 && !r.strict && a.Sub == nil && size != nil && size.Kind == expr.Size {
		r.gravelyDoubt("$%s$ was taken for $%s$", a.Text, size.Name)
		return r.scripts(expr.Of(size), a)
	}
	if a.Sup != nil && !isLabel(a.Sup) {
		whole := a
		if a.Sup = nil; a.Sub != nil && a.Sub[0].Start < whole.Sup[0].Start {
			if _, a.End = a.Sub.Span(); strings.HasPrefix(r.Text[a.End:], "}") {
				a.End++
			}
		} else if a.Sub == nil {
			a.End = a.Core
		}
	}
	if c.peek().Bracketed() && r.Scope.names.Get(a.Text) != nil && a.Sub == nil {
		r.unknown(a, c.peek())
	}
	r.unknown(a)
	return nil
}

// standardLetter reads e, π, I, δ and the letters of the special functions, or returns nil.
func (r *Resolver) standardLetter(c *row, a tex.Atom) *expr.Node {
	switch {
	case a.Text == "e" && a.Sub == nil && a.Font != tex.Bold && !isTranspose(a.Sup) && a.Primes == 0:
		if a.Sup == nil {
			r.doubt("$e$ was taken for Euler's number")
			return expr.Number(math.E)
		}
		return builtin("exp", r.expr(a.Sup))
	case a.Text == "π" && a.Sub == nil && a.Font != tex.Bold:
		if next := c.peek(); next.Bracketed() && next.Body.Index("+", "-") < 0 && (c.at < 2 || c.atoms[c.at-2].Kind != tex.Number) || isLabel(a.Sup) {
			return nil
		}
		if c.startsFactor() && strings.ToLower(c.peek().Text) != c.peek().Text && (c.at < 2 || c.atoms[c.at-2].Kind != tex.Number) {
			r.doubt("$\\pi$ was taken for the number")
		}
		return r.scripts(expr.Number(math.Pi), a)
	case a.Text == "I" || a.Text == "Id":
		if n := r.indicator(c, a); n != nil {
			return n
		}
		if next := c.peek(); next.Bracketed() && next.Body.Index("+", "-") < 0 && a.Font != tex.Bold && a.Sub == nil {
			return nil
		}
		r.sawIdentity = r.sawIdentity || a.Sub == nil && a.Font == tex.Italic
		identity := expr.New(expr.Identity, r.sizes(a.Sub)...)
		a.Sub = nil
		return r.scripts(identity, a)
	case a.Text == "δ":
		return r.delta(c, a)
	case a.Text == "d" && a.Bare() && !c.done() && r.isPoint(tex.List{a, c.peek()}):
		c.at++
		return expr.Number(1)
	case !c.peek().Bracketed():
		return nil
	}
	brackets := c.peek()
	parts, _ := r.arguments(brackets.Body)
	name := a.Text
	if a.Sup.Key() == "-1" {
		name, a.Sup = name+"⁻¹", nil
	}
	if len(parts) > 3 || a.Sub != nil && (name != "ψ" || a.Sub.Key() != "1") {
		return nil
	}
	var build func(x ...*expr.Node) *expr.Node
	named := func(name string) func(...*expr.Node) *expr.Node {
		return func(x ...*expr.Node) *expr.Node { return builtin(name, x...) }
	}
	switch name + string(rune('0'+len(parts))) {
	case "Γ1", "Φ1", "B2", "N3":
		build = named(name)
	case "φ1", "ψ1", "σ1":
		if r.Scope.names.Get(name) != nil || name == "σ" && len(parts[0]) == 1 && parts[0][0].Text == strings.ToUpper(parts[0][0].Text) && parts[0][0].Kind == tex.Letter {
			return nil
		}
		if name != "ψ" {
			r.doubt("$%s$ was taken for the standard function", r.source(a.Stripped()))
		}
		build = named(strings.Replace(name, "σ", "logistic", 1))
	case "Φ⁻¹1":
		build = named("probit")
	case "Beta2":
		r.doubt("Beta was taken for the beta function")
		build = named("B")
	case "B3":
		build = named("lowerB")
	case "γ2":
		build = named("lowerΓ")
	case "Γ2":
		build = func(x ...*expr.Node) *expr.Node {
			return expr.New(expr.Add, builtin("Γ", x[0]), expr.New(expr.Neg, builtin("lowerΓ", x...)))
		}
	case "N2":
		fail("a distribution has no value: write its density, as in $\\mathcal N(x; m, v)$")
	default:
		return nil
	}
	c.at++
	var args []*expr.Node
	for _, part := range parts {
		args = append(args, r.argument(part))
	}
	n := build(args...)
	if order := a.Primes + len(a.Sub); order > 0 && len(args) == 1 {
		t := &expr.Symbol{Name: "t", Kind: expr.Bound}
		n = build(expr.Of(t))
		for range order {
			n = expr.On(expr.Derivative, t, n)
		}
		n = expr.On(expr.At, t, n, args[0])
	}
	if a.Sup != nil {
		n = r.power(n, a.Sup)
	}
	return r.scripts(n, brackets)
}

// delta reads δ_{ij}, δ_x(A) and δ(x, y).
func (r *Resolver) delta(c *row, a tex.Atom) *expr.Node {
	items := r.items(a.Sub)
	if len(items) == 2 {
		a.Sub = nil
		return r.scripts(builtin("δ", r.index(items[0]), r.index(items[1])), a)
	}
	if !c.peek().Bracketed() {
		return nil
	}
	parts, _ := r.arguments(c.peek().Body)
	if parts = append(items, parts...); len(parts) == 1 && len(parts[0]) == 3 && parts[0][1].Is("-") {
		parts = []tex.List{parts[0][:1], parts[0][2:]}
	}
	if len(parts) != 2 || r.Scope.states == nil && r.kindOf(parts[0]) != expr.Position && !r.indices[parts[0].Key()] {
		fail("a point mass can be checked only on states")
	}
	return r.scripts(builtin("δ", r.state(parts[0]), r.state(parts[1])), c.next())
}

// function reads a function that is written as a word, with its operand.
func (r *Resolver) function(c *row, a tex.Atom, name string) *expr.Node {
	switch {
	case name == "lim" || name == "arg":
		fail("a limit or an optimum over all values cannot be checked on instances")
	case (name == "min" || name == "max") && a.Sub != nil:
		return r.over(c, a, name)
	case a.Sup.Key() == "-1":
		inverses := map[string]string{"sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "arctanh", "erf": "erfinv", "logit": "logistic"}
		if name, a.Sup = inverses[name], nil; name == "" {
			fail("the inverse of %s is not known", a.Text)
		}
	case a.Primes > 0 || a.Sub != nil && name != "log":
		r.unknown(a)
	}
	apply := func(args ...*expr.Node) *expr.Node {
		n := builtin(name, args...)
		switch {
		case len(args) > 1 && name != "min" && name != "max" && name != "diag":
			fail("%s takes one argument", a.Text)
		case name == "sqrt":
			n = expr.New(expr.Pow, args[0], expr.Number(0.5))
		case a.Sub != nil:
			n = expr.New(expr.Div, n, builtin("log", r.expr(a.Sub)))
		}
		if a.Sup != nil {
			return r.power(n, a.Sup)
		}
		return n
	}
	brackets := c.peek()
	if !brackets.Bracketed() {
		return apply(r.operand(c, a))
	}
	after := row{c.atoms, c.at + 1}
	if next := after.peek(); name == "log" && brackets.Text == "(" && brackets.Body.Index(",") < 0 && (next.Is("!") ||
		(next.Kind == tex.Group || brackets.Sup != nil && after.startsFactor() && !r.startsOperator(&after)) &&
			r.Reading.Choose("operand", a.Start, "", "taking the logarithm of more than its first bracket") == 1) {
		return apply(r.juxtaposed(c, r.factor(c)))
	}
	c.at++
	parts, _ := r.bars(brackets.Body).Split(",", ";")
	args := r.list(parts)
	if brackets.Bare() || len(args) > 1 || name == "min" || name == "max" || name == "diag" {
		return r.scripts(apply(args...), brackets)
	}
	inside := name == "log" && brackets.Sup.Key() != "2" && brackets.Sup != nil || name == "tr" && isTranspose(brackets.Sup)
	ways := []string{"applying " + a.Text + " before the power", "applying " + a.Text + " after the power"}
	if inside {
		slices.Reverse(ways)
	}
	if (r.Reading.Choose("power", a.Start, ways...) == 0) == inside {
		return apply(r.scripts(args[0], brackets))
	}
	return r.scripts(apply(args...), brackets)
}

// operand reads what a function without brackets applies to, as in log 2cosh h and cos x sin y.
func (r *Resolver) operand(c *row, function tex.Atom) *expr.Node {
	start := *c
	isFraction := c.peek().Kind == tex.Frac || c.peek().Kind == tex.Group || c.peek().Kind == tex.Binom
	n := r.signed(c, r.factor)
	if c.startsFactor() {
		after := row{c.atoms, c.at + 1}
		plain := c.peek().Kind == tex.Letter && (!after.peek().Bracketed() || !slices.ContainsFunc(r.Scope.names.Get(c.peek().Stripped().Key()), (*entry).function)) &&
			(c.peek().Text != "e" || c.peek().Sup == nil) && c.peek().Font != tex.Script
		goesOn := !r.startsOperator(c) && (n.Op == expr.Const || plain && (!isFraction || !c.peek().Spaced)) || n.Op == expr.Const && c.peek().Kind == tex.Word && c.peek().Text != function.Text
		ways := []string{"applying " + function.Text + " to only the factor after it", "applying " + function.Text + " to the product after it"}
		if goesOn {
			slices.Reverse(ways)
		}
		if (r.Reading.Choose("operand", function.Start, ways...) == 0) == goesOn {
			n = r.juxtaposed(c, expr.New(expr.Mul, n, r.factor(c)))
		}
	}
	if (c.peek().Is("/") || isTimes(c.peek())) && r.Reading.Choose("whole term", function.Start, "", "applying "+function.Text+" to the whole term after it") == 1 {
		*c = start
		return r.term(c)
	}
	return n
}
