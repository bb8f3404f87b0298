package hmc

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
)

// A Method is the transition that [Sample] tunes and runs.
type Method int

const (
	NoUTurn Method = iota // [NUTS]
	MALA                  // [HMC] with one leapfrog step
)

// Options adjust [Sample]. The zero value of each is a sound default.
type Options struct {
	Chains int // zero means 4
	WarmUp int // transitions of each chain that tune it and are thrown away; zero means 1,000
	Draws  int // states of each chain that are kept; zero means 1,000
	// Thin is the number of transitions for each draw. Zero means 1, or up to 4 if
	// the chains mix slowly in the warm-up. NUTS then also varies its step size.
	Thin int

	// Names has a name for each parameter. Without it they are x[0], x[1], ….
	Names []string
	// Constraints cover the parameters in order, as in {Real(2), Positive(1)}.
	// The log density, the starts and the draws are all in terms of the
	// constrained parameters, and Sample supplies the Jacobian.
	Constraints []Constraint
	// Starts has a start for each chain, or one for all. Without it they are random.
	Starts [][]float64

	Method Method
	// Accept is the mean acceptance that the step size is tuned for. Nearer to 1
	// gives shorter steps. Zero means 0.574 for MALA. For NUTS it means 0.8, raised
	// as far as 0.95 if the warm-up meets divergences or slow mixing.
	Accept   float64
	MaxDepth int  // the most doublings of a trajectory, up to 30; zero means 10
	Diagonal bool // keep the metric diagonal

	// TrustGradient skips the check of the gradient, for one that is meant to be approximate.
	TrustGradient bool
	// Progress gets a line every five seconds. Nil means standard error, and io.Discard silences it.
	Progress io.Writer
	// Context interrupts the run when it is cancelled, as that of signal.NotifyContext is by Ctrl-C.
	Context context.Context
}

// complete fills in the defaults for dim parameters, and joins the constraints.
func (o Options) complete(dim int) (Options, Constraint, error) {
	bounds := slices.Concat(o.Constraints...)
	o.Chains, o.WarmUp, o.Draws = cmp.Or(o.Chains, 4), cmp.Or(o.WarmUp, 1000), cmp.Or(o.Draws, 1000)
	o.MaxDepth = cmp.Or(o.MaxDepth, defaultDepth)
	if err := o.validate(dim, bounds); err != nil {
		return o, nil, err
	}
	if len(bounds) == 0 {
		bounds = Real(dim)
	}
	o.Names = slices.Clone(o.Names)
	for i := len(o.Names); i < dim; i++ {
		o.Names = append(o.Names, defaultName(i))
	}
	if o.Progress == nil {
		o.Progress = os.Stderr
	}
	if o.Context == nil {
		o.Context = context.Background()
	}
	return o, bounds, nil
}

func (o Options) validate(dim int, bounds Constraint) error {
	switch {
	case dim < 1:
		return fmt.Errorf("hmc: there must be at least one parameter, not %d", dim)
	case o.Chains < 0 || o.WarmUp < 0 || o.Draws < 0 || o.Thin < 0:
		return fmt.Errorf("hmc: Chains, WarmUp, Draws and Thin cannot be negative, and are %d, %d, %d and %d", o.Chains, o.WarmUp, o.Draws, o.Thin)
	case o.Method != NoUTurn && o.Method != MALA:
		return fmt.Errorf("hmc: there is no Method %d", o.Method)
	case !(o.Accept >= 0 && o.Accept < 1):
		return fmt.Errorf("hmc: Accept must be between 0 and 1, not %v", o.Accept)
	case o.MaxDepth < 0 || o.MaxDepth > 30:
		return fmt.Errorf("hmc: MaxDepth must be from 1 to 30, not %d", o.MaxDepth)
	case len(o.Names) != 0 && len(o.Names) != dim:
		return fmt.Errorf("hmc: there are %d Names for %d parameters", len(o.Names), dim)
	case len(slices.Compact(slices.Sorted(slices.Values(o.Names)))) != len(o.Names) || slices.Contains(o.Names, ""):
		return fmt.Errorf("hmc: each parameter needs a name of its own, and the Names are %q", o.Names)
	case len(o.Constraints) != 0 && len(bounds) != dim:
		return fmt.Errorf("hmc: the Constraints cover %d parameters, and there are %d: use hmc.Real for those that are free", len(bounds), dim)
	case len(o.Starts) > 1 && len(o.Starts) != o.Chains:
		return fmt.Errorf("hmc: there are %d Starts for %d chains", len(o.Starts), o.Chains)
	}
	for _, x := range o.Starts {
		if len(x) != dim {
			return fmt.Errorf("hmc: a start has %d coordinates, and there are %d parameters", len(x), dim)
		}
	}
	return nil
}

func (o Options) acceptance() float64 {
	if o.Method == MALA {
		return cmp.Or(o.Accept, 0.574)
	}
	return cmp.Or(o.Accept, 0.8)
}

// start returns chain i's start, or nil if it is to be drawn.
func (o Options) start(i int) []float64 {
	if len(o.Starts) == 0 {
		return nil
	}
	return o.Starts[i%len(o.Starts)]
}

func defaultName(i int) string { return fmt.Sprintf("x[%d]", i) }
