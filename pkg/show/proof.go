package show

import (
	"fmt"
	"html"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A proof is a canvas that notes where text is put, so that a test can tell
// whether a picture is legible.
type proof struct {
	vg.Canvas
	turn
	texts []placedText
}

// A placedText is a line of text, and the corners of its letters in order.
type placedText struct {
	text    string
	size    vg.Length
	corners []vg.Point
}

// A turn is how far a canvas is rotated. Text is never moved or scaled in any other way.
type turn struct {
	angle float64
	saved []float64
}

func (t *turn) push() { t.saved = append(t.saved, t.angle) }
func (t *turn) pop()  { t.angle, t.saved = t.saved[len(t.saved)-1], t.saved[:len(t.saved)-1] }

// place returns where a point of the rotated canvas lies on the page.
func (t *turn) place(p vg.Point) vg.Point {
	sin, cos := math.Sincos(t.angle)
	return p.Scale(vg.Length(cos)).Add(vg.Point{X: -p.Y, Y: p.X}.Scale(vg.Length(sin)))
}

func (p *proof) Push()                { p.push(); p.Canvas.Push() }
func (p *proof) Pop()                 { p.pop(); p.Canvas.Pop() }
func (p *proof) Rotate(angle float64) { p.angle += angle; p.Canvas.Rotate(angle) }

func (p *proof) FillString(face font.Face, at vg.Point, text string) {
	size := face.Font.Size
	left, right, low, high := at.X, at.X+face.Width(text), at.Y-0.2*size, at.Y+0.76*size
	corners := []vg.Point{{X: left, Y: low}, {X: right, Y: low}, {X: right, Y: high}, {X: left, Y: high}}
	p.texts = append(p.texts, placedText{text, size, Map(corners, p.place)})
	p.Canvas.FillString(face, at, text)
}

// faults lists the text that leaves a picture of the given size, or runs into other text.
func (p *proof) faults(size vg.Point) (found []string) {
	for i, a := range p.texts {
		left, right := a.shadow(vg.Point{X: 1})
		if low, high := a.shadow(vg.Point{Y: 1}); min(left, low) < 0 || right > size.X || high > size.Y {
			found = append(found, fmt.Sprintf("“%s” is clipped", a.text))
		}
		for _, b := range p.texts[:i] {
			if !a.clears(b) && !b.clears(a) {
				found = append(found, fmt.Sprintf("“%s” overlaps “%s”", a.text, b.text))
			}
		}
	}
	return found
}

// shadow returns the stretch that the text covers along a direction.
func (a placedText) shadow(along vg.Point) (lo, hi vg.Length) {
	least, most := span(Map(a.corners, func(c vg.Point) float64 { return float64(c.Dot(along)) }))
	return vg.Length(least), vg.Length(most)
}

// clears reports whether a line parallel to a side of a passes between a and b.
func (a placedText) clears(b placedText) bool {
	for i := range 2 {
		side := a.corners[i+1].Sub(a.corners[i])
		aLo, aHi := a.shadow(side)
		if bLo, bHi := b.shadow(side); aHi <= bLo || bHi <= aLo {
			return true
		}
	}
	return false
}

// attributes returns the findings for the picture's tag: the size of its smallest text, or 0 if it has none, and any faults.
func (p *proof) attributes(size vg.Point) string {
	var smallest vg.Length
	for i, t := range p.texts {
		if i == 0 || t.size < smallest {
			smallest = t.size
		}
	}
	found := fmt.Sprintf(` data-smallest-text="%.3g"`, smallest)
	if faults := p.faults(size); faults != nil {
		found += ` data-faults="` + html.EscapeString(strings.Join(faults, "; ")) + `"`
	}
	return found
}
