package mcmc

import (
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// autocovariance returns (1/n) Σₜ (xₜ − x̄)(xₜ₊ₖ − x̄) at every lag k. Summed as
// written, that takes n² operations. It is also the inverse Fourier transform of
// the squared modulus of the transform of x − x̄, which takes n log n.
func autocovariance(x []float64) []float64 {
	n := len(x)
	// Padding stops the lags from wrapping round, and a power of two is fast.
	padded := make([]float64, 1<<bits.Len(uint(2*n-1)))
	copy(padded, x)
	floats.AddConst(-x[0], padded[:n]) // so that a constant trace is centred exactly
	floats.AddConst(-stat.Mean(padded[:n], nil), padded[:n])
	fft := fourier.NewFFT(len(padded))
	spectrum := fft.Coefficients(nil, padded)
	for i, z := range spectrum {
		spectrum[i] = complex(real(z)*real(z)+imag(z)*imag(z), 0)
	}
	c := fft.Sequence(padded, spectrum)[:n]
	floats.Scale(1/(float64(n)*float64(len(padded))), c)
	return c
}
