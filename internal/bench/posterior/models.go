package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// halfCauchy returns the log density of log σ, for a half-Cauchy σ, and its derivative.
func halfCauchy(logSigma, sigma, scale float64) (value, slope float64) {
	r := sigma * sigma / (scale * scale)
	return logSigma - math.Log1p(r), 1 - 2*r/(1+r)
}

// eightSchools has the coordinates z₁, …, z_J, μ and log τ, with θ = μ + τz.
func eightSchools(d data) Model {
	n := len(d.Y)
	return Model{Dim: n + 2, Rows: n,
		LogP: func(u, grad []float64) (logp float64) {
			mu, tau := u[n], math.Exp(u[n+1])
			logp, grad[n+1] = halfCauchy(u[n+1], tau, 5)
			logp, grad[n] = logp-mu*mu/50, -mu/25
			for j, z := range u[:n] {
				r := d.Y[j] - mu - tau*z
				pull := r / (d.Sigma[j] * d.Sigma[j])
				logp -= (z*z + r*pull) / 2
				grad[j] = tau*pull - z
				grad[n] += pull
				grad[n+1] += tau * z * pull
			}
			return logp
		},
		Quantities: func(u []float64) []float64 {
			mu, tau := u[n], math.Exp(u[n+1])
			theta := floats.ScaleTo(make([]float64, n), tau, u[:n])
			floats.AddConst(mu, theta)
			return append(theta, mu, tau)
		},
	}
}

func kidIQ(d data) Model { return regression(d.KidScore, [][]float64{d.MomIQ}, 0) }

func autoregression(d data) Model {
	var past [][]float64
	for k := 1; k <= d.Order; k++ {
		past = append(past, d.Y[d.Order-k:len(d.Y)-k])
	}
	m := regression(d.Y[d.Order:], past, 1.0/100)
	m.Rows = len(d.Y)
	return m
}

// regression has an intercept, a coefficient for each column, and log σ. The
// first two kinds have Gaussian priors of the given precision. Like Stan's, it
// visits every row at every call.
func regression(y []float64, columns [][]float64, precision float64) Model {
	n, last := float64(len(y)), len(columns)+1
	return Model{Dim: last + 1, Rows: len(y),
		LogP: func(u, grad []float64) (logp float64) {
			var room [512]float64
			r := append(room[:0], y...)
			floats.AddConst(-u[0], r)
			for k, column := range columns {
				floats.AddScaled(r, -u[k+1], column)
			}
			sigma := math.Exp(u[last])
			weight := 1 / (sigma * sigma)
			grad[0] = weight * floats.Sum(r)
			for k, column := range columns {
				grad[k+1] = weight * floats.Dot(r, column)
			}
			floats.AddScaled(grad[:last], -precision, u[:last])
			squares := weight * floats.Dot(r, r)
			logp, grad[last] = halfCauchy(u[last], sigma, 2.5)
			grad[last] += squares - n
			return logp - n*u[last] - (squares+precision*floats.Dot(u[:last], u[:last]))/2
		},
		Quantities: func(u []float64) []float64 { return append(slices.Clone(u[:last]), math.Exp(u[last])) },
	}
}
