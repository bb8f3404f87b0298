package show

import (
	"image/color"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Flow draws a few states on a circle, and an arrow from state i to state j for
// each positive entry (i, j) of m, labelled with that entry and thicker the
// larger it is. A diagonal entry is a loop. Arrows to a later state are blue, and
// those to an earlier one red.
func (p *Plot) Flow(states []string, m mat.Matrix) *Plot {
	n := len(states)
	rows, cols := m.Dims()
	require(n >= 2 && rows == n && cols == n, "Flow needs n ≥ 2 states and an n×n matrix, not %d states and %d×%d", n, rows, cols)
	flows := mat.DenseCopyOf(m)
	largest := scaleFor(flows.RawMatrix().Data, blues).hi
	write := labels(flows.RawMatrix().Data...)
	s := p.annotate("", Black, nil, nil)
	p.bare = true
	s.draw = func(c *canvas) {
		radius := vg.Length(16)
		for _, name := range states {
			radius = max(radius, textStyle(labelSize, ink, 0, 0).Width(legible(name))/2+6)
		}
		var loops vg.Point
		for i := range n {
			if stay := flows.At(i, i); stay > 0 {
				loops = vg.Point{X: max(loops.X, 48, 16+labelWidth(write(stay))), Y: 34}
			}
		}
		places, outwards := onCircle(c.Rectangle, n, radius+8, loops)
		var tags []func() // drawn last, so that no arrow crosses a label
		for k, flow := range flows.RawMatrix().Data {
			if !finite(flow) {
				c.omitted++
			} else if i, j := k/n, k%n; flow > 1e-12*largest {
				style := draw.LineStyle{Color: colours[Blue], Width: vg.Length(0.8 + 5*flow/largest)}
				if i > j {
					style.Color = colours[Red]
				}
				if i == j {
					style.Color, style.Width = colours[Grey], min(style.Width, 2)
					loop(c.Canvas, style, places[i], outwards[i], radius, write(flow))
				} else {
					at := bow(c.Canvas, style, places[i], places[j], radius)
					tags = append(tags, func() { tag(c.Canvas, style, at, write(flow)) })
				}
			}
		}
		for _, drawTag := range tags {
			drawTag()
		}
		for i, at := range places {
			disc(c.Canvas, axisInk, at, radius)
			disc(c.Canvas, color.Gray{Y: 0xf4}, at, radius-1)
			centred(c.Canvas, labelSize, ink, at, states[i])
		}
	}
	return p
}

// onCircle spreads n places clockwise over an area, with a margin around each and
// room for its loop. It also gives the direction away from the centre at each.
func onCircle(area vg.Rectangle, n int, margin vg.Length, loops vg.Point) (places, outwards []vg.Point) {
	var lo, hi vg.Point
	for i := range n {
		angle := math.Pi/2 - 2*math.Pi*float64(i)/float64(n)
		if n%2 == 0 {
			angle += math.Pi / float64(n)
		}
		u := vg.Point{X: vg.Length(math.Cos(angle)), Y: vg.Length(math.Sin(angle))}
		lo, hi = vg.Point{X: min(lo.X, u.X), Y: min(lo.Y, u.Y)}, vg.Point{X: max(hi.X, u.X), Y: max(hi.Y, u.Y)}
		outwards = append(outwards, u)
	}
	size := area.Size()
	scale := min((size.X-2*margin)/(hi.X-lo.X)-loops.X, (size.Y-2*margin)/max(hi.Y-lo.Y, 1)-loops.Y)
	for _, u := range outwards {
		places = append(places, area.Min.Add(size.Scale(0.5)).Add(u.Sub(lo.Add(hi).Scale(0.5)).Scale(scale)))
	}
	return places, outwards
}

// bow draws an arrow between two discs that bends to its left, clear of the one
// coming back. It returns the place for the arrow's label.
func bow(c draw.Canvas, style draw.LineStyle, from, to vg.Point, radius vg.Length) vg.Point {
	along := to.Sub(from)
	left := vg.Point{X: -along.Y, Y: along.X}.Scale(1 / length(along))
	point := func(t vg.Length) vg.Point { return from.Add(along.Scale(t)).Add(left.Scale(56 * t * (1 - t))) }
	var path []vg.Point
	for _, t := range Linspace(0, 1, 200) {
		if at := point(vg.Length(t)); min(length(at.Sub(from)), length(at.Sub(to))) > radius+3 {
			path = append(path, at)
		}
	}
	if len(path) > 1 {
		arrow(c, style, path...)
	}
	// Off centre, the labels of arrows that cross stay apart.
	return point(0.4)
}

func loop(c draw.Canvas, style draw.LineStyle, at, out vg.Point, radius vg.Length, label string) {
	centre, side := at.Add(out.Scale(radius+7)), vg.Point{X: -out.Y, Y: out.X}
	arrow(c, style, Map(Linspace(2.1, -2.2, 40), func(a float64) vg.Point {
		return centre.Add(out.Scale(vg.Length(12 * math.Cos(a)))).Add(side.Scale(vg.Length(12 * math.Sin(a))))
	})...)
	centred(c, tickSize, axisInk, centre.Add(vg.Point{X: (18 + labelWidth(label)/2) * out.X, Y: 22 * out.Y}), label)
}

// tag writes a label on a white patch.
func tag(c draw.Canvas, style draw.LineStyle, at vg.Point, label string) {
	half := vg.Point{X: textStyle(tickSize, ink, 0, 0).Width(label)/2 + 2, Y: 7}
	c.SetColor(white)
	c.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
	centred(c, tickSize, style.Color, at, label)
}
