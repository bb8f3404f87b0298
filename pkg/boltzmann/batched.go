package boltzmann

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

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

// update is [Training.update], tuned. Read that first: a test holds the two equal.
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

// batched does an RBM's arithmetic for a whole batch, without allocating.
//
// It is quick because a spin is 2u − 1 for a bit u. A sum over spins is then
// twice the sum over those that are +1, less a total that the batch shares, and
// in an image most spins are −1.
type batched struct {
	RBM
	rows   [][]float64 // views of the rows of W
	shared []float64   // room for one number for each hidden unit
}

func newBatched(r RBM) batched {
	b := batched{r, make([][]float64, len(r.A)), make([]float64, len(r.B))}
	for i := range b.rows {
		b.rows[i] = r.W.RawRowView(i)
	}
	return b
}

// hiddenMeans sets means[n] to HiddenMeans(xs[n]).
func (b batched) hiddenMeans(means, xs [][]float64) {
	floats.ScaleTo(b.shared, -1, b.B)
	for _, row := range b.rows {
		floats.Add(b.shared, row)
	}
	for n, x := range xs {
		h := floats.ScaleTo(means[n], -1, b.shared)
		for first := 0; first < len(x); first += 64 {
			addTwice(h, b.rows[first:], ups(x[first:]))
		}
		tanh(h)
	}
}

// visibleMeans sets means[n] to VisibleMeans(zs[n]).
func (b batched) visibleMeans(means, zs [][]float64) {
	for n, z := range zs {
		for i, row := range b.rows {
			means[n][i] = b.A[i] + floats.Dot(row, z)
		}
		tanh(means[n])
	}
}

// addRows does add(c, xs[n], zs[n]) for each n. It scales zs by c as it goes.
func (b batched) addRows(c float64, xs, zs [][]float64) {
	clear(b.shared)
	for n, z := range zs {
		floats.AddScaled(b.A, c, xs[n])
		floats.Scale(c, z)
		floats.Add(b.shared, z)
	}
	floats.Add(b.B, b.shared)
	for i, row := range b.rows {
		floats.Sub(row, b.shared)
		for first := 0; first < len(xs); first += 64 {
			var set uint64
			for n, x := range xs[first:min(first+64, len(xs))] {
				set |= bit(x[i]) << n
			}
			addTwice(row, zs[first:], set)
		}
	}
}

// ups returns the set of those among the first 64 spins that are +1.
func ups(x []float64) (set uint64) {
	for i, spin := range x[:min(64, len(x))] {
		set |= bit(spin) << i
	}
	return set
}

// bit turns a spin into a bit without a branch, which no processor could predict.
func bit(spin float64) uint64 { return ^math.Float64bits(spin) >> 63 }

// addTwice adds 2·rows[i] to sum for each i in the set. Taking four rows at a
// time saves most of the writes.
func addTwice(sum []float64, rows [][]float64, set uint64) {
	next := func() []float64 {
		i := bits.TrailingZeros64(set)
		set &= set - 1
		return rows[i][:len(sum)]
	}
	for bits.OnesCount64(set) >= 4 {
		p, q, r, s := next(), next(), next(), next()
		for k := range sum {
			sum[k] += 2 * ((p[k] + q[k]) + (r[k] + s[k]))
		}
	}
	for set != 0 {
		floats.AddScaled(sum, 2, next())
	}
}

// drawRows sets spins[n] to Draw(rng, means[n]). The two tables may be the same.
func drawRows(spins [][]float64, rng *rand.Rand, means [][]float64) {
	for n := range spins {
		for i, mean := range means[n] {
			spins[n][i] = -math.Copysign(1, 2*rng.Float64()-1-mean) // +1 if a U(−1, 1) draw is below mean
		}
	}
}

func table(rows, cols int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*cols), cols))
}
