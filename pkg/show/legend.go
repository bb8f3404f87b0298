package show

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The height of a row of the legend and of each further line of text in it, the
// widths of its keys, and the space between its entries.
const (
	legendHeight = 17
	lineHeight   = 13
	keyWidth     = 20
	rampWidth    = 70
	barWidth     = 150
	entryGap     = 14
)

// An entry is a part of a legend. It is drawn from the left end of the middle of its first line.
type entry struct {
	width, height vg.Length
	draw          func(c draw.Canvas, at vg.Point)
	leads         bool // it starts a row
}

func legendStyle() text.Style { return textStyle(tickSize, ink, text.XLeft, middle) }

// entries returns what stands for the series in a legend of the given width.
func (s *series) entries(width vg.Length) []entry {
	switch {
	case s.scale != nil && !s.scale.hidden:
		colours := s.scale.entry(width)
		if s.label == "" {
			return []entry{colours}
		}
		name := words(s.label+":", width)
		if name.width+6+colours.width > width {
			name.leads = true
			return []entry{name, colours}
		}
		return []entry{beside(name, 6, colours)}
	case s.label != "":
		return []entry{beside(entry{width: keyWidth, height: legendHeight, draw: s.drawKey}, 5, words(s.label, width-keyWidth-5))}
	}
	return nil
}

// words returns text in lines no longer than width.
func words(s string, width vg.Length) entry {
	lines := wrap(legendStyle(), s, width)
	return entry{width: legendStyle().Width(strings.Join(lines, "\n")), height: legendHeight + lineHeight*vg.Length(max(len(lines)-1, 0)),
		draw: func(c draw.Canvas, at vg.Point) {
			for i, line := range lines {
				c.FillText(legendStyle(), at.Sub(vg.Point{Y: lineHeight * vg.Length(i)}), line)
			}
		}}
}

func beside(left entry, gap vg.Length, right entry) entry {
	return entry{width: left.width + gap + right.width, height: max(left.height, right.height), draw: func(c draw.Canvas, at vg.Point) {
		left.draw(c, at)
		right.draw(c, at.Add(vg.Point{X: left.width + gap}))
	}}
}

func patch(at vg.Point, from, to vg.Length) vg.Path {
	return vg.Rectangle{Min: at.Add(vg.Point{X: from, Y: -5}), Max: at.Add(vg.Point{X: to, Y: 5})}.Path()
}

func (s *series) drawKey(c draw.Canvas, at vg.Point) {
	switch s.key {
	case lineKey:
		c.StrokeLine2(s.lineStyle(), at.X, at.Y, at.X+keyWidth, at.Y)
	case pointKey:
		marker(c, s, at.Add(vg.Point{X: keyWidth - 6}), 3.2)
	case areaKey, barKey:
		c.SetColor(s.fill())
		c.Fill(patch(at, 4, keyWidth))
	}
}

// ends returns what stands to the left and right of a scale of colours.
func (s *colourScale) ends() (left, right string) {
	write := labels(s.lo, s.hi)
	left, right = write(s.lo), write(s.hi)
	if s.least < s.lo {
		left = "≤ " + left
	}
	if s.most > s.hi {
		right = "≥ " + right
	}
	return left, right
}

// entry returns the colours between their two ends. A colour bar is longer, and has ticks.
func (s *colourScale) entry(room vg.Length) entry {
	left, right := s.ends()
	e := entry{width: rampWidth, height: legendHeight}
	if s.bar {
		e.width, e.height = barWidth, legendHeight+lineHeight+2
	}
	e.width = max(20, min(e.width, room-labelWidth(left+right)-8))
	width := e.width
	e.draw = func(c draw.Canvas, at vg.Point) {
		for x := vg.Length(0); x < width; x++ {
			c.SetColor(s.ramp.at(float64(x / (width - 1))))
			c.Fill(patch(at, x, min(x+2, width)))
		}
		c.SetLineStyle(draw.LineStyle{Color: noNumber, Width: 0.5})
		c.Stroke(patch(at, 0, width))
		if !s.bar {
			return
		}
		along := axis{lo: s.lo, hi: s.hi}
		for _, t := range along.spacedTicks(5, width, labelWidth) {
			x := at.X + width*vg.Length(along.fraction(t.Value))
			c.StrokeLine2(draw.LineStyle{Color: axisInk, Width: 0.75}, x, at.Y-5, x, at.Y-8)
			centred(c, tickSize, axisInk, vg.Point{X: x, Y: at.Y - 15}, t.Label)
		}
	}
	return beside(beside(words(left, room), 4, e), 4, words(right, room))
}
