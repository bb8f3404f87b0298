package show

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Field colours a rectangle by values on a grid that is width cells across, and
// gives it a colour bar. The cell in column i and row j holds values[j*width+i],
// and row 0 is at the bottom. NaN stands for a missing value, and is grey.
// A field hides what was added before it, so add it first.
func (p *Plot) Field(label string, values []float64, width int, xLo, xHi, yLo, yHi float64) *Plot {
	requireRange("Field", xLo, xHi)
	requireRange("Field", yLo, yHi)
	require(width > 0 && len(values) > 0 && len(values)%width == 0,
		"Field %q has %d values, which do not make whole rows of %d", label, len(values), width)
	f := &field{slices.Clone(values), width, len(values) / width, xLo, xHi, yLo, yHi}
	s := p.annotate(label, Black, []float64{xLo, xHi}, []float64{yLo, yHi})
	s.tight, s.scale, p.square, p.field = true, scaleFor(values, blues), true, f
	s.scale.bar = true
	s.draw = func(c *canvas) {
		c.paint(func(x, y float64) (color.NRGBA, bool) {
			v, ok := f.at(x, y)
			return s.scale.at(v), ok
		})
	}
	return p
}

// Sites marks cells of the last Field, such as those that were observed. Each is an index into its values.
func (p *Plot) Sites(label string, sites []int) *Plot {
	f := p.field
	require(f != nil, "Sites must follow Field")
	var xs, ys []float64
	for _, site := range sites {
		require(site >= 0 && site < len(f.values), "Sites %q: there is no site %d in a field of %d values", label, site, len(f.values))
		xs = append(xs, f.xLo+(float64(site%f.cols)+0.5)/float64(f.cols)*(f.xHi-f.xLo))
		ys = append(ys, f.yLo+(float64(site/f.cols)+0.5)/float64(f.rows)*(f.yHi-f.yLo))
	}
	s := p.annotate(label, Black, xs, ys)
	s.key = pointKey
	s.draw = s.marks(vg.Length(min(max(6/math.Pow(float64(len(sites)), 0.25), 0.7), 2.5)))
	return p
}

// A field is a grid of values laid over a rectangle.
type field struct {
	values             []float64
	cols, rows         int
	xLo, xHi, yLo, yHi float64
}

// at returns the value of the cell that holds (x, y), if one does.
func (f *field) at(x, y float64) (float64, bool) {
	u, v := (x-f.xLo)/(f.xHi-f.xLo), (y-f.yLo)/(f.yHi-f.yLo)
	if u < 0 || u > 1 || v < 0 || v > 1 {
		return 0, false
	}
	i, j := min(int(u*float64(f.cols)), f.cols-1), min(int(v*float64(f.rows)), f.rows-1)
	return f.values[j*f.cols+i], true
}
