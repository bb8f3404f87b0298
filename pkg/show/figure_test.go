package show

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

var imageTag = regexp.MustCompile(`<img src="data:image/png;base64,([^"]+)" width="(\d+)"[^>]* alt="[^"]+"`)

// drawn displays a figure, and returns the picture that a browser would get.
func drawn(t *testing.T, plots ...*Plot) (*image.Paletted, output) {
	t.Helper()
	out := capture(t, func() { Figure("a figure", plots...) })
	tag := imageTag.FindStringSubmatch(out.rich)
	img := Must(png.Decode(bytes.NewReader(Must(base64.StdEncoding.DecodeString(tag[1]))))).(*image.Paletted)
	if tag[2] != fmt.Sprint(img.Rect.Dx()/2) {
		t.Errorf("a picture of width %d is shown at %s", img.Rect.Dx(), tag[2])
	}
	return img, out
}

// extent returns the smallest rectangle around the pixels of a colour in the lower nine tenths of img, below any legend.
func extent(img *image.Paletted, c color.NRGBA) (box image.Rectangle) {
	for y := img.Rect.Dy() / 10; y < img.Rect.Dy(); y++ {
		for x := range img.Rect.Dx() {
			if img.Palette[img.ColorIndexAt(x, y)] == color.Color(color.RGBA(c)) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestBarsAreToScaleAndSideBySide(t *testing.T) {
	names := []string{"a"}
	img, out := drawn(t, NewPlot("", "", "").Bars("", names, []float64{3}).Bars("", names, []float64{1}).YRange(0, 4))
	blue, red := extent(img, colours[Blue]), extent(img, colours[Red])
	if ratio := float64(blue.Dy()) / float64(red.Dy()); math.Abs(ratio-3) > 0.05 || blue.Max.X > red.Min.X || blue.Max.Y != red.Max.Y {
		t.Errorf("bars of heights 3 and 1 fill %v and %v", blue, red)
	}
	if len(out.rich) > 20_000 {
		t.Errorf("a simple figure takes %d bytes", len(out.rich))
	}
}

func TestSquareAxesDrawACircleRound(t *testing.T) {
	img, _ := drawn(t, NewPlot("", "", "").Contour("", math.Hypot, -4, 4, -2, 2, 1).Colour(Red).Large().Square())
	if box := extent(img, colours[Red]); box.Dx() < 100 || math.Abs(float64(box.Dx()-box.Dy())) > 4 {
		t.Errorf("the unit circle fills %v", box)
	}
}

func TestFieldsAreTheRightWayUp(t *testing.T) {
	topRight := func(x, y float64) float64 { return math.Floor(x) * math.Floor(y) }
	for name, c := range map[string]struct {
		p    *Plot
		dark color.NRGBA
	}{
		"Heat":  {NewPlot("", "", "").Heat("", topRight, 0, 1.9, 0, 1.9), blues.at(1)},
		"Cells": {NewPlot("", "", "").Cells("", mat.NewDense(2, 2, []float64{0, 1, 0, 0})), blues.at(1)},
		"Image": {NewPlot("", "", "").Image([][]float64{{0, 0, 0, 0}, {0, 1, 0, 0}}, 2, 2), greys.at(1)},
	} {
		img, _ := drawn(t, c.p.NoAxes())
		if box := extent(img, c.dark); box.Empty() || box.Min.X < img.Rect.Dx()/2-5 || box.Max.Y > img.Rect.Dy()*6/10 {
			t.Errorf("%s: the top right corner is drawn at %v of %v", name, box, img.Rect)
		}
	}
}

func TestFlowDrawsOnlyWhatFlows(t *testing.T) {
	img, _ := drawn(t, NewPlot("", "", "").Flow([]string{"a", "b"}, mat.NewDense(2, 2, []float64{0.5, 0.5, 0, 1})))
	if forth, back := extent(img, colours[Blue]), extent(img, colours[Red]); forth.Dx() < 300 || !back.Empty() {
		t.Errorf("the arrow from a to b fills %v, and the one back %v", forth, back)
	}
}

func TestALongTraceKeepsItsSpike(t *testing.T) {
	trace := make([]float64, 200_000)
	trace[123_457] = 1
	img, _ := drawn(t, NewPlot("", "", "").Line("", nil, trace).Large())
	if box := extent(img, colours[Blue]); box.Dy() < img.Rect.Dy()*2/3 {
		t.Errorf("the trace fills only %v of %v", box, img.Rect)
	}
}

func TestAwkwardNumbers(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		ys          []float64
		linear, log int // the points left out on each kind of axis
	}{
		{nil, 0, 0},
		{[]float64{5, 5}, 0, 0},
		{[]float64{0, 0}, 0, 2},
		{[]float64{nan, nan}, 2, 2},
		{[]float64{1, nan, -inf, -2, inf, 3}, 3, 4},
		{[]float64{-math.MaxFloat64, math.MaxFloat64, 5e-324}, 0, 1},
		{[]float64{1, 1 + 1e-15}, 0, 0},
		{[]float64{1e-320, 2e-320}, 0, 0},
	} {
		names := Map(c.ys, func(y float64) string { return fmt.Sprint(y) })
		for _, log := range []bool{false, true} {
			plots := []*Plot{NewPlot("", "", "").Line("", nil, c.ys), NewPlot("", "", "").Points("", c.ys, c.ys), NewPlot("", "", "").Bars("", names, c.ys)}
			want := c.linear
			if log {
				plots, want = Map(plots, (*Plot).LogY), c.log
			}
			left := combine(Map(arrange(plots)[0], func(p panel) leftOut { return p.draw(raster(p.size), vg.Point{}) }))
			if left.omitted != 3*want {
				t.Errorf("three plots of %v (log %v) left out %d points, want %d", c.ys, log, left.omitted, 3*want)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for want, a := range map[string]axis{
		"−0.2 0 0.2 0.4 0.6":          {lo: -0.3, hi: 0.7},
		"0 5000 10000 15000 20000":    {lo: 0, hi: 20000},
		"0 10⁻⁷ 2×10⁻⁷ 3×10⁻⁷ 4×10⁻⁷": {lo: 0, hi: 4e-7},
		"0.01 0.1 1 10 100":           {lo: 0.005, hi: 200, log: true},
		"1 2 5 10 20":                 {lo: 1, hi: 30, log: true},
		"10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 1":          {lo: 1e-16, hi: 1, log: true},
		"3.0 3.2 3.4 3.6 3.8 4.0":     {lo: 3, hi: 4, log: true},
	} {
		got := strings.Join(Map(a.ticks(5), func(t plot.Tick) string { return t.Label }), " ")
		if got != want {
			t.Errorf("ticks from %v to %v are %q, want %q", a.lo, a.hi, got, want)
		}
	}
}

func TestHistogramIsADensityOfAllTheValues(t *testing.T) {
	heights, omitted := densities([]float64{0, 0.1, 0.6, 1, 1, 7, -7, math.NaN()}, 0, 1, 2)
	if !floats.EqualApprox(heights, []float64{0.5, 0.75}, 1e-12) || omitted != 1 {
		t.Errorf("got heights %v, and %d left out", heights, omitted)
	}
}

func TestContoursLieOnTheirLevel(t *testing.T) {
	g := tabulate("Contour", math.Hypot, -2, 2, -2, 2)
	for level, want := range map[float64]int{1.01: 1, 2.5: 4, 9: 0} {
		curves := g.contour(level)
		if len(curves) != want {
			t.Errorf("level %v has %d curves, want %d", level, len(curves), want)
		}
		for _, c := range curves {
			for i := range c[0] {
				if r := math.Hypot(c[0][i], c[1][i]); math.Abs(r-level) > 2e-3 {
					t.Fatalf("a point of level %v is at radius %v", level, r)
				}
			}
		}
	}
}

func TestCurveSuitsALogarithmicAxisSetLater(t *testing.T) {
	xs := NewPlot("", "", "").Curve("", same, 1, 1e6).LogX().series[0].xs
	if middle := xs[len(xs)/2]; math.Abs(middle-1000) > 1e-6 {
		t.Errorf("the middle point is %v", middle)
	}
}

func TestNoCharacterVanishes(t *testing.T) {
	const symbols = "∈ ℝ ∼ ⊥ ∇ ⁻¹ μ̂ σ² θ₁ ≤ ≈ √ ∑ ∞ ᵀ −"
	if got := legible(symbols + "漢"); got != symbols+"\uFFFD" {
		t.Errorf("got %q", got)
	}
	blank, _ := drawn(t, NewPlot("a", "", ""))
	if marked, _ := drawn(t, NewPlot("a漢", "", "")); slices.Equal(blank.Pix, marked.Pix) {
		t.Error("a character that the font lacks leaves no mark")
	}
}

func TestSliderShowsItsFirstFrameWithoutScripts(t *testing.T) {
	show := func() {
		Slider("a slider", 3, func(i int) (string, []*Plot) { return fmt.Sprint("frame ", i), []*Plot{NewPlot("", "", "")} })
	}
	rich := capture(t, show).rich
	wantAll(t, rich, `<div class="crib-slider"><input type="range" min="0" max="2"`)
	frames := regexp.MustCompile(`"crib-frame" style="display:(\w+)"`).FindAllStringSubmatch(rich, -1)
	if got := Map(frames, func(m []string) string { return m[1] }); !slices.Equal(got, []string{"block", "none", "none"}) {
		t.Errorf("the frames are displayed as %v", got)
	}
	if capture(t, show).rich != rich {
		t.Error("two runs give different output")
	}
}

func TestALogarithmicAxisFillsItsPanel(t *testing.T) {
	height := func(p *Plot) int {
		img, _ := drawn(t, p.Line("", nil, []float64{1e-12, 1}))
		return extent(img, colours[Blue]).Dy()
	}
	const label = "a label as long as most are"
	if even, log := height(NewPlot("", "", label)), height(NewPlot("", "", label).LogY()); log < even-10 {
		t.Errorf("a line is %d pixels high on a logarithmic axis, and %d on an even one", log, even)
	}
}

func TestNetworkPutsHiddenUnitsAbove(t *testing.T) {
	img, _ := drawn(t, NewPlot("", "", "").Network(2, mat.NewSymDense(3, []float64{0, 0, 1, 0, 0, 1, 1, 1, 0})))
	if visible, hidden := extent(img, colours[Blue]), extent(img, colours[Orange]); hidden.Empty() || hidden.Max.Y > visible.Min.Y || visible.Dx() < 3*hidden.Dx() {
		t.Errorf("two visible units fill %v, and one hidden unit %v", visible, hidden)
	}
}
