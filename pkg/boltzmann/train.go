package boltzmann

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Untrained returns a machine from which to start training. Its weights are
// small and random, and its visible biases give each unit its mean in the data.
// Without those biases, the hidden units are soon spent on imitating them.
func Untrained(rng *rand.Rand, data [][]float64, hidden int) (RBM, error) {
	if len(data) == 0 || len(data[0]) == 0 || hidden < 1 {
		return RBM{}, errors.New("boltzmann: a machine needs some data, and at least one hidden unit")
	}
	if err := checkData(data, len(data[0])); err != nil {
		return RBM{}, err
	}
	r := RandomRBM(rng, len(data[0]), hidden, 0.01)
	for _, x := range data {
		floats.Add(r.A, x)
	}
	for i, sum := range r.A {
		r.A[i] = math.Atanh(sum / float64(len(data)+2)) // as if there were one more +1 and one more −1
	}
	return r, nil
}

// Training is stochastic gradient ascent on the log-likelihood of an [RBM]. The
// free term comes from short runs of block Gibbs, one for each point of a batch.
type Training struct {
	Passes int     // the number of passes through the data, each in a new order
	Batch  int     // data points in each update
	Rate   float64 // the first pass's step size; it falls in a straight line towards 0
	Steps  int     // block Gibbs steps in each update: the k of CD-k
	// Persistent chains carry on from where the last update left them. Otherwise
	// they start again at the batch, which is contrastive divergence.
	Persistent bool
	// Watch, if set, is called after each pass with the number of passes done.
	Watch func(passes int)
}

// Fit trains r in place. It makes the updates of [Training.FitPlain] from the
// same random numbers, with the arithmetic rearranged for speed.
func (t Training) Fit(rng *rand.Rand, r RBM, data [][]float64) error {
	if err := cmp.Or(t.check(), checkData(data, len(r.A))); err != nil {
		return err
	}
	t.climb(rng, data, newLearner(t, r, min(t.Batch, len(data))).update)
	return nil
}

// FitPlain trains r in place, with each update computed as its formula is written.
func (t Training) FitPlain(rng *rand.Rand, r RBM, data [][]float64) error {
	if err := cmp.Or(t.check(), checkData(data, len(r.A))); err != nil {
		return err
	}
	z := make([][]float64, min(t.Batch, len(data)))
	t.climb(rng, data, func(rng *rand.Rand, batch [][]float64, rate float64) { t.update(rng, r, batch, z, rate) })
	return nil
}

// update takes one step along an estimate of the gradient, averaged over the
// batch. Chain n belongs to point n, and z[n] holds its hidden spins.
func (t Training) update(rng *rand.Rand, r RBM, batch, z [][]float64, rate float64) {
	for n := range batch {
		if !t.Persistent || z[n] == nil {
			z[n] = Draw(rng, r.HiddenMeans(batch[n])) // start the chain at the data
		}
	}
	x := make([][]float64, len(batch))
	for range t.Steps { // block Gibbs, on every chain
		for n := range batch {
			x[n] = Draw(rng, r.VisibleMeans(z[n]))
		}
		for n := range batch {
			z[n] = Draw(rng, r.HiddenMeans(x[n]))
		}
	}
	before, c := r.clone(), rate/float64(len(batch))
	for n := range batch {
		r.add(+c, batch[n], before.HiddenMeans(batch[n])) // clamped
		r.add(-c, x[n], before.HiddenMeans(x[n]))         // free
	}
}

// climb deals the data into batches, and makes an update from each.
func (t Training) climb(rng *rand.Rand, data [][]float64, update func(rng *rand.Rand, batch [][]float64, rate float64)) {
	data = slices.Clone(data)
	for pass := range t.Passes {
		rng.Shuffle(len(data), func(i, j int) { data[i], data[j] = data[j], data[i] })
		rate := t.Rate * (1 - float64(pass)/float64(t.Passes))
		for batch := range slices.Chunk(data, t.Batch) {
			update(rng, batch, rate)
		}
		if t.Watch != nil {
			t.Watch(pass + 1)
		}
	}
}

func (t Training) check() error {
	if t.Passes < 1 || t.Batch < 1 || t.Steps < 1 || !(t.Rate > 0) || math.IsInf(t.Rate, 1) {
		return fmt.Errorf("boltzmann: Passes, Batch, Steps and Rate must be positive and finite, not %d, %d, %d and %g",
			t.Passes, t.Batch, t.Steps, t.Rate)
	}
	return nil
}
