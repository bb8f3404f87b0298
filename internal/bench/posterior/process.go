package posterior

import (
	"math"
	"sync"
)

const jitter = 1e-10

// poissonProcess has the coordinates log ρ, log α and z, with f = Lz for the
// Cholesky factor L of the covariance.
func poissonProcess(d data) Model {
	n := len(d.X)
	pool := sync.Pool{New: func() any {
		return &process{d.X, make([]float64, n*n), make([]float64, n*n), make([]float64, n*n), make([]float64, n)}
	}}
	return Model{Dim: n + 2, Rows: n,
		LogP: func(u, grad []float64) float64 {
			p := pool.Get().(*process)
			defer pool.Put(p)
			rho, alpha, z := math.Exp(u[0]), math.Exp(u[1]), u[2:]
			if !p.factor(rho, alpha, z) {
				return math.Inf(-1)
			}
			logp := 25*u[0] - 4*rho + u[1] - alpha*alpha/8
			for i, f := range p.f {
				mean := math.Exp(f)
				logp += d.Counts[i]*f - mean - z[i]*z[i]/2
				pull := d.Counts[i] - mean
				grad[2+i] -= z[i]
				for j, l := range p.l[i*n : i*n+i+1] {
					grad[2+j] += pull * l
					p.adjoint[i*n+j] = pull * z[j]
				}
			}
			byRho, byAlpha := p.reverse(rho)
			grad[0], grad[1] = 25-4*rho+byRho, 1-alpha*alpha/4+byAlpha
			return logp
		},
		Quantities: func(u []float64) []float64 {
			p := pool.Get().(*process)
			defer pool.Put(p)
			rho, alpha := math.Exp(u[0]), math.Exp(u[1])
			p.factor(rho, alpha, u[2:])
			return append([]float64{rho, alpha}, p.f...)
		},
	}
}

// A process is the working space of one evaluation. Its matrices are lower triangles, row by row.
type process struct {
	x             []float64
	c, l, adjoint []float64 // the covariance without jitter, its factor, and the gradient in that factor
	f             []float64
}

// factor works out c, l and f, and reports whether the covariance is positive definite.
func (p *process) factor(rho, alpha float64, z []float64) bool {
	n := len(p.x)
	for i := range n {
		row := p.l[i*n : i*n+i+1]
		p.f[i] = 0
		for j := range row {
			r := (p.x[i] - p.x[j]) / rho
			rest := alpha * alpha * math.Exp(-r*r/2)
			p.c[i*n+j] = rest
			for k, l := range p.l[j*n : j*n+j] {
				rest -= row[k] * l
			}
			if j < i {
				row[j] = rest / p.l[j*n+j]
			} else if row[j] = math.Sqrt(rest + jitter); !(row[j] > 0) {
				return false
			}
			p.f[i] += row[j] * z[j]
		}
	}
	return true
}

// reverse carries the adjoint back through factor, to log ρ and log α.
func (p *process) reverse(rho float64) (byRho, byAlpha float64) {
	n := len(p.x)
	for i := n - 1; i >= 0; i-- {
		row, bar := p.l[i*n:i*n+i+1], p.adjoint[i*n:i*n+i+1]
		for j := i; j >= 0; j-- {
			byRest := bar[j] / p.l[j*n+j]
			if j == i {
				byRest /= 2
			} else {
				p.adjoint[j*n+j] -= byRest * row[j]
			}
			above := p.adjoint[j*n : j*n+j]
			for k, l := range p.l[j*n : j*n+j] {
				bar[k] -= byRest * l
				above[k] -= byRest * row[k]
			}
			r := (p.x[i] - p.x[j]) / rho
			byRho += byRest * p.c[i*n+j] * r * r
			byAlpha += 2 * byRest * p.c[i*n+j]
		}
	}
	return byRho, byAlpha
}
