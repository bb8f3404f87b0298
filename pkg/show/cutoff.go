package show

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// leftOut is what a figure could not show.
type leftOut struct {
	omitted int      // points that have no place on the axes
	reaches []string // how far the data go, on each side where they are cut off
}

func (l leftOut) note() string {
	var sentences []string
	if l.omitted > 0 {
		sentences = append(sentences, fmt.Sprintf("Points not drawn: %d (NaN, infinite, or not positive on a logarithmic axis).", l.omitted))
	}
	if l.reaches != nil {
		sentences = append(sentences, "Cut off at the arrowheads: "+strings.Join(l.reaches, "; ")+".")
	}
	return strings.Join(sentences, " ")
}

// A side is one of the four edges of the axes.
type side int

const (
	leftSide side = iota
	rightSide
	lowerSide
	upperSide
)

// An exitMark is a place where a series leaves the picture.
type exitMark struct {
	at     vg.Point
	side   side
	series *series
}

// cutOff holds what lies beyond one plot's axes.
type cutOff struct {
	marks    []exitMark
	furthest map[side]float64
}

// noteIfBeyond records a point of the series being drawn, if the axes do not reach it.
func (c *canvas) noteIfBeyond(x, y float64, at vg.Point) {
	s := c.series
	if s == nil || s.tight || c.contains(at) {
		return // the grid, or a field, which has no end of its own
	}
	const slack = 0.5 // half a point is not missed
	switch {
	case at.X < c.Min.X-slack || at.X > c.Max.X+slack:
		if s.sample == nil { // nor has a curve
			c.cut(sideOf(at.X < c.Min.X, leftSide, rightSide), x, at)
		}
	case s.grounded && y == 0: // the foot of a bar
	case at.Y < c.Min.Y-slack || at.Y > c.Max.Y+slack:
		c.cut(sideOf(at.Y < c.Min.Y, lowerSide, upperSide), y, at)
	}
}

func sideOf(below bool, low, high side) side {
	if below {
		return low
	}
	return high
}

// cut records that the series being drawn reaches value, on a side, from about the given place.
func (c *canvas) cut(on side, value float64, at vg.Point) {
	if c.furthest == nil {
		c.furthest = map[side]float64{}
	}
	if old, ok := c.furthest[on]; !ok || (value < old) == (on == leftSide || on == lowerSide) {
		c.furthest[on] = value
	}
	const spacing = 36
	at = vg.Point{X: min(max(at.X, c.Min.X), c.Max.X), Y: min(max(at.Y, c.Min.Y), c.Max.Y)}
	if !slices.ContainsFunc(c.marks, func(m exitMark) bool { return m.side == on && length(m.at.Sub(at)) < spacing }) {
		c.marks = append(c.marks, exitMark{at, on, c.series})
	}
}

// cutTails records the values of a histogram that its bins do not reach.
func (c *canvas) cutTails(least, most, lo, hi float64) {
	foot := func(x float64) vg.Point {
		return vg.Point{X: c.X(min(max(c.x.fraction(max(x, c.x.lo)), 0), 1)), Y: c.Min.Y + 8}
	}
	if least < lo {
		c.cut(leftSide, least, foot(lo))
	}
	if most > hi {
		c.cut(rightSide, most, foot(hi))
	}
}

// markCuts draws an arrowhead at each exit, and says how far the data go.
func (c *canvas) markCuts() (reaches []string) {
	for _, m := range c.marks {
		out := []vg.Point{leftSide: {X: -1}, rightSide: {X: 1}, lowerSide: {Y: -1}, upperSide: {Y: 1}}[m.side]
		base, across := m.at.Sub(out.Scale(6)), vg.Point{X: out.Y, Y: out.X}.Scale(3.5)
		c.FillPolygon(colours[m.series.colour], []vg.Point{m.at, base.Add(across), base.Sub(across)})
	}
	ends := []float64{leftSide: c.x.lo, rightSide: c.x.hi, lowerSide: c.y.lo, upperSide: c.y.hi}
	for on, words := range []string{leftSide: "left", rightSide: "right", lowerSide: "down", upperSide: "up"} {
		if value, ok := c.furthest[side(on)]; ok {
			reaches = append(reaches, words+" to "+labels(value, ends[on])(value))
		}
	}
	return reaches
}

// span returns the least and the greatest finite values. With none, they are +Inf and -Inf.
func span(values []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(v) {
			least, most = min(least, v), max(most, v)
		}
	}
	return least, most
}
