package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// A gaussian is the variable mean + factor u, for standard normal u.
type gaussian struct {
	mean, factor *num.Matrix
	scalar       bool
}

func (m *Machine) gaussian(law *expr.Law, f *frame) gaussian {
	mean, covariance := m.eval(law.Mean, f), m.eval(law.Covariance, f)
	n := 1
	switch member := law.Members[0]; {
	case member.Each != nil:
		n = m.side(m.eval(member.Each, f))
	case mean.M != nil:
		n = len(mean.M.A)
	case covariance.M != nil:
		n = covariance.M.R
	case covariance.elastic():
		n = m.someSize()
	}
	g := gaussian{scalar: n == 1 && law.Members[0].Scalar()}
	if covariance.isNumber() {
		covariance.role = eye
	}
	if mean.isNumber() {
		mean.role = onesColumn
	}
	g.mean, g.factor = m.matrix(mean, n, 1), m.square(Value{M: m.matrix(covariance, n, n)}).Cholesky()
	if len(g.mean.A) != n || g.factor.R != n {
		stop(Misshapen, "the covariance of $%s$ does not fit its mean", law.Members[0].Name)
	}
	return g
}

func (g gaussian) at(u []float64) Value {
	x := num.Fill(g.factor.R, 1, func(i, _ int) num.Num {
		sum := g.mean.A[i]
		for j := range i + 1 {
			sum = num.Add(sum, num.Scale(u[j], g.factor.At(i, j)))
		}
		return sum
	})
	if g.scalar {
		return Value{X: x.A[0]}
	}
	return array(x)
}

// A space is the standard normal coordinates behind some Gaussian variables,
// held to the points centre + Σ vₖ basisₖ by what is given.
type space struct {
	m      *Machine
	bind   func(u []float64) *frame
	centre []float64
	basis  [][]float64
}

func (s *space) at(v []float64) *frame {
	u := slices.Clone(s.centre)
	for k, b := range s.basis {
		floats.AddScaled(u, v[k], b)
	}
	return s.bind(u)
}

// affine returns the constants and the gradients of the numbers that g gives,
// or false if they are not affine in v.
func (s *space) affine(g func(*frame) []float64) (constants []float64, gradients [][]float64, ok bool) {
	v := make([]float64, len(s.basis))
	constants = g(s.at(v))
	gradients = make([][]float64, len(constants))
	for k := range v {
		v[k] = 1
		moved := g(s.at(v))
		if v[k] = 0; len(moved) != len(constants) {
			return nil, nil, false
		}
		for i := range moved {
			gradients[i] = append(gradients[i], moved[i]-constants[i])
		}
	}
	for _, scale := range [...]float64{1.3, -2.9} {
		for k := range v {
			v[k] = scale * math.Cos(float64(2*k+1))
		}
		far := g(s.at(v))
		for i := range constants {
			if len(far) != len(constants) || !(math.Abs(constants[i]+floats.Dot(gradients[i], v)-far[i]) < 1e-8*(1+math.Abs(far[i]))) {
				return nil, nil, false
			}
		}
	}
	return constants, gradients, true
}

// orthogonal returns what is left of v once its parts along the unit vectors are taken out.
func orthogonal(v []float64, units [][]float64) (rest []float64, length float64) {
	rest = slices.Clone(v)
	for _, u := range units {
		floats.AddScaled(rest, -floats.Dot(rest, u), u)
	}
	return rest, floats.Norm(rest, 2)
}

// spanned returns unit vectors at right angles that extend units to span the vectors too.
func spanned(units, vectors [][]float64) [][]float64 {
	for _, v := range vectors {
		if rest, length := orthogonal(v, units); length > 1e-7 {
			floats.Scale(1/length, rest)
			units = append(units, rest)
		}
	}
	return units
}

func axes(n int) [][]float64 {
	all := make([][]float64, n)
	for i := range all {
		all[i] = make([]float64, n)
		all[i][i] = 1
	}
	return all
}

// given holds s to where each condition is met. They must be linear equations.
func (s *space) given(conditions []*expr.Node) {
	m := s.m
	constants, gradients, ok := s.affine(func(g *frame) (gaps []float64) {
		for _, c := range conditions {
			where := g
			if c.Op == expr.Observed {
				where = m.outside
			} else if c.Op != expr.Compare || c.Name != "=" {
				stop(Unsupported, "a Gaussian variable can be given only by a linear equation")
			}
			for _, x := range m.sub(m.eval(c.Args[0], g), m.eval(c.Args[1], where)).Entries() {
				if gaps = append(gaps, x.V); !x.Plain() {
					stop(Unsupported, "it differentiates through a condition on a Gaussian variable")
				}
			}
		}
		return gaps
	})
	if !ok {
		stop(Unsupported, "a Gaussian variable can be given only by a linear equation")
	}
	var fixed [][]float64
	for i, gradient := range gradients {
		if rest, length := orthogonal(gradient, fixed); length > 1e-7 {
			floats.Scale(1/length, rest)
			floats.AddScaled(s.centre, -(constants[i]+floats.Dot(gradient, s.centre))/length, rest)
			fixed = append(fixed, rest)
		}
	}
	s.basis = spanned(fixed, s.basis)[len(fixed):]
}

func (m *Machine) gaussianMean(n *expr.Node, laws []*expr.Law, conditions []*expr.Node, f *frame, value func(*frame) Value) Value {
	var parts []gaussian
	size := 0
	for _, law := range laws {
		parts = append(parts, m.gaussian(law, f))
		size += parts[len(parts)-1].factor.C
	}
	s := &space{m: m, centre: make([]float64, size), basis: axes(size)}
	s.bind = func(u []float64) *frame {
		g := f
		m.spend(size * size / 2)
		for i, part := range parts {
			g, u = &frame{up: g, sym: laws[i].Members[0], value: part.at(u), outcome: true}, u[part.factor.C:]
		}
		return g
	}
	if len(conditions) > 0 {
		s.given(conditions)
	}
	if n.Name == "P" {
		return s.probability(value)
	}
	return s.mean(value)
}

// mean averages by Gauss–Hermite rules of more and more nodes, until two agree.
// It keeps to the directions in which the value is seen to change.
func (s *space) mean(value func(*frame) Value) Value {
	m := s.m
	s.narrow(value)
	last := Value{X: num.NaN()}
	for _, count := range [...]int{2, 3, 5, 8, 12, 18, 28, 44, 70, 110} {
		total := math.Pow(float64(count), float64(len(s.basis)))
		if total > 25_000 {
			break
		}
		nodes, weights := make([]float64, count), make([]float64, count)
		quad.Hermite{}.FixedLocations(nodes, weights, math.Inf(-1), math.Inf(1))
		sum, mass, v := Value{role: filler}, 0.0, make([]float64, len(s.basis))
		for k := range int(total) {
			w := 1.0
			for i := range v {
				v[i], w, k = math.Sqrt2*nodes[k%count], w*weights[k%count]/math.SqrtPi, k/count
			}
			term := value(s.at(v)).scaled(num.Of(w))
			sum, mass = m.add(sum, term), mass+term.size()
		}
		if count > 2 && m.sub(sum, last).size() <= 1e-10*mass && (mass > 0 || count > 5) {
			return sum
		}
		last = sum
	}
	stop(Undefined, "a Gaussian expectation could not be found accurately")
	return Value{}
}

// narrow cuts the basis down to the span of the gradients of value at a few points.
func (s *space) narrow(value func(*frame) Value) {
	const h = 1e-4
	if len(s.basis) < 2 {
		return
	}
	noise := s.m.noise
	defer func() { s.m.noise = noise }()
	s.m.noise = nil
	var found [][]float64
	for trial := 0; trial < len(found)+2 && len(found) < len(s.basis); trial++ {
		v := make([]float64, len(s.basis))
		for k := range v {
			v[k] = math.Sin(float64(1 + 7*trial + 3*k*k + k*trial))
		}
		var gradients [][]float64
		for k := range v {
			at := func(step float64) Value {
				w := slices.Clone(v)
				w[k] += step
				return value(s.at(w))
			}
			// Five points leave an error far below what counts as a new direction.
			slope := s.m.sub(s.m.sub(at(h), at(-h)).scaled(num.Of(8)), s.m.sub(at(2*h), at(-2*h)))
			for i, x := range slope.Entries() {
				if k == 0 {
					gradients = append(gradients, nil)
				}
				if gradients[i] = append(gradients[i], x.V); !x.Plain() {
					return
				}
			}
		}
		for _, g := range gradients {
			if length := floats.Norm(g, 2); length > 1e-9 {
				floats.Scale(1/length, g)
				found = spanned(found, [][]float64{g})
			}
		}
	}
	if len(found) > 0 {
		s.turn(found)
	}
}

// turn makes the directions, which are in the coordinates v, the new basis.
func (s *space) turn(directions [][]float64) {
	basis := make([][]float64, len(directions))
	for i, d := range directions {
		basis[i] = make([]float64, len(s.centre))
		for k, b := range s.basis {
			floats.AddScaled(basis[i], d[k], b)
		}
	}
	s.basis = basis
}

// probability finds that of an event which depends on the signs of linear
// forms. If they are parallel or at right angles, they cut the space into boxes.
func (s *space) probability(event func(*frame) Value) Value {
	m := s.m
	const hard = "it is the probability of an event that is not bounded by independent linear forms"
	if m.tag > 0 {
		stop(Unsupported, "it differentiates the probability of a Gaussian event")
	}
	constants, gradients, ok := s.switches(event)
	if !ok {
		stop(Unsupported, hard)
	}
	directions := spanned(nil, gradients)
	if len(directions) == 2 && floats.Norm(constants, 2) < 1e-9 {
		return number(s.wedges(event, gradients, directions))
	}
	cuts := make([][]float64, len(directions))
	for i, g := range gradients {
		for k, d := range directions {
			along := floats.Dot(g, d)
			if math.Abs(along) < 1e-7 {
				continue
			}
			if math.Abs(along) < floats.Norm(g, 2)*(1-1e-9) {
				stop(Unsupported, hard)
			}
			cuts[k] = append(cuts[k], -constants[i]/along)
		}
	}
	s.turn(directions)
	v := make([]float64, len(directions))
	var visit func(k int) float64
	visit = func(k int) (sum float64) {
		if k == len(v) {
			return m.scalar(event(s.at(v))).V
		}
		edges := slices.Concat([]float64{-40}, slices.Sorted(slices.Values(cuts[k])), []float64{40})
		for i, edge := range edges[1:] {
			if v[k] = (edges[i] + edge) / 2; edge-edges[i] > 1e-9 {
				sum += (num.Phi(num.Of(edge)).V - num.Phi(num.Of(edges[i])).V) * visit(k+1)
			}
		}
		return sum
	}
	return number(visit(0))
}

// wedges finds the probability of an event that lines through the centre of a plane
// bound. That of each wedge between them is its share of the full turn.
func (s *space) wedges(event func(*frame) Value, gradients, plane [][]float64) (sum float64) {
	edges := []float64{0, 2 * math.Pi}
	for _, g := range gradients {
		angle := math.Mod(math.Atan2(floats.Dot(g, plane[1]), floats.Dot(g, plane[0]))+1.5*math.Pi, math.Pi)
		edges = append(edges, angle, angle+math.Pi)
	}
	slices.Sort(edges)
	s.turn(plane)
	for i, edge := range edges[1:] {
		if sin, cos := math.Sincos((edges[i] + edge) / 2); edge-edges[i] > 1e-9 {
			sum += (edge - edges[i]) / (2 * math.Pi) * s.m.scalar(event(s.at([]float64{cos, sin}))).V
		}
	}
	return sum
}

// switches returns the linear forms whose signs an event depends on. A number
// that changes only in steps, such as a sign, is left out.
func (s *space) switches(event func(*frame) Value) (constants []float64, gradients [][]float64, ok bool) {
	m := s.m
	defer func(old *[]float64) { m.switches = old }(m.switches)
	all := func(g *frame) (seen []float64) {
		m.switches = &seen
		event(g)
		return seen
	}
	v := make([]float64, len(s.basis))
	for k := range v {
		v[k] = math.Sin(float64(3*k + 1))
	}
	here := all(s.at(v))
	floats.Scale(1+1e-5, v)
	nearby := all(s.at(v))
	return s.affine(func(g *frame) (moving []float64) {
		for i, x := range all(g) {
			if i >= len(here) || i >= len(nearby) || math.Abs(here[i]-nearby[i]) > 1e-10 {
				moving = append(moving, x)
			}
		}
		return moving
	})
}
