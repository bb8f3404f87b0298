package show

import (
	"image/color"
	"math"
)

// A colourScale maps numbers to colours.
type colourScale struct {
	ramp   ramp
	lo, hi float64
	hidden bool // it has no key in the legend
}

// scaleFor uses the ramp positive, unless the values have both signs: then 0 is white.
func scaleFor(values []float64, positive ramp) *colourScale {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	switch {
	case lo > hi:
		lo, hi = 0, 1
	case lo < 0 && hi > 0:
		return &colourScale{ramp: diverging, lo: -max(-lo, hi), hi: max(-lo, hi)}
	case lo == hi:
		lo, hi = min(lo, 0), max(hi, 1)
	case lo > 0 && lo < hi/10:
		lo = 0
	}
	return &colourScale{ramp: positive, lo: lo, hi: hi}
}

func (s *colourScale) at(v float64) color.NRGBA { return s.ramp.at((v - s.lo) / (s.hi - s.lo)) }

func (p *Plot) lastScale(method string, lo, hi float64) *colourScale {
	requireRange(method, lo, hi)
	scale := p.last(method).scale
	require(scale != nil, "%s must follow Heat, Cells or Image", method)
	scale.lo, scale.hi = lo, hi
	return scale
}

// Shades fixes the values at the two ends of the colours of the last Heat, Cells or Image.
func (p *Plot) Shades(lo, hi float64) *Plot { p.lastScale("Shades", lo, hi); return p }

// Diverging is Shades with blue at lo, white half way and red at hi. It suits a probability.
func (p *Plot) Diverging(lo, hi float64) *Plot {
	p.lastScale("Diverging", lo, hi).ramp = diverging
	return p
}
