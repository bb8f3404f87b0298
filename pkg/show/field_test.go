package show

import (
	"image"
	"math"
	"testing"

	"github.com/cribbook/crib/internal/testkit/expect"
)

func TestAFieldPutsEachValueInItsCell(t *testing.T) {
	// Of three columns and two rows, the greatest is at the top right, and the bottom left is missing.
	img, _ := drawn(t, NewPlot("", "", "").Field("", []float64{math.NaN(), 0, 0, 0, 0, 1}, 3, 0, 3, 0, 2).Sites("", []int{2}).Colour(Red).NoAxes())
	top, missing, site := extent(img, blues.at(1)), extent(img, noNumber), extent(img, colours[Red])
	side := missing.Dx()
	near := func(p, q image.Point) bool { return p.Sub(q).In(image.Rect(-3, -3, 4, 4)) }
	if side < 200 || !near(top.Max, missing.Max.Add(image.Pt(2*side, -side))) || !near(site.Min.Add(site.Max).Div(2), top.Max.Add(image.Pt(-side/2, side/2))) {
		t.Errorf("the greatest value fills %v, the missing one %v and the site %v", top, missing, site)
	}
}

func TestSameShades(t *testing.T) {
	field := func(values ...float64) *Plot { return NewPlot("", "", "").Field("", values, 1, 0, 1, 0, 1) }
	for _, p := range SameShades(field(1, 2), field(-4, 0), field(math.NaN())) {
		if s := p.series[0].scale; s.lo != -4 || s.hi != 4 || s.at(0) != white {
			t.Errorf("a scale runs from %v to %v, with 0 in %v", s.lo, s.hi, s.at(0))
		}
		wantAll(t, proved(p, phoneSize).words(), "|−4|−2|0|2|4|")
	}
	expect.Panic(t, "plot 2 has no", func() { SameShades(field(1), NewPlot("", "", "")) })
	expect.Panic(t, "no site 1", func() { field(1).Sites("", []int{1}) })
	expect.Panic(t, "must follow Field", func() { NewPlot("", "", "").Sites("", nil) })
	expect.Panic(t, "whole rows of 2", func() { NewPlot("", "", "").Field("", []float64{1}, 2, 0, 1, 0, 1) })
}
