package ch07

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/boltzmann"
	"github.com/cribbook/crib/pkg/check"
)

type gradientFunc = func(m boltzmann.Machine, data [][]float64) *mat.Dense

// LikelihoodGradient asks for the exact gradient, by enumeration.
var LikelihoodGradient = check.Exercise[gradientFunc]{
	ID: "07-gradient", Func: "LikelihoodGradient",
	Avoid: []string{"boltzmann.Machine.Gradient", "boltzmann.Machine.Correlations"},
	Criteria: []check.Criterion[gradientFunc]{
		{Name: "one data point, and no hidden units", Marks: 3, Test: gradientOn(0, 1)},
		{Name: "one data point, with hidden units", Marks: 4, Test: gradientOn(2, 1)},
		{Name: "several data points", Marks: 3, Test: gradientOn(2, 3)},
	},
}

func gradientOn(maxHidden, points int) func(*rand.Rand, gradientFunc) error {
	return func(rng *rand.Rand, answer gradientFunc) error {
		return check.Repeat(12, func(trial int) error {
			m := boltzmann.Random(rng, 2+trial/6, min(maxHidden, 1+trial%2), 0.8)
			var in inputs
			var data, lent [][]float64
			clamped, free := mat.NewSymDense(m.Units(), nil), must(m.Correlations(nil))
			for range points + (points-1)*(trial%3) {
				x := randomSpins(rng, m.Visible)
				data, lent = append(data, x), append(lent, in.Slice(x))
				clamped.AddSym(clamped, must(m.Correlations(x)))
			}
			n := float64(len(data))
			combine := func(c, f float64) mat.Matrix {
				return build(m.Units(), m.Units(), func(i, j int) float64 { return c*clamped.At(i, j) + f*free.At(i, j) })
			}
			want := combine(1, -n)
			upper := build(m.Units(), m.Units(), func(i, j int) float64 { return want.At(i, max(i, j)) }) // the diagonal is N − N
			const half = "only one triangle is filled: entries (i, j) and (j, i) both hold the slope"
			// The diagonal holds no parameters, so whatever the answer puts there is accepted.
			call, offDiagonal := fmt.Sprintf("LikelihoodGradient(%s, %v)", describe(m), data), func(i, j int) bool { return i != j }
			return in.or(check.Entries(call, answer(in.machine(m), lent), want, offDiagonal, check.Tolerance,
				check.If(upper, half), check.If(upper.T(), half),
				check.If(unnormalised(m, data), "the states are weighted by exp(s), which is not a probability: divide each sum by its total weight"),
				check.If(combine(1, -1), "the free term has no factor of N: each of the N data points brings its own −log 𝒵"),
				check.If(combine(1/n, -1), "this is the mean over the data, and the log-likelihood is their sum"),
				check.If(combine(0.5, -n/2), "this is half the gradient: Wᵢⱼ and Wⱼᵢ move together, as one parameter"),
				check.If(combine(-1, n), "the sign is reversed: the gradient is clamped minus free"),
				check.If(combine(1, 0), "the free term is missing: 𝒵 depends on W too")))
		})
	}
}

// unnormalised returns what the gradient becomes if neither sum over states is divided by its total weight.
func unnormalised(m boltzmann.Machine, data [][]float64) mat.Matrix {
	states := must(boltzmann.States(m.Units()))
	return build(m.Units(), m.Units(), func(i, j int) (sum float64) {
		for _, y := range states {
			term := math.Exp(m.LogUnnormalised(y)) * y[i] * y[j]
			for _, x := range data {
				if !slices.Equal(x, y[:m.Visible]) { // otherwise it is in both sums, and cancels
					sum -= term
				}
			}
		}
		return sum
	})
}

type momentsFunc = func(m boltzmann.Machine, x []float64) *mat.Dense

// ClampedMoments asks for E[yyᵀ | x] when no weight joins two hidden units.
var ClampedMoments = check.Exercise[momentsFunc]{
	ID: "07-clamped-moments", Func: "ClampedMoments",
	Avoid: []string{"boltzmann.Machine.Correlations", "boltzmann.Machine.OneRunGradient"},
	Criteria: []check.Criterion[momentsFunc]{
		{Name: "pairs with a visible unit in them", Marks: 5, Test: func(rng *rand.Rand, answer momentsFunc) error {
			return check.Repeat(12, func(i int) error { return momentsOn(rng, answer, 1+i/3, 1+i/4, true) })
		}},
		{Name: "the whole matrix", Marks: 3, Test: func(rng *rand.Rand, answer momentsFunc) error {
			return check.Repeat(12, func(i int) error { return momentsOn(rng, answer, 1+i/3, 2+i/6, false) })
		}},
		{Name: "too many hidden units to enumerate", Marks: 2, Test: func(rng *rand.Rand, answer momentsFunc) error {
			return momentsOn(rng, answer, 2, 40, false)
		}},
	},
}

func momentsOn(rng *rand.Rand, answer momentsFunc, visible, hidden int, visibleOnly bool) error {
	m, x := boltzmann.Random(rng, visible, hidden, 0.8), randomSpins(rng, visible)
	n := m.Units()
	for k := visible; k < n; k++ {
		for l := visible; l < k; l++ {
			m.W.SetSym(k, l, 0)
		}
	}
	// moments applies mean to each field; square is E[zₖ²] and pair E[zₖzₗ], given the product of the means.
	moments := func(mean, square, pair func(float64) float64) mat.Matrix {
		y := slices.Concat(x, make([]float64, hidden))
		for k := visible; k < n; k++ {
			y[k] = mean(m.Field(y, k))
		}
		return build(n, n, func(i, j int) float64 {
			switch {
			case min(i, j) < visible:
				return y[i] * y[j]
			case i == j:
				return square(y[i] * y[j])
			}
			return pair(y[i] * y[j])
		})
	}
	same, one, zero := func(v float64) float64 { return v }, func(float64) float64 { return 1 }, func(float64) float64 { return 0 }

	unclamped := build(n, n, func(i, j int) float64 {
		if i == j {
			return 1
		}
		y := slices.Concat(x, make([]float64, hidden))
		return math.Tanh(m.Field(y, i)) * math.Tanh(m.Field(y, j))
	})

	machine := describe(m)
	if hidden > boltzmann.MaxUnits {
		machine = fmt.Sprintf("a machine with %d hidden units", hidden)
	}
	var in inputs
	counts := func(i, j int) bool { return !visibleOnly || min(i, j) < visible }
	return in.or(check.Entries(fmt.Sprintf("ClampedMoments(%s, %v)", machine, x), answer(in.machine(m), in.Slice(x)), moments(math.Tanh, one, same), counts, check.Tolerance,
		check.If(moments(func(h float64) float64 { return sigma(2 * h) }, one, same), "σ(2h) is the probability of +1, not the mean: a spin's other value is −1, not 0"),
		check.If(moments(func(h float64) float64 { return math.Tanh(2 * h) }, one, same), "the mean is tanh h, with no 2: the 2 belongs in σ(2h)"),
		check.If(moments(func(h float64) float64 { return math.Tanh(h / 2) }, one, same), "the field is halved: the mean is 2σ(2h) − 1 = tanh h"),
		check.If(moments(same, one, same), "this is the field h: the mean is tanh h"),
		check.If(unclamped, "the visible units are given tanh of their fields too: a clamped unit's mean is its value"),
		check.If(moments(math.Tanh, same, same), "the diagonal holds E[zₖ]², but zₖ² is always 1"),
		check.If(moments(math.Tanh, one, zero), "independent hidden units have zero covariance, but E[zₖzₗ] is the product of their means")))
}

func sigma(t float64) float64 { return 1 / (1 + math.Exp(-t)) }
