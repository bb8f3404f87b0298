package show

import (
	"image"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The heights of a line of the title and a row of the legend, and the sizes of the legend's keys.
const (
	titleHeight  = 18
	legendHeight = 17
	keyWidth     = 20
	rampWidth    = 70
)

// A header is what stands above a plot's axes: the title, and then the legend,
// which therefore never covers data.
type header struct {
	title  []string
	legend [][]*series
}

func (p *Plot) header(width vg.Length) header {
	var h header
	style := textStyle(titleSize, ink, 0, 0)
	for word := range strings.FieldsSeq(p.title) {
		word = legible(word)
		if n := len(h.title) - 1; n >= 0 && style.Width(h.title[n]+" "+word) <= width {
			h.title[n] += " " + word
		} else {
			h.title = append(h.title, word)
		}
	}
	var used vg.Length
	for _, s := range p.series {
		if s.label == "" && (s.scale == nil || s.scale.hidden) {
			continue
		}
		if used += s.entryWidth(); len(h.legend) == 0 || used > width+14 {
			h.legend, used = append(h.legend, nil), s.entryWidth()
		}
		h.legend[len(h.legend)-1] = append(h.legend[len(h.legend)-1], s)
	}
	return h
}

func (h header) height() vg.Length {
	return vg.Length(titleHeight*len(h.title) + legendHeight*len(h.legend) + 6)
}

// draw writes the header from the top of c, centred on x as far as c allows.
func (h header) draw(c draw.Canvas, x vg.Length) {
	start := func(width vg.Length) vg.Length { return max(c.Min.X, min(x-width/2, c.Max.X-width)) }
	y, style := c.Max.Y, textStyle(titleSize, ink, text.XLeft, middle)
	for _, line := range h.title {
		c.FillText(style, vg.Point{X: start(style.Width(line)), Y: y - titleHeight/2}, line)
		y -= titleHeight
	}
	for _, row := range h.legend {
		width := vg.Length(-14)
		for _, s := range row {
			width += s.entryWidth()
		}
		at := vg.Point{X: start(width), Y: y - legendHeight/2 - 1}
		for _, s := range row {
			s.drawEntry(c, at)
			at.X += s.entryWidth()
		}
		y -= legendHeight
	}
}

func legendStyle() text.Style { return textStyle(tickSize, ink, text.XLeft, middle) }

// rampTexts returns what stands to the left and right of a scale of colours.
func (s *series) rampTexts() (left, right string) {
	if s.label != "" {
		left = legible(s.label) + ":  "
	}
	if s.scale.least < s.scale.lo {
		left += "≤ "
	}
	if right = " "; s.scale.most > s.scale.hi {
		right += "≥ "
	}
	return left + short(s.scale.lo) + " ", right + short(s.scale.hi)
}

func (s *series) entryWidth() vg.Length {
	if s.scale != nil {
		left, right := s.rampTexts()
		return legendStyle().Width(left+right) + rampWidth + 14
	}
	return keyWidth + 5 + legendStyle().Width(legible(s.label)) + 14
}

func (s *series) drawEntry(c draw.Canvas, at vg.Point) {
	patch := func(from, to vg.Length) vg.Path {
		return vg.Rectangle{Min: at.Add(vg.Point{X: from, Y: -5}), Max: at.Add(vg.Point{X: to, Y: 5})}.Path()
	}
	if s.scale != nil {
		left, right := s.rampTexts()
		c.FillText(legendStyle(), at, left)
		at.X += legendStyle().Width(left)
		for i := range rampWidth {
			c.SetColor(s.scale.ramp.at(float64(i) / (rampWidth - 1)))
			c.Fill(patch(vg.Length(i), rampWidth))
		}
		c.SetLineStyle(draw.LineStyle{Color: noNumber, Width: 0.5})
		c.Stroke(patch(0, rampWidth))
		c.FillText(legendStyle(), at.Add(vg.Point{X: rampWidth}), right)
		return
	}
	switch s.key {
	case lineKey:
		c.StrokeLine2(s.lineStyle(), at.X, at.Y, at.X+keyWidth, at.Y)
	case pointKey:
		marker(c, s, at.Add(vg.Point{X: keyWidth - 6}), 3.2)
	case areaKey, barKey:
		c.SetColor(s.fill())
		c.Fill(patch(4, keyWidth))
	}
	c.FillText(legendStyle(), at.Add(vg.Point{X: keyWidth + 5}), legible(s.label))
}

// fitted returns the plot's axes, with their ends set.
func (p *Plot) fitted() (x, y axis) {
	x, y = p.x, p.y
	x.fit(p.series, func(s *series) ([]float64, bool) { return s.xs, false })
	y.fit(p.series, func(s *series) ([]float64, bool) { return s.ys, s.grounded })
	return x, y
}

// aspect returns the height over the width of the axes of a square plot, within reason.
func aspect(x, y axis) vg.Length {
	return vg.Length(min(max((y.warp(y.hi)-y.warp(y.lo))/(x.warp(x.hi)-x.warp(x.lo)), 0.02), 50))
}

// draw draws the plot in area, below a header of the given height, and returns
// what it left out.
func (p *Plot) draw(area draw.Canvas, pixels *image.RGBA, headerHeight vg.Length) leftOut {
	c := &canvas{Canvas: draw.Crop(area, 0, 0, 0, -headerHeight), pixels: pixels}
	c.x, c.y = p.fitted()
	frame, outer := plot.New(), c.Canvas
	frame.BackgroundColor = nil
	layOut := func() {
		c.Canvas = outer
		if !p.bare {
			c.x.style(&frame.X, max(4, int(outer.Size().X/54)))
			c.y.style(&frame.Y, max(4, int(outer.Size().Y/36)))
			frame.X.Tick.Label.XAlign, frame.X.Tick.Label.YAlign = text.XCenter, text.YTop-0.15
			c.x.spaceNames(&frame.X, frame.DataCanvas(outer).Size().X)
			c.Canvas = frame.DataCanvas(outer)
		}
	}
	layOut()
	if p.square {
		size, ratio := c.Size(), aspect(c.x, c.y)
		spareX, spareY := max(0, size.X-size.Y/ratio), max(0, size.Y-size.X*ratio)
		outer = draw.Crop(outer, spareX/2, -spareX/2, spareY, 0)
		layOut()
	}
	p.header(area.Size().X).draw(area, c.Center().X)
	if !p.bare {
		c.grid(frame)
	}
	for _, s := range p.series {
		c.series = s
		s.draw(c)
	}
	if !p.bare {
		frame.Draw(outer)
	}
	return leftOut{c.omitted, c.markCuts()}
}

func (c *canvas) grid(frame *plot.Plot) {
	style := draw.LineStyle{Color: gridInk, Width: 0.75}
	if c.x.names == nil {
		for _, t := range frame.X.Tick.Marker.Ticks(c.x.lo, c.x.hi) {
			x := c.x.unwarp(t.Value)
			c.polyline(style, []float64{x, x}, []float64{c.y.lo, c.y.hi})
		}
	}
	for _, t := range frame.Y.Tick.Marker.Ticks(c.y.lo, c.y.hi) {
		y := c.y.unwarp(t.Value)
		c.polyline(style, []float64{c.x.lo, c.x.hi}, []float64{y, y})
	}
}
