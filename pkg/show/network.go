package show

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Network draws a few units, and a line for each nonzero weight above the
// diagonal of w. The first visible units are blue and lie below; the rest are
// orange and lie above.
func (p *Plot) Network(visible int, w mat.Symmetric) *Plot {
	n := w.SymmetricDim()
	xs, ys := make([]float64, n), make([]float64, n)
	for i := range n {
		// Each layer lies on an arc, so that no line passes through a unit.
		place, count, side := i, visible, -1.0
		if i >= visible {
			place, count, side = i-visible, n-visible, 1
		}
		angle := math.Pi * (float64(place) + 0.5) / float64(count)
		xs[i], ys[i] = -math.Cos(angle), side*math.Sin(angle)
	}
	for i := range n {
		for j := range i {
			if w.At(i, j) != 0 {
				p.Line("", []float64{xs[i], xs[j]}, []float64{ys[i], ys[j]}).Colour(Grey)
			}
		}
	}
	p.Points("", xs[:visible], ys[:visible]).Colour(Blue).Large()
	p.Points("", xs[visible:], ys[visible:]).Colour(Orange).Large()
	return p.Label(0, 1.25, "hidden").Label(0, -1.2, "visible").XRange(-1.15, 1.15).YRange(-1.35, 1.4).NoAxes()
}
