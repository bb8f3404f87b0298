package field

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/rkhs"
)

// A Prior is the law N(0, K) of a Gaussian process at the sites of a grid, with
//
//	K = A ⊗ B + nugget · I,
//
// where A is the Gram matrix of one column of sites, and B that of one row.
// It never forms K. It is safe for concurrent use.
type Prior struct {
	grid       Grid
	up, across factor // A and B
	nugget     float64
	spectrum   []float64 // K's eigenvalues, λᵢμⱼ + nugget
	logDet     float64
	singular   error
}

// NewPrior returns the law of f ~ GP(0, k) on the grid, plus independent noise
// of variance nugget at each site.
//
// The kernel must be a function of x times a function of y, as rkhs.RBF and
// [Separable] are. The nugget may be 0 unless you need [Prior.LogDensity] or
// [Prior.Solve]; for those, 1e-6 of the kernel's variance is usual.
func NewPrior(g Grid, k rkhs.Kernel, nugget float64) (*Prior, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if k == nil {
		return nil, errors.New("field: the kernel is nil")
	}
	if nugget != 0 && !positive(nugget) {
		return nil, fmt.Errorf("field: the nugget is %v, but must be finite and at least 0", nugget)
	}
	up, across, err := split(g, k)
	if err != nil {
		return nil, err
	}
	p := &Prior{grid: g, up: up, across: across, nugget: nugget, spectrum: make([]float64, 0, g.Len())}
	enough := 200 * rounding * up.largest() * across.largest()
	for _, lambda := range up.values {
		for _, mu := range across.values {
			value := lambda*mu + nugget
			p.spectrum = append(p.spectrum, value)
			p.logDet += math.Log(value)
			// Each eigenvalue must be known to 1% at worst.
			if doubt := rounding * (lambda*across.largest() + mu*up.largest()); p.singular == nil && value <= 100*doubt {
				p.singular = fmt.Errorf("field: K is singular to within rounding, so it has no inverse and the prior has no density: give NewPrior a nugget of %.0e or more", 2*enough)
			}
		}
	}
	return p, nil
}

// Grid returns the grid on which the prior's fields lie.
func (p *Prior) Grid() Grid { return p.grid }

// Draw returns a field from the prior: (√A ⊗ √B) z, plus the nugget's noise.
func (p *Prior) Draw(rng *rand.Rand) []float64 {
	z := make([]float64, p.up.rank()*p.across.rank())
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	f := Kronecker(p.up.root, p.across.root, z)
	if sd := math.Sqrt(p.nugget); sd > 0 {
		for i := range f {
			f[i] += sd * rng.NormFloat64()
		}
	}
	return f
}

// Times returns K v. It panics unless v has one value for each site.
func (p *Prior) Times(v []float64) []float64 {
	if err := p.grid.holds(v); err != nil {
		panic(err)
	}
	product := Kronecker(p.up.gram, p.across.gram, v)
	floats.AddScaled(product, p.nugget, v)
	return product
}

// Solve returns K⁻¹ f, which is minus the gradient of the log density. It fails
// if K is singular to within rounding, and says what nugget would mend that.
func (p *Prior) Solve(f []float64) ([]float64, error) {
	c, err := p.coefficients(f)
	if err != nil {
		return nil, err
	}
	floats.Div(c, p.spectrum)
	return Kronecker(p.up.u, p.across.u, c), nil
}

// LogDensity returns log N(f; 0, K). It fails where [Prior.Solve] does.
func (p *Prior) LogDensity(f []float64) (float64, error) {
	c, err := p.coefficients(f)
	if err != nil {
		return math.NaN(), err
	}
	sum := p.logDet + float64(len(f))*math.Log(2*math.Pi)
	for i, value := range p.spectrum {
		sum += c[i] * c[i] / value
	}
	return -sum / 2, nil
}

// coefficients returns f in the basis of K's eigenvectors, if K has an inverse.
func (p *Prior) coefficients(f []float64) ([]float64, error) {
	if err := errors.Join(p.grid.holds(f), p.singular); err != nil {
		return nil, err
	}
	return Kronecker(p.up.uT, p.across.uT, f), nil
}
