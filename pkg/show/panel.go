package show

import (
	"image"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const titleHeight = 18 // of each line

// A header is what stands above a plot's axes: the title, and then the legend,
// which therefore never covers data.
type header struct {
	title  []string
	legend []entry // its rows
}

func (p *Plot) header(width vg.Length) header {
	h := header{title: wrap(textStyle(titleSize, ink, 0, 0), p.title, width)}
	for _, s := range p.series {
		for _, e := range s.entries(width) {
			if n := len(h.legend) - 1; n >= 0 && !e.leads && h.legend[n].width+entryGap+e.width <= width {
				h.legend[n] = beside(h.legend[n], entryGap, e)
			} else {
				h.legend = append(h.legend, e)
			}
		}
	}
	return h
}

func (h header) height() vg.Length {
	height := vg.Length(titleHeight*len(h.title) + 6)
	for _, row := range h.legend {
		height += row.height
	}
	return height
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
		row.draw(c, vg.Point{X: start(row.width), Y: y - legendHeight/2 - 1})
		y -= row.height
	}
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
			c.placeAxes(frame, &outer)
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

// placeAxes styles the frame's axes to fit outer, which it may trim, and leaves c as the area between them.
func (c *canvas) placeAxes(frame *plot.Plot, outer *draw.Canvas) {
	size := outer.Size()
	c.y.style(&frame.Y, max(4, int(size.Y/36)), size.Y-36, labelHeight)
	c.x.style(&frame.X, 2, size.X, labelWidth) // to learn its length
	length := frame.DataCanvas(*outer).Size().X
	c.x.style(&frame.X, max(4, int(size.X/54)), length, labelWidth)
	frame.X.Tick.Label.XAlign, frame.X.Tick.Label.YAlign = text.XCenter, text.YTop-0.15
	c.x.spaceNames(&frame.X, length)
	c.Canvas = frame.DataCanvas(*outer)
	// Gonum makes room for the last tick's label, but not for the first's.
	if ticks := frame.X.Tick.Marker.Ticks(0, 0); len(ticks) > 0 {
		left := c.X(frame.X.Norm(ticks[0].Value)) + frame.X.Tick.Label.Rectangle(ticks[0].Label).Min.X
		if over := outer.Min.X - left; over > margin/2 {
			outer.Min.X += over
			c.Canvas = frame.DataCanvas(*outer)
		}
	}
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
