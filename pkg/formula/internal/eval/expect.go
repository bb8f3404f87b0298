package eval

import (
	"math"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// An outcome is one value of each member of a law, and its weight.
type outcome struct {
	weight num.Num
	values []Value
}

// outcomes lists what a law that is not Gaussian can do.
func (m *Machine) outcomes(law *expr.Law, f *frame) []outcome {
	all := m.lists[law]
	switch member := law.Members[0]; {
	case all != nil:
		return all
	case law.Kind == expr.Weighted:
		return m.weighted(law, f)
	case law.Kind == expr.Copies:
		all = m.copies(law, f)
	case member.Each != nil:
		all = m.independent(m.fewValues(law), m.side(m.eval(member.Each, nil)), len(member.Dims) > 0)
	default:
		all = m.fewValues(law)
	}
	if m.lists == nil {
		m.lists = map[*expr.Law][]outcome{}
	}
	m.lists[law] = all
	return all
}

// fewValues draws a finite law. Numbers in one item take their values on a
// grid, so that to know one is not to know the others.
func (m *Machine) fewValues(law *expr.Law) []outcome {
	first := law.Members[0]
	r := m.source(first)
	draw := r.real
	if law.Positive {
		draw = r.positive
	}
	count, onGrid := 3, len(law.Members) > 1 && len(law.Members) <= 3 && len(first.Dims) == 0 && first.Each == nil
	switch {
	case r.style == Neat:
		count = 2
	case len(first.Dims) > 0 && first.Each == nil:
		count = 2 + len(law.Members)*len(m.shaped(first, draw).Entries()) // enough for a covariance to have an inverse
	}
	all := []outcome{{}}
	if !onGrid {
		all = make([]outcome, count)
	}
	for _, s := range law.Members {
		values := make([]Value, count)
		for i := range values {
			values[i] = m.shaped(s, draw)
		}
		var next []outcome
		for i, o := range all {
			for j, v := range values {
				if onGrid || i == j {
					next = append(next, outcome{values: append(slices.Clip(o.values), v)})
				}
			}
		}
		all = next
	}
	for i, w := range r.weights(len(all)) {
		all[i].weight = num.Of(w)
	}
	return all
}

// independent returns the outcomes of families with n independent members, each of which has the outcomes one.
func (m *Machine) independent(one []outcome, n int, arrays bool) []outcome {
	total := math.Pow(float64(len(one)), float64(n))
	m.afford(total * float64(n) * 20)
	all := make([]outcome, int(total))
	m.spend(len(all) * n)
	for k := range all {
		all[k].weight = num.Of(1)
		for which := range one[0].values {
			members := make([]Value, n)
			for i, rest := 0, k; i < n; i, rest = i+1, rest/len(one) {
				if members[i] = one[rest%len(one)].values[which]; which == 0 {
					all[k].weight = num.Mul(all[k].weight, one[rest%len(one)].weight)
				}
			}
			v := gather(members)
			if arrays {
				v = Value{role: family, more: &more{members: members}}
			}
			all[k].values = append(all[k].values, v)
		}
	}
	return all
}

func (m *Machine) copies(law *expr.Law, f *frame) []outcome {
	source, member := law.Source, law.Members[0]
	which := slices.Index(source.Law.Members, source)
	one := slices.Clone(m.outcomes(source.Law, f))
	for i := range one {
		one[i].values = one[i].values[which : which+1]
	}
	if member.Each == nil {
		return one
	}
	return m.independent(one, m.side(m.eval(member.Each, nil)), len(source.Dims) > 0)
}

func (m *Machine) weighted(law *expr.Law, f *frame) []outcome {
	all := []outcome{{}}
	for _, s := range law.Members {
		values := m.configurations(s, f)
		if values == nil {
			for i := range m.side(m.eval(s.Dims[0], f)) {
				values = append(values, Value{X: num.Of(float64(i + 1)), role: state})
			}
		}
		m.afford(float64(len(all) * len(values) * law.Weight.Size))
		var next []outcome
		for _, o := range all {
			for _, v := range values {
				next = append(next, outcome{values: append(slices.Clip(o.values), v)})
			}
		}
		all = next
	}
	for i := range all {
		all[i].weight = m.scalar(m.eval(law.Weight, all[i].bind(law, f)))
	}
	return all
}

func (o outcome) bind(law *expr.Law, f *frame) *frame {
	for i, s := range law.Members {
		f = &frame{up: f, sym: s, value: o.values[i], outcome: true}
	}
	return f
}

// someOutcome returns the value that a random variable has outside any expectation.
func (m *Machine) someOutcome(s *expr.Symbol) Value {
	r := m.source(s.Law.Members[0])
	if s.Law.Kind == expr.Gaussian {
		g := m.gaussian(s.Law, nil)
		u := make([]float64, g.factor.C)
		for i := range u {
			u[i] = source{r.Rand, r.style &^ Wide, 1}.real()
		}
		return g.at(u)
	}
	all := m.outcomes(s.Law, nil)
	return all[r.IntN(len(all))].values[slices.Index(s.Law.Members, s)]
}

// support returns the values that a random variable takes.
func (m *Machine) support(s *expr.Symbol) (values []Value) {
	for _, o := range m.outcomes(s.Law, nil) {
		v := o.values[slices.Index(s.Law.Members, s)]
		if !slices.ContainsFunc(values, func(w Value) bool { return m.compare("=", v, w).X.V == 1 }) {
			values = append(values, v)
		}
	}
	return values
}

// expect evaluates an expectation, a variance, a covariance or a probability.
func (m *Machine) expect(n *expr.Node, f *frame) Value {
	defer func(outside *frame) { m.outside = outside }(m.outside)
	m.outside = f
	mean := func(g func(*frame) Value) Value { return m.average(n, f, g) }
	of := func(i int) func(*frame) Value {
		return func(g *frame) Value { return m.firm(m.eval(n.Args[i], g)) }
	}
	if n.Name == "E" || n.Name == "P" {
		return mean(of(0))
	}
	x, y := of(0), of(int(n.Value)-1)
	meanX := mean(x)
	meanY := meanX
	if n.Value > 1 {
		meanY = mean(y)
	}
	return mean(func(g *frame) Value { return m.multiply(m.sub(x(g), meanX), m.transpose(m.sub(y(g), meanY))) })
}

// average returns the mean of value over the laws of n, given its conditions.
func (m *Machine) average(n *expr.Node, f *frame, value func(*frame) Value) Value {
	var finite, gaussians []*expr.Law
	var lists [][]outcome
	work := 1.0
	for _, law := range n.Laws {
		if law.Kind == expr.Gaussian {
			gaussians = append(gaussians, law)
			continue
		}
		finite, lists = append(finite, law), append(lists, m.outcomes(law, f))
		work *= float64(len(lists[len(lists)-1]))
	}
	m.afford(work * float64(n.Size))
	var discrete, continuous []*expr.Node
	for _, c := range n.Args[int(n.Value):] {
		if slices.ContainsFunc(gaussians, func(law *expr.Law) bool { return slices.Contains(c.Loose, law.Members[0]) }) {
			continuous = append(continuous, c)
		} else {
			discrete = append(discrete, c)
		}
	}
	var total num.Num
	sum := Value{role: filler}
	var visit func(k int, weight num.Num, g *frame)
	visit = func(k int, weight num.Num, g *frame) {
		if k < len(finite) {
			for _, o := range lists[k] {
				visit(k+1, num.Mul(weight, o.weight), o.bind(finite[k], g))
			}
			return
		}
		if slices.ContainsFunc(discrete, func(c *expr.Node) bool { return !m.holds(c, g) }) {
			return
		}
		var v Value
		if len(gaussians) > 0 {
			v = m.gaussianMean(n, gaussians, continuous, g, value)
		} else {
			v = value(g)
		}
		sum, total = m.add(sum, v.scaled(weight)), num.Add(total, weight)
	}
	visit(0, one, f)
	return sum.scaled(num.Div(one, total))
}
