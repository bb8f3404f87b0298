package show

import "gonum.org/v1/gonum/mat"

// Spins returns a plot of images whose pixels run from −1, which is white, to
// +1, which is black. It lays them out as [Plot.Image] does.
func Spins(title string, images [][]float64, width, perRow int) *Plot {
	ink := func(image []float64) []float64 {
		return Map(image, func(spin float64) float64 { return (spin + 1) / 2 })
	}
	return NewPlot(title, "", "").Image(Map(images, ink), width, perRow).Shades(0, 1)
}

// Wiring returns a [Plot.Network] that joins units i < j wherever joined(i, j) is
// true. The visible units are numbered first, from 0.
func Wiring(title string, visible, hidden int, joined func(i, j int) bool) *Plot {
	require(visible > 0 && hidden >= 0, "Wiring %q cannot have %d visible and %d hidden units", title, visible, hidden)
	w := mat.NewSymDense(visible+hidden, nil)
	for j := range visible + hidden {
		for i := range j {
			if joined(i, j) {
				w.SetSym(i, j, 1)
			}
		}
	}
	return NewPlot(title, "", "").Network(visible, w)
}
