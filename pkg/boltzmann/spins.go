package boltzmann

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// MaxUnits is the most units whose states this package will enumerate. Twenty
// have about a million states, and each further unit doubles the work.
const MaxUnits = 20

// ErrTooLarge is wrapped by the error for a sum over more than [MaxUnits] units.
var ErrTooLarge = errors.New("too many states to enumerate")

// States returns all 2ⁿ vectors of n spins, counting in binary from all −1 to
// all +1 with the last spin changing fastest.
func States(n int) ([][]float64, error) {
	if err := enumerable(n); err != nil {
		return nil, err
	}
	states := make([][]float64, 0, 1<<n)
	for y := range completions(nil, n) {
		states = append(states, slices.Clone(y))
	}
	return states, nil
}

// Draw returns independent spins with the given means: spin i is +1 with
// probability (1 + means[i]) / 2.
func Draw(rng *rand.Rand, means []float64) []float64 {
	spins := make([]float64, len(means))
	for i, mean := range means {
		spins[i] = -1
		if rng.Float64() < (1+mean)/2 {
			spins[i] = 1
		}
	}
	return spins
}

// completions yields each vector of n spins that starts with prefix, in the
// order of States. It yields the same slice each time.
func completions(prefix []float64, n int) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		y := slices.Concat(prefix, slices.Repeat([]float64{-1}, n-len(prefix)))
		for yield(y) {
			i := n - 1
			for ; i >= len(prefix) && y[i] == 1; i-- {
				y[i] = -1
			}
			if i < len(prefix) {
				return
			}
			y[i] = 1
		}
	}
}

func enumerable(units int) error {
	switch {
	case units < 0:
		return fmt.Errorf("boltzmann: there cannot be %d units", units)
	case units > MaxUnits:
		return fmt.Errorf("boltzmann: %w: %d units have 2^%d, and the limit is %d units; sample instead",
			ErrTooLarge, units, units, MaxUnits)
	}
	return nil
}

// checkData returns an error unless data holds at least one vector, each of the
// given number of spins.
func checkData(data [][]float64, visible int) error {
	if len(data) == 0 {
		return errors.New("boltzmann: there are no data")
	}
	for n, x := range data {
		if len(x) != visible {
			return fmt.Errorf("boltzmann: data[%d] has %d values, but the machine has %d visible units", n, len(x), visible)
		}
		if err := checkSpins(x); err != nil {
			return fmt.Errorf("%w (in data[%d])", err, n)
		}
	}
	return nil
}

func checkSpins(x []float64) error {
	for _, v := range x {
		if math.Abs(v) != 1 {
			return fmt.Errorf("boltzmann: a spin is −1 or +1, not %v: turn a bit b into 2b−1, and grey levels into spins with Threshold", v)
		}
	}
	return nil
}

// Threshold turns grey levels into spins: +1 where a level is at least cut, and −1 elsewhere.
func Threshold(images [][]float64, cut float64) [][]float64 {
	spins := make([][]float64, len(images))
	for n, image := range images {
		spins[n] = slices.Repeat([]float64{-1}, len(image))
		for i, level := range image {
			if level >= cut {
				spins[n][i] = 1
			}
		}
	}
	return spins
}

func mustHave(n int, state []float64) {
	if len(state) != n {
		panic(fmt.Sprintf("boltzmann: the state has %d spins, and should have %d", len(state), n))
	}
}
