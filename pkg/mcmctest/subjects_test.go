package mcmctest_test

import (
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/mcmctest"
	"gonum.org/v1/gonum/stat/distuv"
)

type sampler interface {
	Invariant(*rand.Rand) error
	Reversible(*rand.Rand) error
	Moves(*rand.Rand) error
}

// A subject is a sampler whose true properties are known.
type subject struct {
	name string
	sampler
	invariant, reversible, moves bool
}

// The samplers are written out here, so that they share no code with pkg/mcmc.
var subjects = []subject{
	{"Random walk on N(0,1), step 2.4", onNormal(walk(2.4)), true, true, true},
	{"Random walk on N(0,1), step 0.01", onNormal(walk(0.01)), true, true, true},
	{"Multiplicative walk on Exp(1)", scaling(1), true, true, true},
	{"MALA on Student-t, τ = 0.8", langevin(0.8, 2, 4, 1), true, true, true},
	{"Metropolis on three states", ring(1), true, true, true},
	{"Gibbs in random order", gibbs(randomOrder), true, true, true},
	{"Gibbs in fixed order", gibbs(fixedOrder), true, false, true},
	{"A cycle of three states", mcmctest.Discrete([]float64{1, 1, 1}, func(_ *rand.Rand, x int) int { return (x + 1) % 3 }), true, false, true},
	{"Never moves", onNormal(func(_ *rand.Rand, x float64) float64 { return x }), true, true, false},
	{"Gibbs that forgets a coordinate", gibbs(firstOnly), true, true, false},
	{"Rejected steps dropped", onNormal(dropRejections), false, false, true},
	{"Multiplicative walk, no q ratio", scaling(0), false, false, true},
	{"Three states, no q ratio", ring(0), false, false, true},
	{"Gibbs with simultaneous updates", gibbs(simultaneous), false, false, true},
	{"MALA, no q ratio", langevin(0.8, 2, 4, 0), false, false, true},
	{"MALA, q ratio upside down", langevin(0.8, 2, 4, -1), false, false, true},
	{"MALA, 2τ for 4τ in q", langevin(0.8, 2, 2, 1), false, false, true},
	{"MALA, noise √τ", langevin(0.8, 1, 4, 1), false, false, true},
	{"ULA taken for MALA", langevin(0.8, 2, 4, unadjusted), false, false, true},
}

// These faults are real, but a small step all but hides them.
var faint = []subject{
	{"MALA, no q ratio, τ = 0.01", langevin(0.01, 2, 4, 0), false, false, true},
	{"MALA, 2τ for 4τ in q, τ = 0.01", langevin(0.01, 2, 2, 1), false, false, true},
	{"ULA taken for MALA, τ = 0.01", langevin(0.01, 2, 4, unadjusted), false, false, true},
}

func onNormal(step func(*rand.Rand, float64) float64) mcmctest.Sampler[float64] {
	return mcmctest.Scalar((*rand.Rand).NormFloat64, step)
}

func decide[S any](rng *rand.Rand, logRatio float64, x, y S) S {
	if -rng.ExpFloat64() < logRatio {
		return y
	}
	return x
}

func walk(scale float64) func(*rand.Rand, float64) float64 {
	return func(rng *rand.Rand, x float64) float64 {
		y := x + scale*rng.NormFloat64()
		return decide(rng, (x*x-y*y)/2, x, y)
	}
}

func dropRejections(rng *rand.Rand, x float64) float64 {
	for {
		if y := walk(2.4)(rng, x); y != x {
			return y
		}
	}
}

// In the samplers below, power is the exponent of the q ratio, and should be 1.

func scaling(power float64) sampler {
	return mcmctest.Scalar((*rand.Rand).ExpFloat64, func(rng *rand.Rand, x float64) float64 {
		z := rng.NormFloat64()
		y := x * math.Exp(z)
		return decide(rng, x-y+power*z, x, y)
	})
}

func ring(power float64) sampler {
	weights := []float64{1, 2, 3}
	return mcmctest.Discrete(weights, func(rng *rand.Rand, x int) int {
		y, qRatio := (x+1)%3, 1.0/3
		if rng.Float64() < 0.25 {
			y, qRatio = (x+2)%3, 3
		}
		return decide(rng, math.Log(weights[y]/weights[x])+power*math.Log(qRatio), x, y)
	})
}

const unadjusted = 99

// langevin is MALA on Student-t with ν = 5 if noise is 2 and divisor is 4.
func langevin(tau, noise, divisor, power float64) sampler {
	const nu = 5
	mean := func(x float64) float64 { return x - tau*(nu+1)*x/(nu+x*x) }
	logQ := func(x, y float64) float64 { d := y - mean(x); return -d * d / (divisor * tau) }
	exact := func(rng *rand.Rand) float64 { return distuv.StudentsT{Sigma: 1, Nu: nu, Src: rng}.Rand() }
	return mcmctest.Scalar(exact, func(rng *rand.Rand, x float64) float64 {
		y := mean(x) + math.Sqrt(noise*tau)*rng.NormFloat64()
		if power == unadjusted {
			return y
		}
		return decide(rng, (nu+1)/2*math.Log((nu+x*x)/(nu+y*y))+power*(logQ(y, x)-logQ(x, y)), x, y)
	})
}

const (
	randomOrder = iota
	fixedOrder
	firstOnly
	simultaneous
)

// gibbs samples two standard normals with correlation 0.8, in place.
func gibbs(order int) sampler {
	given := func(rng *rand.Rand, other float64) float64 { return 0.8*other + 0.6*rng.NormFloat64() }
	exact := func(rng *rand.Rand) []float64 { z := rng.NormFloat64(); return []float64{z, given(rng, z)} }
	return mcmctest.Vector(2, exact, func(rng *rand.Rand, x []float64) []float64 {
		switch order {
		case randomOrder:
			i := rng.IntN(2)
			x[i] = given(rng, x[1-i])
		case fixedOrder:
			x[0] = given(rng, x[1])
			x[1] = given(rng, x[0])
		case firstOnly:
			x[0] = given(rng, x[1])
		case simultaneous:
			x[0], x[1] = given(rng, x[1]), given(rng, x[0])
		}
		return x
	})
}
