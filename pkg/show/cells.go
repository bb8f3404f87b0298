package show

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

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
		texts, size := fitInto(d.RawMatrix().Data, c.Size().X/vg.Length(cols)-3)
		for k, text := range texts {
			if at, ok := c.at(float64(k%cols), -float64(k/cols)); ok {
				centred(c.Canvas, size, ink, at, text)
			}
		}
	}
	return p
}

// fitInto writes values so that each is no wider than room. It gives up a figure before it makes them small.
func fitInto(values []float64, room vg.Length) (texts []string, size vg.Length) {
	for figures := 3; figures >= 2 && size < tickSize; figures-- {
		texts = Map(values, apart(values, figures, short))
		size = min(labelSize, labelSize*room/textStyle(labelSize, ink, 0, 0).Width(strings.Join(texts, "\n")))
	}
	return texts, size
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
