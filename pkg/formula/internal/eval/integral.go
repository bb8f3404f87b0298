package eval

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// integral sums over states, and otherwise integrates over an interval.
func (m *Machine) integral(n *expr.Node, f *frame) Value {
	body, from, to, condition := n.Args[0], n.Args[1], n.Args[2], n.Args[3]
	if from == nil {
		if n.Sym.Kind == expr.State || n.Sym.Kind == expr.Bound && m.ranges([]*expr.Symbol{n.Sym}, f, body, condition)[0] > 0 {
			sum := *n
			sum.Op, sum.Name = expr.Over, "∑"
			return m.over(&sum, f)
		}
		if n.Sym.Kind != expr.Bound && !m.value(n.Sym, f).isNumber() {
			stop(Unsupported, "it integrates over a vector or a matrix")
		}
		from, to = m.wholeRange(n.Sym)
	}
	a, b := m.scalar(m.eval(from, f)), m.scalar(m.eval(to, f))
	if math.IsNaN(a.V - b.V) {
		return Value{X: num.NaN()}
	}
	sign := 1.0
	if a.V > b.V {
		a, b, sign = b, a, -1
	}
	q := &quadrature{m: m, a: a, b: b, rough: n.Args[0].Features&expr.HasBranch != 0 || condition != nil}
	q.integrand = func(x num.Num) Value {
		g := m.bind(f, n.Sym, Value{X: x})
		if condition != nil && !m.holds(condition, g) {
			return Value{role: filler}
		}
		return m.firm(m.eval(body, g))
	}
	if body.IsConst(0) {
		return Value{role: filler}
	}
	if a.V == b.V {
		return q.integrand(a).scaled(num.Sub(b, a))
	}
	return q.run().scaled(num.Of(sign))
}

// wholeRange returns the limits of an integral that has none.
func (m *Machine) wholeRange(sym *expr.Symbol) (from, to *expr.Node) {
	ranges := [][2]float64{{math.Inf(-1), math.Inf(1)}, {0, math.Inf(1)}, {0, 1}}
	ways := []string{"integrating over all numbers", "integrating over the positive numbers", "integrating from 0 to 1"}
	first := 0
	switch sym.Kind {
	case expr.Positive:
		first = 1
	case expr.Probability:
		first = 2
	case expr.Bound:
		m.doubt("the integral has no limits")
	}
	r := ranges[(first+m.Reading.Choose("range of "+sym.Name, 0, slices.Concat(ways[first:], ways[:first])...))%3]
	return expr.Number(r[0]), expr.Number(r[1])
}

// A quadrature integrates from a to b by the double exponential change of
// variable, which copes with infinite limits and with poles at the ends.
type quadrature struct {
	m         *Machine
	a, b      num.Num
	integrand func(x num.Num) Value
	rough     bool // the integrand may have a kink or a jump
}

// at returns the integrand times dx/dt. It is not inside if x cannot be told from an end.
func (q *quadrature) at(t float64) (v Value, inside bool) {
	q.m.spend(4)
	e := math.Exp(t)
	s, ds := math.Pi/4*(e-1/e), math.Pi/4*(e+1/e)
	var x, dx num.Num
	switch lower, upper := !math.IsInf(q.a.V, 0), !math.IsInf(q.b.V, 0); {
	case lower && upper:
		width, u := num.Sub(q.b, q.a), 1/(1+math.Exp(2*math.Abs(s)))
		if x = num.Add(q.a, num.Scale(u, width)); t > 0 {
			x = num.Sub(q.b, num.Scale(u, width))
		}
		dx = num.Scale(2*u*(1-u)*ds, width)
	case lower:
		x, dx = num.Add(q.a, num.Of(math.Exp(s))), num.Of(math.Exp(s)*ds)
	case upper:
		x, dx = num.Sub(q.b, num.Of(math.Exp(s))), num.Of(math.Exp(s)*ds)
	default:
		x, dx = num.Of(math.Sinh(s)), num.Of(math.Cosh(s)*ds)
	}
	if x.V <= q.a.V || x.V >= q.b.V {
		return Value{role: filler}, false
	}
	return q.integrand(x).scaled(dx), true
}

const (
	reach     = 4.75 // of t
	firstStep = 0.25
	accuracy  = 1e-10 // sought, beside the integral of the absolute value
	tolerable = 1e-8
)

func (q *quadrature) run() Value {
	from, to, sum, mass, lost := q.survey()
	total := sum.scaled(num.Of(firstStep))
	gap := math.Inf(1)
	for h := firstStep / 2; h >= 1.0/128 && !q.rough; h /= 2 {
		for t := from + h; t < to; t += 2 * h {
			v, _ := q.at(t)
			sum, mass = q.m.add(sum, v), mass+v.size()
		}
		finer := sum.scaled(num.Of(h))
		last := gap
		gap, total = q.m.sub(finer, total).size()/(mass*h), finer
		// Each halving squares the error, so a small gap after a larger one leaves far less.
		if mass == 0 || gap < accuracy || gap < 1e-7 && last < 1e-3 && gap < last*math.Sqrt(last) {
			return q.finish(total, max(lost, 1e-13)*mass*h, mass*h)
		}
		if !total.finite() {
			return total
		}
	}
	return q.adapt(from, to, lost)
}

// survey steps through t, to find where the integrand matters. It returns the
// sum of the values and of their sizes, and the share that lies past the ends.
func (q *quadrature) survey() (from, to float64, sum Value, mass, lost float64) {
	const n = int(reach / firstStep)
	var sizes [2*n + 1]float64
	sum = Value{role: filler}
	ends := [2]int{n, n}
	for side, step := range [...]int{-1, 1} {
		quiet := 0
		for k := n + max(step, 0); 0 <= k && k <= 2*n && quiet < 3; k += step {
			v, inside := q.at(float64(k-n) * firstStep)
			if !inside || !v.finite() && (k < n-4 || k > n+4) {
				break
			}
			sum, sizes[k], ends[side] = q.m.add(sum, v), v.size(), k
			if mass += sizes[k]; sizes[k] < 1e-20*mass && !q.rough {
				quiet++
			} else {
				quiet = 0
			}
		}
	}
	if !sum.finite() {
		stop(Undefined, "an integrand is undefined")
	}
	lo, hi := ends[0], ends[1]
	if mass == 0 {
		q.m.doubt("an integrand was 0 wherever it was tried")
		return -2, 2, sum, 0, 0
	}
	// What lies past an end is put at the next term, if they fall as fast as they have.
	for _, end := range [...][2]int{{lo, min(lo+1, hi)}, {hi, max(hi-1, lo)}} {
		if last, before := sizes[end[0]], sizes[end[1]]; last > 0 {
			lost += last * min(1, last/before) / mass
		}
	}
	if lost > tolerable {
		stop(Undefined, "an integral converges too slowly, or not at all")
	}
	for lo+1 < hi && sizes[lo+1] < 1e-20*mass && !q.rough {
		lo++
	}
	for hi-1 > lo && sizes[hi-1] < 1e-20*mass && !q.rough {
		hi--
	}
	q.integrand = q.forgiving(q.integrand)
	return float64(lo-n-1) * firstStep, float64(hi-n+1) * firstStep, sum, mass, lost
}

// forgiving makes f zero where it overflows, far out in a tail.
func (q *quadrature) forgiving(f func(num.Num) Value) func(num.Num) Value {
	return func(x num.Num) Value {
		v := f(x)
		if !v.finite() && (math.Abs(x.V) > 5 && math.IsInf(q.b.V-q.a.V, 0) || min(x.V-q.a.V, q.b.V-x.V) < 1e-9) {
			return Value{role: filler}
		}
		return v
	}
}

// finish returns an integral. While rounding is exaggerated, so is its error.
func (q *quadrature) finish(total Value, err, mass float64) Value {
	if err > tolerable*mass*10 {
		stop(Undefined, "an integral could not be found accurately")
	}
	if q.m.noise == nil {
		return total
	}
	return total.each(func(x num.Num) num.Num {
		return x.Map(func(p float64) float64 { return p + math.Copysign(err, q.m.noise.Float64()-0.5) })
	})
}

var legendre = sync.OnceValues(func() (x, w []float64) {
	x, w = make([]float64, 7), make([]float64, 7)
	quad.Legendre{}.FixedLocations(x, w, 0, 1)
	return x, w
})

// adapt integrates by Gauss–Legendre, halving the panel with the largest error.
func (q *quadrature) adapt(from, to, lost float64) Value {
	type panel struct {
		from, to    float64
		left, right Value
		err         float64
	}
	nodes, weights := legendre()
	rule := func(from, to float64) Value {
		sum := Value{role: filler}
		for i, u := range nodes {
			v, _ := q.at(from + u*(to-from))
			sum = q.m.add(sum, v.scaled(num.Of(weights[i]*(to-from))))
		}
		return sum
	}
	// A jump between an end of a panel and its first node would go unseen, so the ends are looked at too.
	halve := func(from, to float64, whole Value) panel {
		mid := (from + to) / 2
		p := panel{from: from, to: to, left: rule(from, mid), right: rule(mid, to)}
		p.err = q.m.sub(q.m.add(p.left, p.right), whole).size()
		for _, edge := range [...]float64{from, mid, to} {
			h := (to - from) * 0.013
			var v [4]Value
			for i := range v {
				v[i], _ = q.at(edge + (float64(i)-1.5)*h)
			}
			third := q.m.sub(q.m.sub(v[3], v[0]), q.m.sub(v[2], v[1]).scaled(num.Of(3))).size()
			if spread := q.m.sub(v[3], v[0]).size() + q.m.sub(v[2], v[1]).size(); third > 0.05*spread && third > 1e-3*v[1].size()*h {
				p.err = max(p.err, third*h)
			}
		}
		return p
	}
	var panels []panel
	for t := from; t < to; t += 2 * firstStep {
		panels = append(panels, halve(t, t+2*firstStep, rule(t, t+2*firstStep)))
	}
	for {
		total, mass, err, worst := Value{role: filler}, 0.0, 0.0, 0
		for i, p := range panels {
			total, mass, err = q.m.add(total, q.m.add(p.left, p.right)), mass+p.left.size()+p.right.size(), err+p.err
			if p.err > panels[worst].err {
				worst = i
			}
		}
		if q.m.spend(len(panels)); !(err > accuracy*mass) || len(panels) > 250 {
			return q.finish(total, 10*err+max(lost, 1e-13)*mass, mass)
		}
		p := panels[worst]
		mid := (p.from + p.to) / 2
		panels[worst] = halve(p.from, mid, p.left)
		panels = append(panels, halve(mid, p.to, p.right))
	}
}
