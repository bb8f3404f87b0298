package show

import (
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
)

func TestClassesPutEachLabelInItsPlace(t *testing.T) {
	points := [][]float64{{1, 1}, {9, 1}, {1, 5}, {7, 1}}
	img, _ := drawn(t, NewPlot("", "", "").Classes("", "", points, []float64{-1, 1, -1, 1}).XRange(0, 10).YRange(0, 10))
	blue, red := extent(img, colours[Blue]), extent(img, colours[Red])
	if blue.Dy() < 3*blue.Dx() || red.Dx() < 3*red.Dy() || blue.Empty() || blue.Max.X > red.Min.X {
		t.Errorf("a blue column on the left and a red row on the right fill %v and %v", blue, red)
	}
}

func TestScatterAndClassesNameTheirMisuse(t *testing.T) {
	p, origin := NewPlot("", "", ""), [][]float64{{0, 0}}
	expect.Panic(t, "point 1 has 3", func() { p.Scatter("", []float64{1, 2}, []float64{1, 2, 3}) })
	expect.Panic(t, "1 points but 0 labels", func() { p.Classes("", "", origin, nil) })
	expect.Panic(t, "label 0 is 0", func() { p.Classes("", "", origin, []float64{0}) })
}
