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

// Fit trains r in place.
func (t Training) Fit(rng *rand.Rand, r RBM, data [][]float64) error {
	if err := cmp.Or(t.check(), checkData(data, len(r.A))); err != nil {
		return err
	}
	data = slices.Clone(data)
	l := newLearner(t, r, min(t.Batch, len(data)))
	for pass := range t.Passes {
		rng.Shuffle(len(data), func(i, j int) { data[i], data[j] = data[j], data[i] })
		rate := t.Rate * (1 - float64(pass)/float64(t.Passes))
		for batch := range slices.Chunk(data, t.Batch) {
			l.update(rng, batch, rate)
		}
		if t.Watch != nil {
			t.Watch(pass + 1)
		}
	}
	return nil
}

func (t Training) check() error {
	if t.Passes < 1 || t.Batch < 1 || t.Steps < 1 || !(t.Rate > 0) || math.IsInf(t.Rate, 1) {
		return fmt.Errorf("boltzmann: Passes, Batch, Steps and Rate must be positive and finite, not %d, %d, %d and %g",
			t.Passes, t.Batch, t.Steps, t.Rate)
	}
	return nil
}

// A learner holds what lasts from one update to the next. Row n of each table
// belongs to point n of a batch, and to its chain.
type learner struct {
	Training
	machine       batched
	x, z          [][]float64 // the chains
	clamped, free [][]float64 // E[z | x] at the data, and at the chains
	started       bool
}

func newLearner(t Training, r RBM, chains int) *learner {
	d, k := r.W.Dims()
	return &learner{
		Training: t, machine: newBatched(r),
		x: table(chains, d), z: table(chains, k), clamped: table(chains, k), free: table(chains, k),
	}
}

// update takes one step along an estimate of the gradient, averaged over the batch.
func (l *learner) update(rng *rand.Rand, batch [][]float64, rate float64) {
	n, r := len(batch), l.machine
	x, z, clamped, free := l.x[:n], l.z[:n], l.clamped[:n], l.free[:n]

	r.hiddenMeans(clamped, batch)
	if !l.Persistent || !l.started {
		drawRows(z, rng, clamped) // start the chains at the data
		l.started = true
	}
	for range l.Steps {
		r.visibleMeans(x, z)
		drawRows(x, rng, x)
		r.hiddenMeans(free, x)
		drawRows(z, rng, free)
	}
	r.addRows(+rate/float64(n), batch, clamped)
	r.addRows(-rate/float64(n), x, free)
}
