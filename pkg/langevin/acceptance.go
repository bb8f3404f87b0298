// Package langevin works out, with no random numbers, what the Langevin samplers
// of package mcmc do in the long run on Student's t. A simulation can then be
// set beside the exact answer.
package langevin

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/target"
)

// AcceptanceRate returns the fraction of proposals that MALA accepts in the
// long run, with step size τ on Student's t with ν degrees of freedom:
//
//	∫∫ p(x) q(x, y) α(x, y) dy dx.
//
// It uses the midpoint rule, and is good to about five decimal places.
func AcceptanceRate(nu, tau float64) (float64, error) {
	if err := validate(nu, tau); err != nil {
		return 0, err
	}
	p := target.NewStudentT(nu)
	q := mcmc.NewLangevin(p.LogDensity, p.Score, tau)
	mala := mcmc.MALA(q)

	// Count rejections, since they die out in the tails long before p does.
	// Substitute x = sinh(u)/10, which crowds the points towards the mode, and
	// y = x + τ·score(x) + √(2τ)·z.
	const du, uMax, zMax = 0.02, 10, 6
	dz := 0.0125 / max(1, math.Sqrt(tau/min(nu, 5))/2) // finer if a kick dwarfs the peak
	var rejected float64
	for u := du / 2; u < uMax; u += du {
		x := q.At(math.Sinh(u) / 10)
		var here float64 // the chance of a rejection at x
		for z := -zMax + dz/2; z < zMax; z += dz {
			y := q.At(x.X + tau*x.Score + math.Sqrt(2*tau)*z)
			if r := mala.LogRatio(x, y); r < 0 {
				here += (1 - math.Exp(r)) * distuv.UnitNormal.Prob(z) * dz
			}
		}
		rejected += here * math.Exp(x.LogP) * math.Cosh(u) / 10 * du
	}
	return 1 - 2*rejected, nil // negative x rejects as often as positive
}

// validate keeps to the range in which the grids are fine enough, and quick.
func validate(nu, tau float64) error {
	if !(0.1 <= nu && nu <= 1000) {
		return fmt.Errorf("langevin: ν is %g, but the grid covers only 0.1 to 1000", nu)
	}
	if !(0.001 <= tau && tau <= 50) {
		return fmt.Errorf("langevin: the step size τ is %g, but the grid covers only 0.001 to 50", tau)
	}
	return nil
}
