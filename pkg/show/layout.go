package show

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	maxPanels = 12
	margin    = 10 // around each panel
)

// The usual size of a panel's axes with their labels, by the number of panels in
// a row, and for a phone, whose column of text is 358 pixels wide.
var (
	usualSizes = [...]vg.Point{1: {X: 620, Y: 310}, 2: {X: 370, Y: 270}, 3: {X: 270, Y: 230}}
	phoneSize  = vg.Point{X: 358 - 2*margin, Y: 250}
)

// A panel is a plot with its place in a figure.
type panel struct {
	plot         *Plot
	size         vg.Point  // margins included
	headerHeight vg.Length // the same along a row, so that the axes line up
}

// arrange lays out plots up to three in a row, and four as two rows of two.
func arrange(plots []*Plot) (rows [][]panel) {
	require(len(plots) >= 1 && len(plots) <= maxPanels, "a figure needs from 1 to %d plots, not %d", maxPanels, len(plots))
	require(!slices.Contains(plots, nil), "a figure was given a nil plot")
	cols := min(len(plots), 3)
	if len(plots) == 4 {
		cols = 2
	}
	for row := range slices.Chunk(plots, cols) {
		rows = append(rows, inRow(usualSizes[cols], row...))
	}
	return rows
}

// inRow returns panels of one size for the plots.
func inRow(usual vg.Point, plots ...*Plot) []panel {
	var header, body vg.Length
	for _, p := range plots {
		header, body = max(header, p.header(usual.X).height()), max(body, p.bodyHeight(usual))
	}
	return Map(plots, func(p *Plot) panel {
		return panel{p, vg.Point{X: usual.X + 2*margin, Y: header + body + 2*margin}, header}
	})
}

// bodyHeight returns the height that the plot wants for its axes, given the usual size.
func (p *Plot) bodyHeight(usual vg.Point) vg.Length {
	if !p.square {
		return usual.Y
	}
	wanted := usual.X * aspect(p.fitted())
	if !p.bare {
		wanted = max(wanted+30, 110)
	}
	return vg.Length(int(min(wanted, usual.Y*1.2)))
}

// A surface is something to draw on.
type surface struct {
	vg.Canvas
	pixels *image.RGBA // nil, unless it is made of them
}

// raster returns a white surface, which keeps a figure legible on a dark page.
func raster(size vg.Point) surface {
	c := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(72*density))
	return surface{c, c.Image().(*image.RGBA)}
}

// draw draws the panel with its lower left corner at the given point.
func (p panel) draw(on surface, corner vg.Point) leftOut {
	area := draw.Canvas{Canvas: on.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(p.size)}}
	return p.plot.draw(draw.Crop(area, margin, -margin, margin, -margin), on.pixels, p.headerHeight)
}

// combine gathers what each of a figure's panels left out.
func combine(panels []leftOut) (all leftOut) {
	for i, left := range panels {
		all.omitted += left.omitted
		if left.reaches != nil {
			subject := "the data go "
			if len(panels) > 1 {
				subject = fmt.Sprintf("panel %d goes ", i+1)
			}
			all.reaches = append(all.reaches, subject+strings.Join(left.reaches, ", "))
		}
	}
	return all
}
