package show

import "image/color"

// A colourScale maps numbers to colours.
type colourScale struct {
	ramp        ramp
	positive    ramp // the one for values of one sign
	lo, hi      float64
	least, most float64 // of the values, which the ends may not reach
	bar         bool    // its key is a colour bar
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
		return &colourScale{ramp: diverging, positive: positive, lo: -max(-lo, hi), hi: max(-lo, hi), least: least, most: most}
	case lo == hi:
		lo, hi = min(lo, 0), max(hi, 1)
	case lo > 0 && lo < hi/10:
		lo = 0
	}
	return &colourScale{ramp: positive, positive: positive, lo: lo, hi: hi, least: least, most: most}
}

func (s *colourScale) at(v float64) color.NRGBA { return s.ramp.at((v - s.lo) / (s.hi - s.lo)) }

func (p *Plot) lastScale(method string, lo, hi float64) *colourScale {
	requireRange(method, lo, hi)
	scale := p.last(method).scale
	require(scale != nil, "%s must follow Heat, Field, Cells or Image", method)
	scale.lo, scale.hi = lo, hi
	return scale
}

// Shades fixes the values at the two ends of the colours of the last Heat, Field, Cells or Image.
// The key has ≤ or ≥ at an end that some value passes.
func (p *Plot) Shades(lo, hi float64) *Plot { p.lastScale("Shades", lo, hi); return p }

// Diverging is Shades with blue at lo, white half way and red at hi. It suits a probability.
func (p *Plot) Diverging(lo, hi float64) *Plot {
	p.lastScale("Diverging", lo, hi).ramp = diverging
	return p
}

// SameShades gives the plots one scale of colours, which reaches the values of
// them all, so that equal colours mean equal values. It returns them, for [Figure].
func SameShades(plots ...*Plot) []*Plot {
	var scales []*colourScale
	var ends []float64
	for i, p := range plots {
		before := len(scales)
		for _, s := range p.series {
			if s.scale != nil {
				scales, ends = append(scales, s.scale), append(ends, s.scale.least, s.scale.most)
			}
		}
		require(len(scales) > before, "SameShades: plot %d has no Heat, Field, Cells or Image", i+1)
	}
	for _, scale := range scales {
		shared := scaleFor(ends, scales[0].positive)
		scale.ramp, scale.lo, scale.hi = shared.ramp, shared.lo, shared.hi
	}
	return plots
}
