package show

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A canvas is the area between a plot's axes.
type canvas struct {
	draw.Canvas
	x, y    axis
	pixels  *image.RGBA
	omitted int     // points that have no place on the axes
	series  *series // the one being drawn
	cutOff
}

// at returns the place of (x, y), which may be off the canvas, if it has one.
func (c *canvas) at(x, y float64) (vg.Point, bool) {
	if !c.x.holds(x) || !c.y.holds(y) {
		c.omitted++
		return vg.Point{}, false
	}
	near := func(t float64) float64 { return min(max(t, -1e6), 1e6) }
	place := vg.Point{X: c.X(near(c.x.fraction(x))), Y: c.Y(near(c.y.fraction(y)))}
	c.noteIfBeyond(x, y, place)
	return place, true
}

// polyline joins the points, and leaves a gap at any that has no place.
func (c *canvas) polyline(style draw.LineStyle, xs, ys []float64) {
	var run []vg.Point
	for i := range xs {
		if point, ok := c.at(xs[i], ys[i]); ok {
			run = append(run, point)
		} else {
			c.stroke(style, run)
			run = nil
		}
	}
	c.stroke(style, run)
}

func (c *canvas) stroke(style draw.LineStyle, points []vg.Point) {
	// The rasteriser takes quadratic time on a path that crosses itself often, as a trace does.
	const piece = 400
	if len(points) > 10*piece {
		points = thin(points)
	}
	for i := 0; i < len(points)-1; i += piece {
		c.StrokeLines(style, c.ClipLinesXY(points[i:min(i+piece+1, len(points))])...)
	}
}

// thin keeps the first, lowest, highest and last of each run of points in one
// column of pixels, which is all of a long trace that can be seen.
func thin(points []vg.Point) (kept []vg.Point) {
	column := func(p vg.Point) int { return int(p.X * density) }
	byHeight := func(p, q vg.Point) int { return cmp.Compare(p.Y, q.Y) }
	for len(points) > 0 {
		n := 1
		for n < len(points) && column(points[n]) == column(points[0]) {
			n++
		}
		run := points[:n]
		if n > 4 {
			run = []vg.Point{run[0], slices.MinFunc(run, byHeight), slices.MaxFunc(run, byHeight), run[n-1]}
		}
		kept, points = append(kept, run...), points[n:]
	}
	return kept
}

// polygon fills a shape. On a logarithmic axis, a corner at or below 0 goes to the axis's end.
func (c *canvas) polygon(fill color.Color, xs, ys []float64) {
	var corners []vg.Point
	for i, x := range xs {
		y := ys[i]
		if c.x.log && x <= 0 {
			x = c.x.lo
		}
		if c.y.log && y <= 0 {
			y = c.y.lo
		}
		if point, ok := c.at(x, y); ok {
			corners = append(corners, point)
		}
	}
	c.FillPolygon(fill, c.ClipPolygonXY(corners))
}

func (c *canvas) contains(p vg.Point) bool {
	const slack = 0.01
	return p.X >= c.Min.X-slack && p.X <= c.Max.X+slack && p.Y >= c.Min.Y-slack && p.Y <= c.Max.Y+slack
}

// paint colours each pixel of the canvas by its coordinates, except where shade returns false.
func (c *canvas) paint(shade func(x, y float64) (color.NRGBA, bool)) {
	var in image.Rectangle
	pixels := c.pixels
	round := func(l vg.Length) int { return int(l*density + 0.5) }
	if pixels != nil {
		height := pixels.Rect.Dy()
		in = image.Rect(round(c.Min.X), height-round(c.Max.Y), round(c.Max.X), height-round(c.Min.Y))
	} else { // a drawing is given a picture, fine enough to print
		in = image.Rect(0, 0, max(1, round(2*c.Size().X)), max(1, round(2*c.Size().Y)))
		pixels = image.NewRGBA(in)
		defer c.DrawImage(c.Rectangle, pixels)
	}
	for row := range in.Dy() {
		y := c.y.value(1 - (float64(row)+0.5)/float64(in.Dy()))
		for col := range in.Dx() {
			if colour, ok := shade(c.x.value((float64(col)+0.5)/float64(in.Dx())), y); ok {
				pixels.SetRGBA(in.Min.X+col, in.Min.Y+row, color.RGBA(colour))
			}
		}
	}
}

func disc(c draw.Canvas, fill color.Color, at vg.Point, radius vg.Length) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: fill, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// marker draws one of a series' points.
func marker(c draw.Canvas, s *series, at vg.Point, radius vg.Length) {
	if s.large {
		radius = 5
	}
	if s.cross {
		style, r := draw.LineStyle{Color: s.ink(), Width: radius / 2.2}, radius
		c.StrokeLine2(style, at.X-r, at.Y-r, at.X+r, at.Y+r)
		c.StrokeLine2(style, at.X-r, at.Y+r, at.X+r, at.Y-r)
		return
	}
	if radius >= 3 && !s.faint {
		disc(c, white, at, radius+0.6)
	}
	disc(c, s.ink(), at, radius)
}

// arrow draws a path with a head at its last point.
func arrow(c draw.Canvas, style draw.LineStyle, path ...vg.Point) {
	tip, head := path[len(path)-1], 5+1.6*style.Width
	// The shaft stops inside the head, or a thick one would blunt it.
	for len(path) > 1 && length(tip.Sub(path[len(path)-1])) < head {
		path = path[:len(path)-1]
	}
	back := path[len(path)-1].Sub(tip)
	if length(back) == 0 {
		return
	}
	back = back.Scale(min(head/length(back), 1))
	base, side := tip.Add(back), vg.Point{X: -back.Y, Y: back.X}.Scale(0.45)
	c.StrokeLines(style, append(path[:len(path):len(path)], base))
	c.FillPolygon(style.Color, []vg.Point{tip, base.Add(side), base.Sub(side)})
}

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }

func centred(c draw.Canvas, size vg.Length, colour color.Color, at vg.Point, s string) {
	c.FillText(textStyle(size, colour, text.XCenter, middle), at, legible(s))
}
