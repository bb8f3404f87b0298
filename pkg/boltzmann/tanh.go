package boltzmann

import "math"

// Beyond ±tanhReach, tanh is ±1 to the last digit.
const (
	tanhReach = 20
	tanhGrid  = 16 // table entries in each unit
)

var tanhTable = func() (t [2*tanhReach*tanhGrid + 1]float64) {
	for i := range t {
		t[i] = math.Tanh(float64(i)/tanhGrid - tanhReach)
	}
	return t
}()

// tanh replaces each field by its tanh, to within 2e-15. With math.Tanh, this
// would be most of the cost of training. It splits h into a point of the table
// and a small remainder d, and uses the addition formula with a series for tanh d.
func tanh(fields []float64) []float64 {
	for i, h := range fields {
		if !(math.Abs(h) < tanhReach) {
			fields[i] = math.Tanh(h)
			continue
		}
		j := int(h*tanhGrid + (tanhReach*tanhGrid + 0.5))
		d := h - (float64(j)/tanhGrid - tanhReach)
		dd := d * d
		s, t := d*(1+dd*(-1.0/3+dd*(2.0/15-dd*(17.0/315)))), tanhTable[j]
		fields[i] = (s + t) / (1 + s*t)
	}
	return fields
}
