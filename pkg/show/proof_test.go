package show

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
)

type provedPanel struct {
	*proof
	size vg.Point
}

func proved(p *Plot, usual vg.Point) provedPanel {
	checked, panel := &proof{Canvas: new(recorder.Canvas)}, inRow(usual, p)[0]
	panel.draw(surface{Canvas: checked}, vg.Point{})
	return provedPanel{checked, panel.size}
}

func (p provedPanel) words() string {
	return "|" + strings.Join(Map(p.texts, func(t placedText) string { return t.text }), "|") + "|"
}

func TestFaultsOfTextAreFound(t *testing.T) {
	word := strings.Repeat("m", 40)
	for want, p := range map[string]*Plot{
		"“two” overlaps “one”":      NewPlot("", "", "").Label(0, 0, "one").Label(0, 0, "two"),
		"“" + word + "” is clipped": NewPlot("", "", word),
		"m” is clipped":             NewPlot(word, "", ""),
		`data-smallest-text="6.`:    NewPlot("", "", "").Cells("", mat.NewDense(1, 8, []float64{1.00001, 1.00002, 0, 0, 0, 0, 0, -1.5e-11})),
	} {
		got := proved(p, phoneSize)
		wantAll(t, got.attributes(got.size), want)
	}
}

func TestLongTextFitsEveryPanel(t *testing.T) {
	const long = "the share of proposals that were accepted, over all four chains, after the warm-up"
	two := []float64{1, 2}
	for i, p := range []*Plot{
		NewPlot(long, long, long).Line(long, nil, two).Points("short", nil, two),
		NewPlot("", "", "").Line("", []float64{-1.00001e-7, -1.00002e-7}, two),
		NewPlot("", "", "").Line("", []float64{100000, 900000}, two),
		NewPlot("", "", "").Line("", []float64{1e-30, 1e30}, two).LogX(),
		NewPlot("", "", "").Bars("", strings.Fields("Metropolis Langevin Hamiltonian elliptical Gibbs"), make([]float64, 5)),
		NewPlot("", "x", "y").Field(long, []float64{-1.234e-7, 1e-7}, 2, 0, 1, 0, 1).Sites("observed", []int{0}),
		NewPlot("", "x", "y").Field("u", two, 2, 0, 20, 0, 1),
		NewPlot("", "x", "y").Field("u", two, 2, 0, 1, 0, 20),
		NewPlot("A", "", "").Flow([]string{"a", "b"}, mat.NewDense(2, 2, []float64{0.99986, 0.00014, 0.0001, 0.9999})),
		NewPlot("", "", "").Heat(long, math.Hypot, 0, 1, 0, 1),
	} {
		for _, size := range append(usualSizes[1:], phoneSize) {
			if got := proved(p, size); got.faults(got.size) != nil {
				t.Errorf("plot %d at %v: %v", i, size, got.faults(got.size))
			}
		}
	}
}

func TestOnlyABuildDrawsForAPhone(t *testing.T) {
	p := NewPlot("a", "", "")
	for _, c := range []struct {
		notebook        string
		plots           []*Plot
		images, sources int
	}{{"", []*Plot{p}, 1, 0}, {"built", []*Plot{p}, 1, 1}, {"built", []*Plot{p, p, p}, 3, 0}} {
		t.Setenv(batchVariable, c.notebook)
		markup, _ := picture("a", c.plots)
		if images, sources := strings.Count(markup, "<img"), strings.Count(markup, "<source"); images != c.images || sources != c.sources {
			t.Errorf("%d plots in the notebook %q give %d images and %d sources", len(c.plots), c.notebook, images, sources)
		}
	}
}
