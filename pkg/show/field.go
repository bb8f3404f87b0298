package show

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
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

// gridSize is the number of values along each side of a grid.
const gridSize = 81

// A grid holds a function's values on a rectangle: z[j*gridSize+i] is at (xs[i], ys[j]).
type grid struct{ xs, ys, z []float64 }

func tabulate(method string, f func(x, y float64) float64, xLo, xHi, yLo, yHi float64) grid {
	requireRange(method, xLo, xHi)
	requireRange(method, yLo, yHi)
	g := grid{xs: Linspace(xLo, xHi, gridSize), ys: Linspace(yLo, yHi, gridSize)}
	for _, y := range g.ys {
		for _, x := range g.xs {
			g.z = append(g.z, f(x, y))
		}
	}
	return g
}

func (g grid) at(i, j int) float64 { return g.z[j*gridSize+i] }

// interpolate returns the value at (x, y), if the grid covers that point.
func (g grid) interpolate(x, y float64) (float64, bool) {
	const n = gridSize - 1
	u, v := n*(x-g.xs[0])/(g.xs[n]-g.xs[0]), n*(y-g.ys[0])/(g.ys[n]-g.ys[0])
	if u < 0 || u > n || v < 0 || v > n {
		return 0, false
	}
	i, j := min(int(u), n-1), min(int(v), n-1)
	u, v = u-float64(i), v-float64(j)
	return (1-v)*((1-u)*g.at(i, j)+u*g.at(i+1, j)) + v*((1-u)*g.at(i, j+1)+u*g.at(i+1, j+1)), true
}

// Heat colours a rectangle by the value of f, which it evaluates on an 81×81 grid.
// It hides what was added before it, so add it first.
func (p *Plot) Heat(label string, f func(x, y float64) float64, xLo, xHi, yLo, yHi float64) *Plot {
	g := tabulate("Heat", f, xLo, xHi, yLo, yHi)
	s := p.annotate(label, Black, g.xs, g.ys)
	s.tight, s.scale = true, scaleFor(g.z, blues)
	s.draw = func(c *canvas) {
		c.paint(func(x, y float64) (color.NRGBA, bool) {
			z, ok := g.interpolate(x, y)
			return s.scale.at(z), ok
		})
	}
	return p
}

// Contour draws grey curves on which f equals each of the levels. With no
// levels it takes six, evenly spaced between the least and greatest values of f.
func (p *Plot) Contour(label string, f func(x, y float64) float64, xLo, xHi, yLo, yHi float64, levels ...float64) *Plot {
	g := tabulate("Contour", f, xLo, xHi, yLo, yHi)
	values := slices.DeleteFunc(slices.Clone(g.z), func(z float64) bool { return !finite(z) })
	if len(levels) == 0 && len(values) > 0 {
		lo, hi := slices.Min(values), slices.Max(values)
		levels = Linspace(lo+0.04*(hi-lo), lo+0.9*(hi-lo), 6)
	}
	s := p.annotate(label, Grey, g.xs, g.ys)
	s.tight, s.rule = true, true
	var curves [][2][]float64
	for _, level := range levels {
		curves = append(curves, g.contour(level)...)
	}
	s.draw = func(c *canvas) {
		for _, curve := range curves {
			c.polyline(s.lineStyle(), curve[0], curve[1])
		}
	}
	return p
}

// contour returns the xs and ys of each curve at one level. It finds where the
// level crosses the sides of the grid's triangles, and joins the crossings in order.
func (g grid) contour(level float64) (curves [][2][]float64) {
	type side [2]int // indices into g.z, the one below the level first
	next, entered := map[side]side{}, map[side]bool{}
	var sides []side
	for k := range gridSize * (gridSize - 1) {
		if k%gridSize == gridSize-1 {
			continue
		}
		for _, t := range [][3]int{{k, k + 1, k + gridSize + 1}, {k, k + gridSize + 1, k + gridSize}} {
			var in, out side
			for i, a := range t {
				if b := t[(i+1)%3]; g.z[a] < level && g.z[b] >= level {
					in = side{a, b}
				} else if g.z[b] < level && g.z[a] >= level {
					out = side{b, a}
				}
			}
			if in != out && finite(g.z[t[0]]+g.z[t[1]]+g.z[t[2]]) {
				next[in], entered[out] = out, true
				sides = append(sides, in)
			}
		}
	}
	// Open curves are followed from their ends; whatever then remains is a loop.
	ends := slices.DeleteFunc(slices.Clone(sides), func(s side) bool { return entered[s] })
	for _, s := range append(ends, sides...) {
		var xs, ys []float64
		for more := true; more; {
			a, b := s[0], s[1]
			t := (level - g.z[a]) / (g.z[b] - g.z[a])
			xs = append(xs, (1-t)*g.xs[a%gridSize]+t*g.xs[b%gridSize])
			ys = append(ys, (1-t)*g.ys[a/gridSize]+t*g.ys[b/gridSize])
			from := s
			s, more = next[from]
			delete(next, from)
		}
		if len(xs) > 1 {
			curves = append(curves, [2][]float64{xs, ys})
		}
	}
	return curves
}

// Cells draws a matrix as coloured squares, with row 0 at the top. Up to 8×8,
// it writes each entry in its square.
func (p *Plot) Cells(label string, m mat.Matrix) *Plot {
	d := mat.DenseCopyOf(m)
	rows, cols := d.Dims()
	s := p.annotate(label, Black, []float64{-0.5, float64(cols) - 0.5}, []float64{0.5 - float64(rows), 0.5})
	s.tight, s.scale, p.square = true, scaleFor(d.RawMatrix().Data, blues), true
	p.x.names, p.y.names = indexTicks(cols, 1), indexTicks(rows, -1)
	s.draw = func(c *canvas) {
		c.paint(func(x, y float64) (color.NRGBA, bool) {
			i, j := int(math.Round(-y)), int(math.Round(x))
			if i < 0 || i >= rows || j < 0 || j >= cols {
				return white, false
			}
			return s.scale.at(d.At(i, j)), true
		})
		if max(rows, cols) > 8 {
			return
		}
		for k, v := range d.RawMatrix().Data {
			if at, ok := c.at(float64(k%cols), -float64(k/cols)); ok {
				centred(c.Canvas, min(labelSize, c.Size().X/3.4/vg.Length(cols)), ink, at, short(v))
			}
		}
	}
	return p
}

func indexTicks(n int, sign float64) (ticks []plot.Tick) {
	for i := 0; i < n; i += int(max(1, roundUp(float64(n)/8))) {
		ticks = append(ticks, plot.Tick{Value: sign * float64(i), Label: fmt.Sprint(i)})
	}
	return ticks
}

// Image draws small pictures, perRow to a row, on one scale of colours. Each
// holds its pixels row by row, width to a row. Pixels of one sign run from white
// to black; with both signs, from blue through white to red. NaN is grey.
func (p *Plot) Image(pictures [][]float64, width, perRow int) *Plot {
	require(len(pictures) > 0 && width > 0 && perRow > 0, "Image needs a picture, and a positive width and perRow")
	size := len(pictures[0])
	for i, picture := range pictures {
		require(size > 0 && len(picture) == size && size%width == 0,
			"Image: picture %d has %d pixels, but all must have the same number, in whole rows of %d", i, len(picture), width)
	}
	pixels, height := slices.Concat(pictures...), size/width
	count := len(pictures)
	perRow = min(perRow, count)
	rows := (count + perRow - 1) / perRow
	s := p.annotate("", Black, []float64{-0.5, float64(perRow*(width+1)) - 0.5}, []float64{0.5 - float64(rows*(height+1)), 0.5})
	s.tight, s.scale, p.square, p.bare = true, scaleFor(pixels, greys), true, true
	s.scale.hidden = s.scale.lo >= 0
	s.draw = func(c *canvas) {
		c.paint(func(x, y float64) (color.NRGBA, bool) {
			col, row := int(x), int(-y)
			k, i, j := row/(height+1)*perRow+col/(width+1), row%(height+1), col%(width+1)
			if x < 0 || y > 0 || i == height || j == width || k >= count || col/(width+1) >= perRow {
				return white, false
			}
			return s.scale.at(pixels[k*size+i*width+j]), true
		})
		frame := s.lineStyle()
		frame.Color, frame.Width = noNumber, 0.5
		for k := range count {
			x, y := float64(k%perRow*(width+1)), -float64(k/perRow*(height+1))
			right, bottom := x+float64(width), y-float64(height)
			c.polyline(frame, []float64{x, right, right, x, x}, []float64{y, y, bottom, bottom, y})
		}
	}
	return p
}
