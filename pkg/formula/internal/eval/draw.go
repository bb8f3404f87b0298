package eval

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// A Style is a way to draw an instance.
type Style uint8

// The styles.
const (
	Moderate Style = iota // sizes from 2, and numbers near 1 that show nothing special
	Wide                  // numbers of any magnitude, for inequalities and branches
	Neat                  // small whole numbers and halves, for a reader
)

// An Instance names one value for every symbol. A symbol's value depends only on
// the instance and on its own name and kind.
type Instance struct {
	Number int
	Style  Style
}

// A source draws the numbers of one symbol.
type source struct {
	*rand.Rand
	style  Style
	spread float64 // grows as a condition goes unmet
}

func (m *Machine) source(s *expr.Symbol) source {
	h := fnv.New64a()
	h.Write([]byte(s.Seed))
	salt := m.salt[s]
	r := source{rand.New(rand.NewPCG(h.Sum64(), uint64(m.Instance.Number)<<32|uint64(m.Instance.Style)<<24|uint64(salt))), m.Instance.Style, 1}
	if salt > 5 && s.Scalar() {
		r.spread = math.Pow(1.12, float64(salt-5)*r.Float64())
	}
	if common := m.commonScale(); common != 1 && (r.IntN(4) > 0 || s.Callable()) {
		r.spread *= common
	} else if r.style == Wide && r.IntN(3) > 0 {
		r.spread *= math.Exp((r.Float64()*2 - 1) * float64(1+m.Instance.Number%7))
	}
	return r
}

// commonScale is what most symbols of a wide instance are scaled by together,
// since all being small, or all large, would seldom happen by chance.
func (m *Machine) commonScale() float64 {
	if k := m.Instance.Number; m.Instance.Style == Wide && k%3 == 1 {
		return [...]float64{0.03, 0.2, 30, 0.003, 0.08, 5}[k/3%6]
	}
	return 1
}

func (r source) pick(values ...float64) float64 { return values[r.IntN(len(values))] }

func (r source) between(a, b float64) float64 {
	return math.Round(1e4*(a+(b-a)*r.Float64())) / 1e4
}

func (r source) real() float64 {
	if r.style == Neat {
		return r.pick(1, 2, -1, 1, 2, 3, -2, 0) * math.Round(r.spread)
	}
	return r.between(0.1, 2) * r.pick(-1, 1) * r.spread
}

func (r source) positive() float64 {
	switch {
	case r.style == Neat:
		return r.pick(1, 2, 3, 2, 0.5, 4) * math.Round(r.spread)
	case r.style == Moderate && r.spread > 1 && r.IntN(3) == 0:
		return r.between(0.5, 3) / r.spread
	}
	return r.between(0.5, 3) * r.spread
}

func (r source) probability() float64 {
	if r.style == Neat && r.spread == 1 {
		return r.pick(0.5, 0.25, 0.75, 0.2, 0.4)
	}
	p := r.between(0.12, 0.88)
	if r.spread == 1 {
		return p
	}
	odds := p / (1 - p) * math.Pow(r.spread, r.pick(-1, 1))
	return odds / (1 + odds)
}

// weights returns n positive numbers that add up to 1.
func (r source) weights(n int) []float64 {
	w, sum := make([]float64, n), 0.0
	for i := range w {
		if w[i] = r.between(0.2, 1); r.style == Wide {
			w[i] = math.Pow(w[i], 4)
		}
		sum += w[i]
	}
	rest := 1.0
	for i := range w {
		if w[i] /= sum; r.style == Neat && n <= 4 {
			w[i] = max(0.1, math.Floor(w[i]*10)/10)
		}
		if i == n-1 {
			w[i] = rest
		}
		rest -= w[i]
	}
	return w
}

func (m *Machine) size(s *expr.Symbol, r source) float64 {
	k := m.Instance.Number
	switch {
	case m.salt[s] > 0:
		return math.Round(float64(min(int(r.style^Neat), 1)+1+r.IntN(3+m.salt[s]/3)) * max(1, r.spread/2))
	case r.style == Neat:
		return float64(1 + r.IntN(1+k/8) + min(k/6, 1)*r.IntN(2))
	case r.style == Wide:
		return math.Round(float64(1+r.IntN(4)) * max(1, r.spread))
	case k == 0:
		return 2
	case k == 1:
		return 3
	}
	return float64(2 + r.IntN(3))
}

// draw returns the value of a symbol that has no definition.
func (m *Machine) draw(s *expr.Symbol) Value {
	if v, ok := m.drawn[s]; ok {
		return v
	}
	v, ok := m.forced[s]
	if r := m.source(s); !ok && s.Kind == expr.Random {
		v = m.someOutcome(s)
	} else if !ok {
		v = m.several(s, func() Value { return m.drawOne(s, r) })
	}
	if m.drawn == nil {
		m.drawn = map[*expr.Symbol]Value{}
	}
	m.drawn[s] = v
	return v
}

// several returns one(), or a family of them if s is a family.
func (m *Machine) several(s *expr.Symbol, one func() Value) Value {
	if s.Each == nil {
		return one()
	}
	members := make([]Value, m.side(m.eval(s.Each, nil)))
	for i := range members {
		members[i] = one()
	}
	if len(s.Dims) > 0 && s.Kind != expr.Position && s.Kind != expr.State {
		return Value{role: family, more: &more{members: members}}
	}
	return gather(members)
}

// shaped returns a number, or an array of the shape of s, with the entries f().
func (m *Machine) shaped(s *expr.Symbol, f func() float64) Value {
	if len(s.Dims) == 0 {
		return number(f())
	}
	r, c := m.side(m.eval(s.Dims[0], nil)), 1
	if len(s.Dims) > 1 {
		c = m.side(m.eval(s.Dims[1], nil))
	}
	if m.spend(r * c); m.Instance.Style == Wide && max(r, c) > 8 {
		stop(Undefined, "a size is too large")
	}
	return array(num.Fill(r, c, func(int, int) num.Num { return num.Of(f()) }))
}

func (m *Machine) drawOne(s *expr.Symbol, r source) Value {
	switch s.Kind {
	case expr.Size:
		if len(s.Dims) > 0 {
			return m.shaped(s, func() float64 { return r.pick(2, 3, 4) })
		}
		return number(m.size(s, r))
	case expr.Count:
		return m.shaped(s, func() float64 { return math.Round(r.pick(0, 1, 1, 2, 2, 3, 4, 5) * max(1, r.spread)) })
	case expr.Integer:
		return m.shaped(s, func() float64 { return math.Round(float64(r.IntN(9)-4) * max(1, r.spread)) })
	case expr.Real:
		return m.shaped(s, r.real)
	case expr.Positive:
		return m.shaped(s, r.positive)
	case expr.Probability:
		return m.shaped(s, r.probability)
	case expr.Sign:
		return m.shaped(s, func() float64 { return r.pick(-1, 1) })
	}
	var n int
	if s.Of != nil {
		n = len(m.eval(s.Of, nil).Entries())
	} else {
		n = m.side(m.eval(s.Dims[0], nil))
	}
	if m.spend(n * n); r.style == Wide && n > 8 {
		stop(Undefined, "a size is too large")
	}
	switch s.Kind {
	case expr.Position:
		return number(float64(1 + r.IntN(n)))
	case expr.State:
		return Value{X: num.Of(float64(1 + r.IntN(n))), role: state}
	case expr.Set:
		in, out := r.IntN(n), r.IntN(n)
		v := array(num.Fill(n, 1, func(i, _ int) num.Num { return truth(i == in || i != out && r.IntN(2) == 0).X }))
		v.role = set
		return v
	case expr.Simplex, expr.StateLaw:
		v := array(num.From(mat.NewVecDense(n, r.weights(n))))
		if s.Kind == expr.StateLaw && n > 1 {
			v.role = turnable
		}
		return v
	case expr.Transition, expr.SymmetricTransition, expr.Reversible, expr.Invariant:
		return array(m.transition(s, n, r))
	}
	return array(squareOf(s.Kind, n, r))
}

func squareOf(kind expr.Kind, n int, r source) *num.Matrix {
	a := num.Fill(n, n, func(int, int) num.Num { return num.Of(r.real()) })
	switch kind {
	case expr.PositiveDefinite:
		scale, ridge := 0.25, 0.4
		switch r.style {
		case Neat:
			a, scale, ridge = a.Map(func(num.Num) num.Num { return num.Of(r.pick(-1, 0, 1, 1)) }), 1, 1
		case Wide:
			ridge = 0.01 * r.spread * r.spread
		}
		b := a.Times(a.T())
		return num.Fill(n, n, func(i, j int) num.Num { return num.Of(scale*b.At(i, j).V + ridge*truth(i == j).X.V) })
	case expr.Orthogonal:
		var qr mat.QR
		var q mat.Dense
		dense, _ := a.Dense()
		qr.Factorize(dense)
		qr.QTo(&q)
		flip := r.pick(-1, 1)
		return num.From(&q).Times(num.Diagonal(n, func(i int) num.Num { return num.Of(math.Pow(flip, float64(min(i, 1)^1))) }))
	}
	return num.Fill(n, n, func(i, j int) num.Num {
		if kind == expr.Diagonal && i != j || kind == expr.Triangular && i < j || kind == expr.Couplings && i == j {
			return num.Num{}
		}
		return a.At(max(i, j), min(i, j))
	})
}

func (m *Machine) transition(s *expr.Symbol, n int, r source) *num.Matrix {
	t := mat.NewDense(n, n, nil)
	if s.Kind == expr.Transition {
		for i := range n {
			t.SetRow(i, r.weights(n))
		}
		return num.From(t)
	}
	law := func(int) float64 { return 1 / float64(n) }
	if s.Of != nil {
		entries := m.eval(s.Of, nil).Entries()
		law = func(i int) float64 { return entries[i].V }
	}
	// The flows π(i) T(i, j) are symmetric. A flow round the ring breaks that, and keeps π.
	least := 1.0
	for i := range n {
		least = min(least, law(i))
		for j := range i {
			flow := min(law(i), law(j)) * r.between(0.2, 1) / float64(n)
			t.Set(i, j, flow/law(i))
			t.Set(j, i, flow/law(j))
		}
	}
	ring := least * r.between(0.3, 0.9) / float64(n)
	for i := range n {
		if j := (i + 1) % n; s.Kind == expr.Invariant && j != i {
			t.Set(i, j, t.At(i, j)+ring/law(i))
		}
		t.Set(i, i, 1-mat.Sum(t.RowView(i)))
	}
	return num.From(t)
}
