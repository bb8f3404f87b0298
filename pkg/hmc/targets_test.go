package hmc

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 8)) }

// A known is a target with some exact means and standard deviations.
type known struct {
	name     string
	dim      int
	logp     Density
	mean, sd []float64 // of the first coordinates
}

func standard(x, grad []float64) float64 {
	floats.ScaleTo(grad, -1, x)
	return -floats.Dot(x, x) / 2
}

// autoregressive is the Gaussian whose neighbouring coordinates have correlation rho.
func autoregressive(name string, mean, sd []float64, rho float64) known {
	return known{name, len(mean), func(x, grad []float64) (logp float64) {
		before := 0.0
		for i := range x {
			z, variance := (x[i]-mean[i])/sd[i], 1-rho*rho
			r := z - rho*before
			if i == 0 {
				variance = 1
			} else {
				grad[i-1] += rho * r / variance / sd[i-1]
			}
			grad[i] -= r / variance / sd[i]
			logp, before = logp-r*r/variance/2, z
		}
		return logp
	}, mean, sd}
}

// linear is a regression on n random rows, with flat priors on the coefficients
// and on log σ, which is the last coordinate. The coefficients' posterior is Student's t.
func linear(name string, n int, sigma float64, beta []float64, row func(rng *rand.Rand, k int) []float64) known {
	rng, d := seeded(1), len(beta)
	design, y := mat.NewDense(n, d, nil), make([]float64, n)
	for k := range y {
		design.SetRow(k, row(rng, k))
		y[k] = floats.Dot(design.RawRowView(k), beta) + sigma*rng.NormFloat64()
	}
	var inverse mat.Dense
	_ = inverse.Solve(design, mat.NewDiagDense(n, floats.Span(make([]float64, n), 1, 1))) // it complains of the scales alone
	t := known{name: name, dim: d + 1}
	for j := range d {
		t.mean = append(t.mean, floats.Dot(inverse.RawRowView(j), y))
	}
	var squares float64
	for k := range y {
		squares += math.Pow(y[k]-floats.Dot(design.RawRowView(k), t.mean), 2)
	}
	for j := range d {
		t.sd = append(t.sd, floats.Norm(inverse.RawRowView(j), 2)*math.Sqrt(squares/float64(n-d-2)))
	}
	t.logp = func(x, grad []float64) float64 {
		weight, squares := math.Exp(-2*x[d]), 0.0
		for k := range y {
			r := y[k] - floats.Dot(design.RawRowView(k), x[:d])
			floats.AddScaled(grad[:d], weight*r, design.RawRowView(k))
			squares += weight * r * r
		}
		grad[d] = squares - float64(n)
		return -squares/2 - float64(n)*x[d]
	}
	return t
}

// funnel is Neal's: x₀ is N(0, width²), and is the log variance of the others.
func funnel(dim int, width float64) known {
	return known{"funnel", dim, func(x, grad []float64) float64 {
		precision, n := math.Exp(-x[0]), float64(dim-1)
		squares := precision * floats.Dot(x[1:], x[1:])
		floats.ScaleTo(grad[1:], -precision, x[1:])
		grad[0] = -x[0]/(width*width) + (squares-n)/2
		return -x[0]*x[0]/(2*width*width) - (squares+n*x[0])/2
	}, []float64{0}, []float64{width}}
}

func student(nu, centre, scale float64) Density {
	return func(x, grad []float64) (logp float64) {
		for i := range x {
			z := (x[i] - centre) / scale
			logp -= (nu + 1) / 2 * math.Log1p(z*z/nu)
			grad[i] = -(nu + 1) * z / (nu + z*z) / scale
		}
		return logp
	}
}

// movingAverage is the posterior of μ, φ, θ and log σ in an ARMA(1, 1) model. Where
// |θ| > 1 the residuals explode, and a chain that starts there can stay.
func movingAverage() Density {
	rng, y, shock := seeded(2), make([]float64, 200), 0.0
	for t := 1; t < len(y); t++ {
		next := 0.17 * rng.NormFloat64()
		y[t], shock = 0.95*y[t-1]-0.03*shock+next, next
	}
	return func(x, grad []float64) float64 {
		mu, phi, theta, weight := x[0], x[1], x[2], math.Exp(-2*x[3])
		e, de := y[0]-mu-phi*mu, [3]float64{-1 - phi, -mu, 0}
		var squares float64
		for t := range y {
			if t > 0 {
				e, de = y[t]-mu-phi*y[t-1]-theta*e, [3]float64{-1 - theta*de[0], -y[t-1] - theta*de[1], -e - theta*de[2]}
			}
			squares += weight * e * e
			floats.AddScaled(grad[:3], -weight*e, de[:])
		}
		grad[0], grad[1], grad[2], grad[3] = grad[0]-mu/100, grad[1]-phi/4, grad[2]-theta/4, squares-200
		return -squares/2 - 200*x[3] - mu*mu/200 - (phi*phi+theta*theta)/8
	}
}

func hardTargets() []known {
	span := func(n int, lo, hi float64) []float64 { return floats.LogSpan(make([]float64, n), lo, hi) }
	return []known{
		autoregressive("scales from 1e-3 to 1e4", span(8, 1, 1e5), span(8, 1e-3, 1e4), 0),
		autoregressive("narrow and far away", []float64{1e6, -1e4}, []float64{1e-3, 1e4}, 0.5),
		autoregressive("correlation 0.99999999", []float64{50, -3}, []float64{1e4, 1e-3}, 0.99999999),
		autoregressive("thirty in a row", span(30, 1, 100), span(30, 1e-3, 1e4), 0.9999),
		linear("a trend over calendar years", 62, 1.1, []float64{-60, 0.0175}, func(_ *rand.Rand, k int) []float64 {
			return []float64{1, 3952 + float64(k)}
		}),
		linear("a quadratic in the year", 60, 0.1, []float64{4000, -4, 0.001}, func(_ *rand.Rand, k int) []float64 {
			year := 1950 + float64(k)
			return []float64{1, year, year * year}
		}),
		linear("earnings", 200, 2e4, []float64{-6e4, 1300, 9000, -30}, func(rng *rand.Rand, k int) []float64 {
			height, male := 67+4*rng.NormFloat64(), float64(k%2)
			return []float64{1, height, male, height * male}
		}),
		linear("collinear and precise", 100, 1, span(20, 1, 2), func(rng *rand.Rand, _ int) []float64 {
			row, shared := make([]float64, 20), 100*rng.NormFloat64()
			for j := range row {
				row[j] = shared + math.Pow(10, float64(j%5-2))*rng.NormFloat64()
			}
			return row
		}),
		{"Student's t, far away", 5, student(6, 1000, 0.01), []float64{1000}, []float64{0.01 * math.Sqrt(1.5)}},
		funnel(5, 1),
	}
}
