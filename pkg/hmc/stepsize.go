package hmc

import (
	"math"
	"math/rand/v2"
)

// dualAveraging steers the step size until the mean acceptance meets a target
// (Hoffman and Gelman, 2014, section 3.2).
type dualAveraging struct {
	centre    float64 // the log step size that it is drawn towards
	count     float64
	shortfall float64 // the sum of target − acceptance so far
	logStep   float64 // the one to try next
	logMean   float64 // an average that forgets the early tries: the one to keep
}

func newDualAveraging(eps float64) dualAveraging {
	return dualAveraging{centre: math.Log(eps), logStep: math.Log(eps), logMean: math.Log(eps)}
}

// update takes note of one transition's acceptance.
func (d *dualAveraging) update(target, accept float64) {
	const gamma, delay, kappa = 0.1, 10, 0.75
	d.count++
	d.shortfall += target - accept
	d.logStep = d.centre - math.Sqrt(d.count)/gamma*d.shortfall/(d.count+delay)
	d.logStep = min(max(d.logStep, -maxLogStep), maxLogStep)
	d.logMean += (d.logStep - d.logMean) * math.Pow(d.count, -kappa)
}

// maxLogStep keeps a step size finite and positive, whatever the target.
const maxLogStep = 230

// firstStepSize doubles or halves ε = 1 until one leapfrog step from x is accepted about half the time.
func firstStepSize(rng *rand.Rand, logp Density, x Point) float64 {
	z := Launch(rng, x)
	short := func(eps float64) bool { return Leapfrog(logp, eps, z).Energy()-z.Energy() < math.Ln2 }
	eps := 1.0
	for eps < 1e10 && short(2*eps) {
		eps *= 2
	}
	for math.Log(eps) > -maxLogStep && !short(eps) {
		eps /= 2
	}
	return eps
}
