package langevin

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/target"
)

// A Law is the stationary distribution of ULA on Student's t. It is symmetric,
// so it is held as the probabilities of |X| on a grid. Beyond the grid it is
// a multiple of the target, whose tail exponent ULA keeps.
type Law struct {
	p       target.StudentT
	nu, tau float64
	h       float64   // the grid's spacing: cell i runs from i·h to (i+1)·h
	mass    []float64 // the probability that |X| is in each cell
	far     float64   // a step that ends nearer 0 than this began on the grid
	tail    float64   // the density over the target's, far out
}

// Stationary returns the law to which ULA settles with step size τ, on
// Student's t with ν degrees of freedom. It restricts the chain to a fine grid
// and solves πP = π, which is good to about six decimal places. It refuses a
// step that is so long, beside the target's peak, that this would be slow.
func Stationary(nu, tau float64) (*Law, error) {
	if err := validate(nu, tau); err != nil {
		return nil, err
	}
	noise := math.Sqrt(2 * tau)
	stretch := max(1, tau*(nu+1)/nu-1)              // the most that the drift stretches the line
	reach := tau*(nu+1)/(2*math.Sqrt(nu)) + 8*noise // the longest step worth counting
	l := &Law{p: target.NewStudentT(nu), nu: nu, tau: tau, far: 150 * max(1, noise)}
	l.h = min(noise/(1.5*stretch), math.Sqrt(nu)/6)

	// The end of the grid disturbs the cells within a step of it, so solve
	// for more cells than are kept.
	band := int(reach/l.h) + 1
	kept := int(l.far/l.h) + band
	n := kept + band
	if float64(n)*float64(band)*float64(band) > 3e9 {
		return nil, fmt.Errorf("langevin: τ = %g needs too fine a grid at ν = %g; take a smaller step", tau, nu)
	}
	P := mat.NewBandDense(n, n, band, band, nil)
	for i := range n {
		step := l.step(i)
		for j := max(0, i-band); j < min(n, i+band+1); j++ {
			P.SetBand(i, j, l.h*foldedDensity(step, l.centre(j)))
		}
	}
	l.mass = balance(P)[:kept]

	if last := l.mass[kept-1]; last > 0 {
		l.tail = math.Exp(math.Log(last/(2*l.h)) - l.p.LogDensity(l.centre(kept-1)))
	}
	total := floats.Sum(l.mass) + 2*l.tail*l.p.CDF(-l.edge())
	floats.Scale(1/total, l.mass)
	l.tail /= total
	return l, nil
}

// Density returns the stationary density at x, as ∫ π(s) q(s, x) ds.
func (l *Law) Density(x float64) float64 {
	if math.Abs(x) > l.far {
		return l.tail * math.Exp(l.p.LogDensity(x))
	}
	var sum float64
	for i, mass := range l.mass {
		sum += mass * foldedDensity(l.step(i), x) / 2
	}
	return sum
}

// Within returns P(|X| < a).
func (l *Law) Within(a float64) float64 {
	if a > l.far {
		return 1 - 2*l.tail*l.p.CDF(-a)
	}
	var sum float64
	for i, mass := range l.mass {
		step := l.step(i)
		sum += mass * max(0, step.CDF(a)-step.CDF(-a))
	}
	return sum
}

// Variance returns E[X²], which is +Inf if ν ≤ 2.
func (l *Law) Variance() float64 {
	if l.nu <= 2 {
		return math.Inf(1)
	}
	// Integration by parts gives ∫ x² p(x) dx beyond the edge a.
	a := l.edge()
	sum := 2 * l.tail * (l.nu*l.p.CDF(-a) + a*(l.nu+a*a)*math.Exp(l.p.LogDensity(a))) / (l.nu - 2)
	for i, mass := range l.mass {
		sum += mass * l.centre(i) * l.centre(i)
	}
	return sum
}

func (l *Law) centre(i int) float64 { return (float64(i) + 0.5) * l.h }

func (l *Law) edge() float64 { return float64(len(l.mass)) * l.h }

// step returns the law of one ULA step from the centre of cell i.
func (l *Law) step(i int) target.Normal {
	x := l.centre(i)
	return target.Normal{Mu: x + l.tau*l.p.Score(x), Sigma: math.Sqrt(2 * l.tau)}
}

// foldedDensity returns the density of |Y| at |y|, where Y has the law step.
func foldedDensity(step target.Normal, y float64) float64 {
	return math.Exp(step.LogDensity(y)) + math.Exp(step.LogDensity(-y))
}
