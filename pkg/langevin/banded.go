package langevin

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// balance returns a multiple of the stationary law of the banded transition
// matrix P, which it overwrites. Whatever a row lacks of 1 is taken to stay put.
//
// This is the elimination of markov.Stationary, kept inside the band so that a
// grid of thousands of cells is within reach. Read that first: a test holds the
// two equal.
func balance(P *mat.BandDense) []float64 {
	raw := P.RawBand()
	n, band := raw.Rows, raw.KL
	row := func(i, from, to int) []float64 { // P[i][from:to]
		offset := i*raw.Stride + band - i
		return raw.Data[offset+from : offset+to]
	}
	leave := make([]float64, n) // the chance of a move to a lower state
	for k := n - 1; k > 0; k-- {
		lowest := max(0, k-band)
		down := row(k, lowest, k)
		leave[k] = floats.Sum(down)
		for i := lowest; i < k; i++ {
			floats.AddScaled(row(i, lowest, k), P.At(i, k)/leave[k], down)
		}
	}
	pi := make([]float64, n)
	pi[0] = 1
	for k := 1; k < n; k++ {
		for i := max(0, k-band); i < k; i++ {
			pi[k] += pi[i] * P.At(i, k) / leave[k]
		}
	}
	return pi
}
