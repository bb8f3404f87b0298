package hmc

import (
	"fmt"
	"math"
	"slices"
)

// A GradientError says that a gradient does not match its log density.
type GradientError struct {
	X            []float64
	Coordinate   int    // the first that is wrong
	Name         string // its name
	Given, Slope float64
	Others       []int // any more that are wrong
}

func (e *GradientError) Error() string {
	text := fmt.Sprintf("hmc: the gradient is wrong in coordinate %d, %s: grad[%[1]d] is %.6[3]g, but the slope of logp is %.6[4]g, at %[5]s",
		e.Coordinate, e.Name, e.Given, e.Slope, brief(e.X))
	if n := len(e.Others); n > 8 {
		return fmt.Sprintf("%s. It is also wrong in %d more", text, n)
	} else if n > 0 {
		return fmt.Sprintf("%s. It is also wrong in %v", text, e.Others)
	}
	return text
}

// CheckGradient compares logp's gradient at x with finite differences. It returns
// a [*GradientError] if they clearly differ. A coordinate in which differences
// settle on no slope, because of a corner or of rounding, gets the benefit of the doubt.
func CheckGradient(logp Density, x []float64) error {
	if value := At(logp, slices.Clone(x)).LogP; !finite(value) {
		return fmt.Errorf("hmc: cannot check the gradient at %s: logp is %v", brief(x), value)
	}
	if wrong := compareGradient(logp, Real(len(x)), x, slices.Repeat([]float64{1}, len(x))); wrong != nil {
		wrong.Name = defaultName(wrong.Coordinate)
		return wrong
	}
	return nil
}

// compareGradient is CheckGradient, for coordinates of the given scales that stay within bounds.
func compareGradient(logp Density, bounds Constraint, x, scale []float64) (wrong *GradientError) {
	here := At(logp, slices.Clone(x))
	y, grad := make([]float64, len(x)), make([]float64, len(x))
	for i, given := range here.Score {
		rise := func(h float64) float64 {
			copy(y, x)
			if y[i] += h; bounds.outside(y) >= 0 {
				return math.NaN()
			}
			clear(grad)
			return logp(y, grad) - here.LogP
		}
		slope, differs := disputedSlope(rise, given, scale[i], math.Abs(here.LogP)+math.Abs(given*x[i]))
		if differs && wrong == nil {
			wrong = &GradientError{X: slices.Clone(x), Coordinate: i, Given: given, Slope: slope}
		} else if differs {
			wrong.Others = append(wrong.Others, i)
		}
	}
	return wrong
}

// disputedSlope takes differences over ever shorter steps. The given slope is
// wrong if none agrees with it, and two in a row agree with each other. Rounding
// errors in rise are in proportion to size.
func disputedSlope(rise func(h float64) float64, given, scale, size float64) (slope float64, differs bool) {
	previous := math.NaN()
	for k := 2; k <= 9; k++ {
		h := scale * math.Pow10(-k)
		ahead, behind := rise(h)/h, -rise(-h)/h
		central := (ahead + behind) / 2
		gap := math.Abs(central - given)
		if gap <= 1e-3*(math.Abs(central)+1/scale) && finite(central) {
			return central, false
		}
		doubt := math.Abs(ahead-behind) + 10*math.Abs(central-previous) + 1e-14*size/h
		if !differs && finite(doubt) && !(gap <= doubt) {
			slope, differs = central, true
		}
		if differs && 1e-14*size/h > math.Abs(slope-given)/100 {
			break // shorter steps could agree by chance
		}
		previous = central
	}
	return slope, differs
}
