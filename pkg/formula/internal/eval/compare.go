package eval

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/num"
)

// near reports whether two numbers are the same but for a little rounding.
func near(x, y float64) bool { return math.Abs(x-y) <= 1e-10*max(math.Abs(x), math.Abs(y)) }

// Sides are the two sides of a relation on one instance, entry by entry.
type Sides struct {
	Left, Right Value
	L, R        []float64
	// Noise is how much the gap between each two entries changes when rounding
	// is exaggerated some thousands of times. It is nil until Shake is called.
	Noise []float64
}

// Sides evaluates both sides of a relation, and gives them one shape.
func (m *Machine) Sides(left, right *expr.Node) (s Sides, err *Error) {
	if s.Left, err = m.Eval(left); err != nil {
		return s, err
	}
	if s.Right, err = m.Eval(right); err != nil {
		return s, err
	}
	err = try(func() {
		l, r := s.Left.Entries(), s.Right.Entries()
		switch a, b := s.Left, s.Right; {
		case a.role == b.role && (a.elastic() || a.role == family && len(l) == len(r)), a.isNumber() && b.isNumber():
		case a.M != nil && b.M != nil && a.M.IsVector() && a.M.R == b.M.C && a.M.C == b.M.R && a.role != turnable && b.role != turnable:
			if (Sides{L: reals(l), R: reals(r)}).Near() {
				stop(Unsupported, "the sides agree, but one is a row and the other a column")
			}
		default:
			x, y := m.align(a, b)
			l, r = x.A, y.A
			if a.elastic() {
				s.Left = array(x)
			}
			if b.elastic() {
				s.Right = array(y)
			}
		}
		s.L, s.R = reals(l), reals(r)
	})
	return s, err
}

func reals(entries []num.Num) []float64 {
	x := make([]float64, len(entries))
	for i, e := range entries {
		x[i] = e.V
	}
	return x
}

// Reals returns the numbers in v, by rows.
func (v Value) Reals() []float64 { return reals(v.Entries()) }

// Near reports whether the sides agree in every entry, with no allowance for cancellation.
func (s Sides) Near() bool {
	for i := range s.L {
		if !near(s.L[i], s.R[i]) {
			return false
		}
	}
	return true
}

// Shake fills in the noise, by evaluating both sides again with a small random
// error in every step. That shows how large a gap cancellation and ill
// conditioning could explain.
func (m *Machine) Shake(left, right *expr.Node, s *Sides) *Error {
	defer func() { m.noise = nil; m.forgetDefinitions() }()
	s.Noise = make([]float64, len(s.L))
	for run := range uint64(2) {
		m.noise = rand.New(rand.NewPCG(run, 1))
		m.forgetDefinitions()
		t, err := m.Sides(left, right)
		if err != nil {
			return err
		}
		if len(t.L) != len(s.L) {
			return &Error{Undefined, "it is too sensitive to rounding"}
		}
		for i := range s.L {
			s.Noise[i] = max(s.Noise[i], math.Abs(t.L[i]-s.L[i])+math.Abs(t.R[i]-s.R[i]))
		}
	}
	return nil
}

// Gap returns the sign of left minus right in one entry: 0 if rounding could
// explain it. It is not clear if the noise is too large to tell.
func (s Sides) Gap(i int) (sign float64, clear bool) {
	gap, size := s.L[i]-s.R[i], max(math.Abs(s.L[i]), math.Abs(s.R[i]))
	if near(s.L[i], s.R[i]) {
		return 0, true
	}
	noise := 0.0
	for k, n := range s.Noise { // an entry that should be 0 may happen to be shaken little
		if k != i {
			n *= 1e-2
		}
		noise = max(noise, n)
	}
	switch {
	case math.Abs(gap) <= 20*noise:
		return 0, noise < 1e-7*(1+size)
	case math.Abs(gap) > 2e3*noise && math.Abs(gap) > 1e-8*size && math.Abs(gap) > 1e-13:
		return math.Copysign(1, gap), true
	}
	return 0, math.Abs(gap) <= 1e-9*size
}

// Table describes a random variable for a reader: its values and their probabilities.
func (m *Machine) Table(s *expr.Symbol) (text string, err *Error) {
	err = try(func() {
		law := s.Law
		if law.Kind != expr.Finite || s.Each != nil {
			return
		}
		var values []Value
		var weights []num.Num
		for _, o := range m.outcomes(law, nil) {
			for i, member := range law.Members {
				if member == s {
					values, weights = append(values, o.values[i]), append(weights, o.weight)
				}
			}
		}
		text = gather(values).Format(4) + " with probabilities " + array(num.Column(weights)).Format(4)
	})
	return text, err
}
