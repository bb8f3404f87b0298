package markov

import (
	"errors"
	"fmt"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Stationary returns the law π with πP = π. It is an error if p is not a
// transition matrix, or if there is more than one such law.
func Stationary(p mat.Matrix) ([]float64, error) {
	if err := Validate(p); err != nil {
		return nil, err
	}
	closed := closedClasses(p)
	if len(closed) > 1 {
		return nil, fmt.Errorf("the stationary law is not unique: states %d and %d can never reach each other", closed[0][0], closed[1][0])
	}
	class := closed[0] // the chain leaves every other state for good
	a := make([][]float64, len(class))
	for i, x := range class {
		for _, y := range class {
			a[i] = append(a[i], p.At(x, y))
		}
	}
	n, _ := p.Dims()
	pi := make([]float64, n)
	for i, v := range eliminate(a) {
		pi[class[i]] = v
	}
	return pi, nil
}

// eliminate returns the stationary law of the irreducible chain a, which it
// overwrites. It is the method of Grassmann, Taksar and Heyman: remove one state
// at a time, sending its visitors straight on. Unlike a solve with I − P it never
// subtracts, so it stays accurate when the chain seldom crosses between modes.
func eliminate(a [][]float64) []float64 {
	n := len(a)
	for k := n - 1; k > 0; k-- {
		leave := floats.Sum(a[k][:k])
		for i := range k {
			a[i][k] /= leave
			floats.AddScaled(a[i][:k], a[i][k], a[k][:k])
		}
	}
	pi := make([]float64, n)
	pi[0] = 1
	for k := 1; k < n; k++ {
		for i := range k {
			pi[k] += pi[i] * a[i][k]
		}
		floats.Scale(1/floats.Sum(pi), pi) // as it goes, so that nothing overflows
	}
	return pi
}

// TotalVariation returns ½ Σₓ |a[x] − b[x]|, which is the most that two laws
// disagree on the probability of any event.
func TotalVariation(a, b []float64) float64 { return floats.Distance(a, b, 1) / 2 }

// Distances returns the total variation between pi and the law of a chain that
// began with the law start, after 0, 1, …, steps steps.
func Distances(start, pi []float64, p mat.Matrix, steps int) []float64 {
	distances := []float64{TotalVariation(start, pi)}
	for law := start; len(distances) <= steps; {
		law = Step(law, p)
		distances = append(distances, TotalVariation(law, pi))
	}
	return distances
}

// SpectralGap returns 1 − |λ₂|, where λ₂ is the eigenvalue of P with the second
// largest modulus. In the long run, the distance to stationarity from the worst
// start shrinks by the factor |λ₂| at each step. The gap is 0, up to rounding,
// if the chain can cycle for ever or has several stationary laws.
func SpectralGap(p mat.Matrix) (float64, error) {
	if err := Validate(p); err != nil {
		return 0, err
	}
	var eigen mat.Eigen
	if !eigen.Factorize(p, mat.EigenNone) {
		return 0, errors.New("the eigenvalues did not converge")
	}
	moduli := []float64{0} // stands for λ₂ when there is only one state
	for _, lambda := range eigen.Values(nil) {
		moduli = append(moduli, cmplx.Abs(lambda))
	}
	slices.Sort(moduli)
	return max(0, 1-moduli[len(moduli)-2]), nil
}
