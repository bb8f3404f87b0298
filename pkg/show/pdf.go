package show

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A pdfCanvas draws on one page of a PDF. Gonum's own has only the letters of
// Western Europe, and darkens translucent colours. It does what a figure asks
// for and no more: it rotates only text, and its only arcs are circles.
type pdfCanvas struct {
	turn
	doc    *fpdf.Fpdf
	height vg.Length
	images int
}

func pdfPage(size vg.Point) (surface, func() []byte) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.AddUTF8FontFromBytes("DejaVu", "", bytes.Clone(dejavusans.TTF))
	doc.SetFont("DejaVu", "", labelSize)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return surface{Canvas: &pdfCanvas{doc: doc, height: size.Y}}, func() []byte {
		var file bytes.Buffer
		Must(0, doc.Output(&file))
		return file.Bytes()
	}
}

// xy returns a point as fpdf has it, measured down from the top.
func (c *pdfCanvas) xy(p vg.Point) (x, y float64) {
	p = c.place(p)
	return p.X.Points(), (c.height - p.Y).Points()
}

func (c *pdfCanvas) Push()                    { c.push() }
func (c *pdfCanvas) Pop()                     { c.pop() }
func (c *pdfCanvas) Rotate(angle float64)     { c.angle += angle }
func (c *pdfCanvas) Translate(vg.Point)       { panic("show: a PDF page cannot be moved") }
func (c *pdfCanvas) Scale(_, _ float64)       { panic("show: a PDF page cannot be scaled") }
func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(w.Points()) }
func (c *pdfCanvas) Stroke(path vg.Path)      { c.trace(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)        { c.trace(path, "F") }

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.doc.SetDashPattern(Map(dashes, vg.Length.Points), offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	n := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(n.R), int(n.G), int(n.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(n.A)/0xff, "Normal")
}

func (c *pdfCanvas) trace(path vg.Path, style string) {
	for _, part := range path {
		x, y := c.xy(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			c.doc.ArcTo(x, y, part.Radius.Points(), part.Radius.Points(), 0, 0, 360)
		case vg.CurveComp:
			// The cubic with these two handles is the quadratic with the one.
			cx, cy := c.xy(part.Control[0])
			x0, y0 := c.doc.GetXY()
			c.doc.CurveBezierCubicTo((x0+2*cx)/3, (y0+2*cy)/3, (x+2*cx)/3, (y+2*cy)/3, x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	// fpdf takes two bytes for a character, which is too few for such as 𝔼.
	if strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff }) {
		c.Fill(outline(face, at, text))
		return
	}
	x, y := c.xy(at)
	c.doc.SetFontSize(face.Font.Size.Points())
	c.doc.TransformBegin()
	c.doc.TransformRotate(c.angle*180/math.Pi, x, y)
	c.doc.Text(x, y, text)
	c.doc.TransformEnd()
}

// outline returns the shapes of a text's letters.
func outline(face font.Face, at vg.Point, text string) (path vg.Path) {
	const em = 2048
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / em))
	}
	for _, r := range text {
		for _, s := range Must(face.Face.LoadGlyph(nil, Must(face.Face.GlyphIndex(nil, r)), em, nil)) {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(point(s.Args[0]))
			default: // a TrueType font has no cubics
				path.QuadTo(point(s.Args[0]), point(s.Args[1]))
			}
		}
		at.X += face.Width(string(r))
	}
	return path
}

func (c *pdfCanvas) DrawImage(in vg.Rectangle, img image.Image) {
	var file bytes.Buffer
	Must(0, png.Encode(&file, img))
	c.images++
	name, options := fmt.Sprint(c.images), fpdf.ImageOptions{ImageType: "png"}
	c.doc.RegisterImageOptionsReader(name, options, &file)
	x, y := c.xy(vg.Point{X: in.Min.X, Y: in.Max.Y})
	c.doc.SetAlpha(1, "Normal")
	c.doc.ImageOptions(name, x, y, in.Size().X.Points(), in.Size().Y.Points(), false, options, 0, "")
}
