package show

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestWhatIsCutOffIsSaid(t *testing.T) {
	plot := func() *Plot { return NewPlot("", "", "") }
	bowl := func(x, y float64) float64 { return x*x + y*y }
	for i, c := range []struct {
		plot *Plot
		want string
	}{
		{plot().Line("", nil, []float64{0, 7, -3, 9}).YRange(0, 1), "down to −3, up to 9."},
		{plot().Points("", []float64{-2, 0.5, 4}, []float64{1, 1, 1}).XRange(0, 1), "left to −2, right to 4."},
		{plot().Points("", nil, []float64{0.01, 5}).LogY().YRange(1, 10), "down to 0.01."},
		{plot().Bars("", []string{"a", "b"}, []float64{2, 5}).YRange(1, 3), "go up to 5."},
		{plot().Band("", nil, []float64{0, 0}, []float64{1, 6}).YRange(0, 2), "go up to 6."},
		{plot().Histogram("", []float64{0.2, 0.7, 8}, 0, 1, 2), "go right to 8."},
		{plot().Curve("", math.Exp, 0, 2).YRange(0, 2), "go up to 7.39."},
		{plot().HLine("", 3).YRange(0, 1), "go up to 3."},
		{plot().Line("", nil, []float64{0, 1}).XRange(0, 1).YRange(0, 1), ""},
		{plot().Line("", nil, []float64{0, 1e9}), ""},
		{plot().Bars("", []string{"a"}, []float64{2}).YRange(1, 3), ""},
		{plot().Curve("", math.Sin, -9, 9).XRange(0, 1), ""},
		{plot().Contour("", bowl, -2, 2, -2, 2).XRange(0, 1), ""},
	} {
		_, out := drawn(t, c.plot)
		if strings.Contains(out.plain, "Cut off") != (c.want != "") || !strings.HasSuffix(out.plain, c.want) || !strings.Contains(out.rich, c.want) {
			t.Errorf("plot %d: got %q, want %q", i, out.plain, c.want)
		}
	}
	_, out := drawn(t, plot(), plot().HLine("", 3).YRange(0, 1))
	wantAll(t, out.plain, "panel 2 goes up to 3")
}

func TestAnArrowheadShowsWhere(t *testing.T) {
	img, _ := drawn(t, NewPlot("", "", "").Points("", []float64{5}, []float64{0.5}).XRange(0, 1).YRange(0, 1))
	if mark := extent(img, colours[Blue]); mark.Empty() || mark.Min.X < img.Rect.Dx()*9/10 {
		t.Errorf("the only point is off to the right, and its mark is at %v", mark)
	}
}

func TestShadesSayThatValuesPassThem(t *testing.T) {
	p := NewPlot("", "", "").Cells("", mat.NewDense(1, 2, []float64{1, 5})).Shades(0, 2)
	if left, right := p.last("").scale.ends(); left != "0" || right != "≥ 2" {
		t.Errorf("the key reads %q to %q", left, right)
	}
}

func TestMatricesInTextShowTheirEntries(t *testing.T) {
	A, v := mat.NewDense(2, 2, []float64{1, 2, 3, 4}), mat.NewVecDense(2, []float64{5, 6})
	wantAll(t, capture(t, func() { Text("%v %.1f %v", A.T(), v, *A) }).plain, "[[1, 3], [2, 4]] [[5.0], [6.0]] [[1, 2], [3, 4]]")
	wantAll(t, capture(t, func() { Table([]string{"A"}, []any{A}) }).plain, "[[1, 2], [3, 4]]")
}
