package show

import "image/color"

// A colourScale maps numbers to colours.
type colourScale struct {
	ramp        ramp
	lo, hi      float64
	least, most float64 // of the values, which the ends may not reach
	hidden      bool    // it has no key in the legend
}

// scaleFor uses the ramp positive, unless the values have both signs: then 0 is white.
func scaleFor(values []float64, positive ramp) *colourScale {
	least, most := span(values)
	lo, hi := least, most
	switch {
	case lo > hi:
		lo, hi = 0, 1
	case lo < 0 && hi > 0:
		return &colourScale{ramp: diverging, lo: -max(-lo, hi), hi: max(-lo, hi), least: least, most: most}
	case lo == hi:
		lo, hi = min(lo, 0), max(hi, 1)
	case lo > 0 && lo < hi/10:
		lo = 0
	}
	return &colourScale{ramp: positive, lo: lo, hi: hi, least: least, most: most}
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
// The key has ≤ or ≥ at an end that some value passes.
func (p *Plot) Shades(lo, hi float64) *Plot { p.lastScale("Shades", lo, hi); return p }

// Diverging is Shades with blue at lo, white half way and red at hi. It suits a probability.
func (p *Plot) Diverging(lo, hi float64) *Plot {
	p.lastScale("Diverging", lo, hi).ramp = diverging
	return p
}
