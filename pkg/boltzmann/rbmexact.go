package boltzmann

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LogZ returns log 𝒵. Either layer can be summed out by formula, so only the
// smaller one is enumerated, and only it need be within [MaxUnits].
func (r RBM) LogZ() (float64, error) {
	if len(r.B) < len(r.A) {
		r = RBM{mat.DenseCopyOf(r.W.T()), r.B, r.A}
	}
	if err := enumerable(len(r.A)); err != nil {
		return 0, err
	}
	var terms []float64
	for x := range completions(nil, len(r.A)) {
		terms = append(terms, r.LogUnnormalised(x))
	}
	return floats.LogSumExp(terms), nil
}

// LogLikelihood returns Σₙ log P(xₙ). It has the same limit as [RBM.LogZ].
func (r RBM) LogLikelihood(data [][]float64) (float64, error) {
	if err := checkData(data, len(r.A)); err != nil {
		return 0, err
	}
	logZ, err := r.LogZ()
	if err != nil {
		return 0, err
	}
	total := 0.0
	for _, x := range data {
		total += r.LogUnnormalised(x) - logZ
	}
	return total, nil
}

// Gradient returns the exact gradient of the log-likelihood. For the weights it is
//
//	Σₙ xₙ E[z | xₙ]ᵀ − N E[xzᵀ].
//
// It enumerates the visible layer.
func (r RBM) Gradient(data [][]float64) (RBM, error) {
	if err := cmp.Or(enumerable(len(r.A)), checkData(data, len(r.A))); err != nil {
		return RBM{}, err
	}
	logZ, err := r.LogZ()
	if err != nil {
		return RBM{}, err
	}
	g := r.clampedSum(data)
	for x := range completions(nil, len(r.A)) {
		g.add(-float64(len(data))*math.Exp(r.LogUnnormalised(x)-logZ), x, r.HiddenMeans(x))
	}
	return g, nil
}

// MeanCD returns the exact mean of the contrastive-divergence estimate of
// [RBM.Gradient], whose free term comes from chains that start at the data and
// take the given number of block Gibbs steps. It enumerates both layers.
func (r RBM) MeanCD(data [][]float64, steps int) (RBM, error) {
	if steps < 0 {
		return RBM{}, fmt.Errorf("boltzmann: a chain cannot take %d steps", steps)
	}
	if err := cmp.Or(enumerable(len(r.A)+len(r.B)), checkData(data, len(r.A))); err != nil {
		return RBM{}, err
	}
	// chains[s] is the expected number of chains in the s-th visible state.
	chains := make([]float64, 1<<len(r.A))
	for _, x := range data {
		floats.Add(chains, law(x))
	}
	for range steps {
		hidden := push(chains, len(r.A), len(r.B), r.HiddenMeans)
		chains = push(hidden, len(r.B), len(r.A), r.VisibleMeans)
	}
	g, s := r.clampedSum(data), 0
	for x := range completions(nil, len(r.A)) {
		g.add(-chains[s], x, r.HiddenMeans(x))
		s++
	}
	return g, nil
}

func (r RBM) clampedSum(data [][]float64) RBM {
	g := zeroRBM(r.W.Dims())
	for _, x := range data {
		g.add(1, x, r.HiddenMeans(x))
	}
	return g
}

// push carries masses on the states of one layer across to the other layer.
func push(mass []float64, from, to int, means func([]float64) []float64) []float64 {
	pushed, s := make([]float64, 1<<to), 0
	for state := range completions(nil, from) {
		floats.AddScaled(pushed, mass[s], law(means(state)))
		s++
	}
	return pushed
}

// law returns the distribution of Draw(rng, means), in the order of States.
func law(means []float64) []float64 {
	p := []float64{1}
	for _, mean := range means {
		next := make([]float64, 0, 2*len(p))
		for _, q := range p {
			next = append(next, q*(1-mean)/2, q*(1+mean)/2)
		}
		p = next
	}
	return p
}
