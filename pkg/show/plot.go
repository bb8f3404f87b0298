package show

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Plot is one panel of a figure. Its methods return the plot, so that calls chain.
//
// Series are drawn in the order added, and take the colours in turn. One with
// an empty label stays out of the legend. A point that is NaN, infinite, or not
// positive on a logarithmic axis is left out, and a note under the figure says so.
// Labels are plain Unicode text, not LaTeX.
type Plot struct {
	title      string
	x, y       axis
	series     []*series
	nextColour int
	square     bool // a unit is as long on one axis as on the other
	bare       bool // no axes
	barGroups  int
	field      *field // the last one added
}

// A series is one thing drawn on a plot.
type series struct {
	label                       string
	key                         keyKind
	colour                      int
	dashed, faint, cross, large bool
	dotted, rule                bool      // a rule is a thin line of reference
	xs, ys                      []float64 // the axes must reach these
	tight                       bool      // the axes may end exactly there
	grounded                    bool      // it stands on y = 0
	scale                       *colourScale
	sample                      func() // evaluates a curve at points that suit the horizontal axis
	draw                        func(c *canvas)
}

// A keyKind is the shape that stands for a series in the legend.
type keyKind int

const (
	lineKey keyKind = iota
	pointKey
	areaKey
	barKey
)

// NewPlot returns an empty plot. Any of its three texts may be empty.
func NewPlot(title, xLabel, yLabel string) *Plot {
	return &Plot{title: title, x: axis{label: xLabel}, y: axis{label: yLabel}}
}

// add appends a series in the next colour.
func (p *Plot) add(label string, key keyKind, xs, ys []float64) *series {
	s := p.annotate(label, p.nextColour%Grey, xs, ys)
	s.key = key
	p.nextColour++
	return s
}

// annotate appends a series that does not use up a colour.
func (p *Plot) annotate(label string, colour int, xs, ys []float64) *series {
	s := &series{label: label, colour: colour, xs: append([]float64(nil), xs...), ys: append([]float64(nil), ys...)}
	p.series = append(p.series, s)
	return s
}

func (p *Plot) last(method string) *series {
	require(len(p.series) > 0, "%s changes the series added last, and this plot has none yet", method)
	return p.series[len(p.series)-1]
}

// Colour gives the last series colour i: 0 is the first colour in turn, or use a name such as [Red].
func (p *Plot) Colour(i int) *Plot {
	require(i >= 0, "Colour(%d): colours are numbered from 0", i)
	p.last("Colour").colour = i % len(colours)
	return p
}

// Dashed makes the last series' line dashed.
func (p *Plot) Dashed() *Plot { p.last("Dashed").dashed = true; return p }

// Faint makes the last series thin and translucent.
func (p *Plot) Faint() *Plot { p.last("Faint").faint = true; return p }

// Large makes the last series' points larger, or its line thicker.
func (p *Plot) Large() *Plot { p.last("Large").large = true; return p }

// Crosses draws the last series' points as crosses.
func (p *Plot) Crosses() *Plot { p.last("Crosses").cross = true; return p }

// LogX makes the horizontal axis logarithmic.
func (p *Plot) LogX() *Plot {
	p.x.log = true
	for _, s := range p.series {
		if s.sample != nil {
			s.sample()
		}
	}
	return p
}

// LogY makes the vertical axis logarithmic.
func (p *Plot) LogY() *Plot { p.y.log = true; return p }

// XRange fixes the ends of the horizontal axis. What lies beyond them is cut off:
// arrowheads show where, and a note under the figure says how far it goes.
func (p *Plot) XRange(lo, hi float64) *Plot { p.x.fix("XRange", lo, hi); return p }

// YRange fixes the ends of the vertical axis.
func (p *Plot) YRange(lo, hi float64) *Plot { p.y.fix("YRange", lo, hi); return p }

// Square gives a unit the same length on both axes, so that a circle looks round.
func (p *Plot) Square() *Plot { p.square = true; return p }

// NoAxes hides the axes and the grid, for a diagram.
func (p *Plot) NoAxes() *Plot { p.bare = true; return p }

func (s *series) ink() color.NRGBA {
	if s.faint {
		return translucent(colours[s.colour], 0.4)
	}
	return colours[s.colour]
}

// fill returns the colour of the series' area.
func (s *series) fill() color.NRGBA {
	if s.key == barKey {
		return s.ink()
	}
	return translucent(s.ink(), 0.35)
}

func (s *series) lineStyle() draw.LineStyle {
	style := draw.LineStyle{Color: s.ink(), Width: 1.8}
	switch {
	case s.large:
		style.Width = 3
	case s.faint, s.rule, len(s.xs) > 600:
		style.Width = 1
	}
	if s.dashed {
		style.Dashes = []vg.Length{5, 4}
	} else if s.dotted {
		style.Dashes = []vg.Length{1.5, 3}
	}
	return style
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func requireRange(method string, lo, hi float64) {
	require(finite(lo) && finite(hi) && lo < hi, "%s needs finite ends with lo < hi, not %v and %v", method, lo, hi)
}
