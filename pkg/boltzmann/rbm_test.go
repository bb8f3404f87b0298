package boltzmann

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func biasedRBM(rng *rand.Rand, visible, hidden int) RBM {
	r := RandomRBM(rng, visible, hidden, 0.7)
	for _, biases := range [][]float64{r.A, r.B} {
		for i := range biases {
			biases[i] = 0.5 * rng.NormFloat64()
		}
	}
	return r
}

func parameters(r RBM) []float64 { return slices.Concat(r.W.RawMatrix().Data, r.A, r.B) }

// general writes r as a Machine whose first unit, clamped to +1, carries the biases.
func general(r RBM) Machine {
	d, k := r.W.Dims()
	m := New(1+d, k)
	for i := range d {
		m.W.SetSym(0, 1+i, r.A[i])
		for j := range k {
			m.W.SetSym(0, 1+d+j, r.B[j])
			m.W.SetSym(1+i, 1+d+j, r.W.At(i, j))
		}
	}
	return m
}

func TestRBMIsAMachine(t *testing.T) {
	rng := seeded(6)
	for _, size := range [][2]int{{1, 1}, {2, 4}, {4, 2}} {
		d, k := size[0], size[1]
		r, data := biasedRBM(rng, d, k), randomData(rng, 3, d)
		var padded [][]float64
		for _, x := range data {
			padded = append(padded, slices.Concat([]float64{1}, x))
		}
		m := general(r) // in which the first unit is +1 half the time
		near(t, "log Z and log-likelihood",
			[]float64{must(r.LogZ()), must(r.LogLikelihood(data))},
			[]float64{must(m.LogZ()) - math.Ln2, must(m.LogLikelihood(padded)) + 3*math.Ln2}, 1e-12)
		got, want := general(must(r.Gradient(data))), must(m.Gradient(padded))
		for i := range m.Units() {
			for j := range i {
				if m.W.At(i, j) == 0 {
					want.SetSym(i, j, 0)
				}
			}
		}
		near(t, "gradient", Pairs(got.W), Pairs(want), 1e-12)
	}
}

func TestLogUnnormalisedSurvivesLargeMachines(t *testing.T) {
	r := zeroRBM(1, 3000)
	r.W.Set(0, 0, -900)
	near(t, "log P + log 𝒵", []float64{r.LogUnnormalised([]float64{1})}, []float64{900 + 2999*math.Ln2}, 1e-12)
	near(t, "means", []float64{r.HiddenMeans([]float64{1})[0], r.HiddenMeans([]float64{-1})[0]}, []float64{-1, 1}, 0)
}

func TestPseudoLogLikelihood(t *testing.T) {
	r, x, want := biasedRBM(seeded(7), 4, 3), []float64{1, -1, -1, 1}, 0.0
	p := func(x []float64) float64 { return math.Exp(must(r.LogLikelihood([][]float64{x}))) }
	for i := range x {
		flipped := slices.Clone(x)
		flipped[i] *= -1
		want += math.Log(p(x) / (p(x) + p(flipped)))
	}
	near(t, "log P + log 𝒵", []float64{must(r.PseudoLogLikelihood([][]float64{x}))}, []float64{want}, 1e-12)
}

func TestBlockGibbsReachesTheMarginal(t *testing.T) {
	rng := seeded(8)
	r := biasedRBM(rng, 3, 2)
	var want []float64
	for _, x := range must(States(3)) {
		want = append(want, math.Exp(r.LogUnnormalised(x)-must(r.LogZ())))
	}
	unbiased(t, "P(x)", 5000, func() []float64 {
		x := []float64{1, 1, 1}
		for range 40 {
			x = r.Step(rng, x)
		}
		return law(x)
	}, want)
}

func TestCompleteFindsTheConditionalMean(t *testing.T) {
	rng := seeded(9)
	r := biasedRBM(rng, 4, 3)
	want, total := make([]float64, 4), 0.0
	for _, s := range must(States(2)) {
		x := []float64{s[0], 1, s[1], -1}
		floats.AddScaled(want, math.Exp(r.LogUnnormalised(x)), x)
		total += math.Exp(r.LogUnnormalised(x))
	}
	floats.Scale(1/total, want)
	unbiased(t, "mean", 300, func() []float64 {
		return must(r.Complete(rng, []float64{0, 1, 0, -1}, Run{BurnIn: 30, Sweeps: 30}))
	}, want)
}

func TestMeanCD(t *testing.T) {
	rng := seeded(10)
	r, data := biasedRBM(rng, 3, 2), randomData(rng, 4, 3)
	near(t, "CD-500", parameters(must(r.MeanCD(data, 500))), parameters(must(r.Gradient(data))), 1e-10)
	for steps := 1; steps <= 2; steps++ {
		// One update at rate N is one draw of the estimate.
		unbiased(t, "CD", 5000, func() []float64 {
			moved := r.clone()
			if err := (Training{Passes: 1, Batch: 4, Rate: 4, Steps: steps}).Fit(rng, moved, data); err != nil {
				t.Fatal(err)
			}
			return floats.SubTo(parameters(r), parameters(moved), parameters(r))
		}, parameters(must(r.MeanCD(data, steps))))
	}
}

func TestUntrainedHasTheMeansOfTheData(t *testing.T) {
	r := must(Untrained(seeded(16), [][]float64{{1, -1, 1}, {1, -1, -1}}, 2))
	near(t, "means", r.VisibleMeans([]float64{0, 0}), []float64{0.5, -0.5, 0}, 1e-12)
	if _, err := Untrained(seeded(16), nil, 2); err == nil {
		t.Error("no data gave no error")
	}
}
