package target

import "math"

// logBits is how many leading bits of a mantissa choose an entry of logTable.
const logBits = 8

// logTable holds 1/c and log c on an even grid of c in [1, 2).
var logTable = func() (t [1 << logBits]struct{ inverse, log float64 }) {
	for i := range t {
		c := 1 + float64(i)/(1<<logBits)
		t[i].inverse, t[i].log = 1/c, math.Log(c)
	}
	return t
}()

// log returns math.Log(u), to a relative 1e-15, and sooner when u ≥ 1.
// A sampler cannot accept or reject until it has this one number. It writes
// u = 2ᵉc(1 + r), with c from the table and r small, and uses a series for log(1 + r).
func log(u float64) float64 {
	if !(u >= 1 && u <= math.MaxFloat64) {
		return math.Log(u)
	}
	const one, mantissa, rest = 1023 << 52, 1<<52 - 1, 1<<(52-logBits) - 1
	bits := math.Float64bits(u)
	c := &logTable[bits&mantissa>>(52-logBits)]
	r := (math.Float64frombits(one|bits&rest) - 1) * c.inverse
	rr := r * r
	head := float64(int(bits>>52)-1023)*math.Ln2 + c.log + r
	return head + rr*(r*(1.0/3)-0.5) + rr*rr*(r*0.2-0.25-rr*(1.0/6))
}
