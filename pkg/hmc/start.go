package hmc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// begin puts the chain at its start, which it draws if x is nil.
func (c *chain) begin(x []float64) (err error) {
	if x == nil {
		x, err = c.findStart()
	} else if _, fault := c.try(x); fault != "" {
		err = fmt.Errorf("hmc: cannot start at %s: %s", brief(x), fault)
	}
	if err != nil {
		return err
	}
	ones := slices.Repeat([]float64{1}, len(x))
	c.setMetric(Metric{Origin: c.bounds.Unconstrain(x), Scale: ones})
	return c.checkGradient(x, ones)
}

// findStart tries points whose free coordinates are uniform on (−2, 2), and if
// none will do, some that are nearer to zero or further from it.
func (c *chain) findStart() ([]float64, error) {
	const enough = 20
	var first []float64
	for _, radius := range []float64{2, 0.2, 0.002, 20, 2000} {
		var found []Point
		for try := 0; try < 100 && len(found) < enough; try++ {
			u := make([]float64, len(c.bounds))
			for i := range u {
				u[i] = radius * (2*c.rng.Float64() - 1)
			}
			x := c.bounds.Constrain(u)
			if p, fault := c.try(x); fault == "" {
				found = append(found, p)
			} else if first == nil {
				first = x
			}
		}
		if len(found) > 0 {
			return firstFair(found), nil
		}
	}
	_, fault := c.try(first)
	return nil, fmt.Errorf("hmc: found nowhere to start: at %s, the first point tried, %s. "+
		"Declare any bounds in Options.Constraints, or give Options.Starts", brief(first), fault)
}

// firstFair returns the first position whose log density is not orders of
// magnitude below the best. To take the best itself would crowd the chains together.
func firstFair(points []Point) []float64 {
	best := slices.MaxFunc(points, func(a, b Point) int { return cmp.Compare(a.LogP, b.LogP) }).LogP
	return points[slices.IndexFunc(points, func(p Point) bool { return best-p.LogP <= 100*(math.Abs(best)+100) })].X
}

// try evaluates the model at x, or says why a chain cannot start there.
func (c *chain) try(x []float64) (p Point, fault string) {
	if i := c.bounds.outside(x); i >= 0 {
		return p, fmt.Sprintf("%s is %v, which is not strictly within its bounds", c.Names[i], x[i])
	}
	if p = At(c.model, slices.Clone(x)); !finite(p.LogP) {
		return p, fmt.Sprintf("logp is %v", p.LogP)
	}
	if i := slices.IndexFunc(p.Score, func(g float64) bool { return !finite(g) }); i >= 0 {
		return p, fmt.Sprintf("the gradient for %s is %v", c.Names[i], p.Score[i])
	}
	return p, ""
}
