package show

import (
	"image/color"
	"slices"
)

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
