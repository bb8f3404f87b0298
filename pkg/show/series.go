package show

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// abscissae returns xs, or 0, 1, 2, … if xs is nil.
func abscissae(method, label string, xs, ys []float64) []float64 {
	if xs == nil {
		for i := range ys {
			xs = append(xs, float64(i))
		}
	}
	require(len(xs) == len(ys), "%s %q has %d xs but %d ys", method, label, len(xs), len(ys))
	return xs
}

// Line joins the points (xs[i], ys[i]). A nil xs stands for 0, 1, 2, …, which suits a trace.
func (p *Plot) Line(label string, xs, ys []float64) *Plot {
	s := p.add(label, lineKey, abscissae("Line", label, xs, ys), ys)
	s.draw = func(c *canvas) { c.polyline(s.lineStyle(), s.xs, s.ys) }
	return p
}

// Curve draws f from lo to hi.
func (p *Plot) Curve(label string, f func(x float64) float64, lo, hi float64) *Plot {
	requireRange("Curve", lo, hi)
	s := p.Line(label, nil, nil).last("Curve")
	s.sample = func() {
		s.xs = Linspace(lo, hi, 401)
		if p.x.log && lo > 0 {
			s.xs = Map(Linspace(p.x.warp(lo), p.x.warp(hi), len(s.xs)), p.x.unwarp)
		}
		s.ys = Map(s.xs, f)
	}
	s.sample()
	return p
}

// Points marks the points (xs[i], ys[i]). The more there are, the smaller they are drawn.
func (p *Plot) Points(label string, xs, ys []float64) *Plot {
	s := p.add(label, pointKey, abscissae("Points", label, xs, ys), ys)
	s.draw = s.marks(vg.Length(min(max(10/math.Pow(float64(len(ys)), 0.25), 1.1), 3.2)))
	return p
}

// marks returns what draws the series' points.
func (s *series) marks(radius vg.Length) func(*canvas) {
	return func(c *canvas) {
		for i, x := range s.xs {
			if at, ok := c.at(x, s.ys[i]); ok && c.contains(at) {
				marker(c.Canvas, s, at, radius)
			}
		}
	}
}

// Histogram draws the density of xs in equal bins from lo to hi. Values outside
// that range count in the total, so the bars can be compared with a true density.
// An arrowhead shows that there are some.
func (p *Plot) Histogram(label string, xs []float64, lo, hi float64, bins int) *Plot {
	requireRange("Histogram", lo, hi)
	require(bins >= 1, "Histogram %q needs at least one bin, not %d", label, bins)
	heights, omitted := densities(xs, lo, hi, bins)
	least, most := span(xs)
	edges := Linspace(lo, hi, bins+1)
	s := p.add(label, areaKey, edges, heights)
	s.grounded = true
	s.draw = func(c *canvas) {
		c.omitted += omitted
		c.cutTails(least, most, lo, hi)
		outlineX, outlineY := []float64{lo}, []float64{0}
		for i, h := range heights {
			outlineX, outlineY = append(outlineX, edges[i], edges[i+1]), append(outlineY, h, h)
		}
		outlineX, outlineY = append(outlineX, hi), append(outlineY, 0)
		c.polygon(s.fill(), outlineX, outlineY)
		style := s.lineStyle()
		style.Width = 0.8
		c.polyline(style, outlineX, Map(outlineY, func(y float64) float64 { return max(y, c.y.lo) }))
	}
	return p
}

// densities returns the height of each bin, and how many of xs are not finite.
func densities(xs []float64, lo, hi float64, bins int) (heights []float64, omitted int) {
	heights = make([]float64, bins)
	width := (hi - lo) / float64(bins)
	for _, x := range xs {
		if !finite(x) {
			omitted++
		} else if x >= lo && x <= hi {
			heights[min(int((x-lo)/width), bins-1)] += 1 / (width * float64(len(xs)))
		}
	}
	return heights, omitted
}

// Bars draws one bar for each name, at x = 0, 1, 2, …. Further calls, with the
// same names, put their bars beside these.
func (p *Plot) Bars(label string, names []string, heights []float64) *Plot {
	require(len(names) == len(heights), "Bars %q has %d names but %d heights", label, len(names), len(heights))
	var ticks []plot.Tick
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: legible(name)})
	}
	require(p.barGroups == 0 || slices.Equal(ticks, p.x.names), "Bars %q must have the same names as the bars before it", label)
	p.x.names = ticks
	place := float64(p.barGroups)
	p.barGroups++
	s := p.add(label, barKey, []float64{-0.5, float64(len(names)) - 0.5}, heights)
	s.grounded = true
	s.draw = func(c *canvas) {
		width := 0.76 / float64(p.barGroups)
		for i, h := range s.ys {
			if !finite(h) || c.y.log && h <= 0 {
				c.omitted++
				continue
			}
			left := float64(i) - 0.38 + (place+0.04)*width
			right := left + 0.92*width
			c.polygon(s.fill(), []float64{left, left, right, right}, []float64{0, h, h, 0})
		}
	}
	return p
}

// Band shades between lo[i] and hi[i] at each xs[i]. It shares its colour with
// the series added next, so follow it with the line that it surrounds.
func (p *Plot) Band(label string, xs, lo, hi []float64) *Plot {
	require(len(lo) == len(hi), "Band %q has %d lower values but %d upper ones", label, len(lo), len(hi))
	xs = abscissae("Band", label, xs, lo)
	back, top := slices.Clone(xs), slices.Clone(hi)
	slices.Reverse(back)
	slices.Reverse(top)
	s := p.annotate(label, p.nextColour%Grey, slices.Concat(xs, back), slices.Concat(lo, top))
	s.key = areaKey
	s.draw = func(c *canvas) { c.polygon(translucent(s.ink(), 0.22), s.xs, s.ys) }
	return p
}

// Segments joins (x0[i], y0[i]) to (x1[i], y1[i]) for each i: error bars, say, or rejected proposals.
func (p *Plot) Segments(label string, x0, y0, x1, y1 []float64) *Plot {
	n := len(x0)
	require(len(y0) == n && len(x1) == n && len(y1) == n,
		"Segments %q needs four slices of one length, not %d, %d, %d and %d", label, n, len(y0), len(x1), len(y1))
	s := p.add(label, lineKey, slices.Concat(x0, x1), slices.Concat(y0, y1))
	s.draw = func(c *canvas) {
		for i := range n {
			c.polyline(s.lineStyle(), []float64{s.xs[i], s.xs[n+i]}, []float64{s.ys[i], s.ys[n+i]})
		}
	}
	return p
}

// HLine draws a dashed black line across the plot at height y.
func (p *Plot) HLine(label string, y float64) *Plot {
	s := p.annotate(label, Black, nil, []float64{y})
	s.dashed, s.rule = true, true
	s.draw = func(c *canvas) { c.polyline(s.lineStyle(), []float64{c.x.lo, c.x.hi}, []float64{y, y}) }
	return p
}

// VLine draws a dotted black line up the plot at x.
func (p *Plot) VLine(label string, x float64) *Plot {
	s := p.annotate(label, Black, []float64{x}, nil)
	s.dotted, s.rule = true, true
	s.draw = func(c *canvas) { c.polyline(s.lineStyle(), []float64{x, x}, []float64{c.y.lo, c.y.hi}) }
	return p
}

// Arrow draws a black arrow from (x0, y0) to (x1, y1).
func (p *Plot) Arrow(x0, y0, x1, y1 float64) *Plot {
	s := p.annotate("", Black, []float64{x0, x1}, []float64{y0, y1})
	s.rule = true
	s.draw = func(c *canvas) {
		from, fromOK := c.at(x0, y0)
		to, toOK := c.at(x1, y1)
		if fromOK && toOK && c.contains(from) && c.contains(to) {
			arrow(c.Canvas, s.lineStyle(), from, to)
		} else if fromOK && toOK {
			c.polyline(s.lineStyle(), s.xs, s.ys)
		}
	}
	return p
}

// Label writes text centred on (x, y), moved if need be to stay inside the axes.
func (p *Plot) Label(x, y float64, text string) *Plot {
	s := p.annotate("", Black, []float64{x}, []float64{y})
	s.draw = func(c *canvas) {
		if at, ok := c.at(x, y); ok && c.contains(at) {
			half := textStyle(labelSize, ink, 0, 0).Rectangle(legible(text)).Size().Scale(0.5)
			at.X = min(max(at.X, c.Min.X+half.X+2), c.Max.X-half.X)
			at.Y = min(max(at.Y, c.Min.Y+half.Y), c.Max.Y-half.Y)
			centred(c.Canvas, labelSize, s.ink(), at, text)
		}
	}
	return p
}
