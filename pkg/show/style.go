package show

import (
	"image/color"
	"math"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// The colours, for [Plot.Colour]. Series take the first seven in turn. They are
// those of Okabe and Ito, which readers with colour blindness can tell apart.
const (
	Blue = iota
	Red
	Green
	Orange
	Purple
	Sky
	Black
	Grey
)

var colours = [...]color.NRGBA{
	Blue:   {0x00, 0x72, 0xb2, 0xff},
	Red:    {0xd5, 0x5e, 0x00, 0xff},
	Green:  {0x00, 0x9e, 0x73, 0xff},
	Orange: {0xe6, 0x9f, 0x00, 0xff},
	Purple: {0xcc, 0x79, 0xa7, 0xff},
	Sky:    {0x56, 0xb4, 0xe9, 0xff},
	Black:  {0x22, 0x22, 0x22, 0xff},
	Grey:   {0x80, 0x80, 0x80, 0xff},
}

var (
	ink      = colours[Black]
	white    = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	axisInk  = color.NRGBA{0x55, 0x55, 0x55, 0xff}
	gridInk  = color.NRGBA{0xe8, 0xe8, 0xe8, 0xff}
	noNumber = color.NRGBA{0xb0, 0xb0, 0xb0, 0xff}
)

func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// A ramp is a scale of colours from low to high.
type ramp []color.NRGBA

var (
	blues     = ramp{white, {0xc6, 0xe2, 0xf3, 0xff}, {0x7d, 0xbb, 0xe0, 0xff}, {0x2f, 0x86, 0xbd, 0xff}}
	diverging = ramp{{0x2f, 0x86, 0xbd, 0xff}, {0xa3, 0xcf, 0xea, 0xff}, white, {0xf5, 0xc0, 0x96, 0xff}, {0xdb, 0x70, 0x20, 0xff}}
	greys     = ramp{white, ink}
)

// at returns the colour a fraction t of the way along, in few enough shades to fit a palette.
func (r ramp) at(t float64) color.NRGBA {
	const shades = 48
	if math.IsNaN(t) {
		return noNumber
	}
	t = math.Round(min(max(t, 0), 1)*shades) / shades * float64(len(r)-1)
	i := min(int(t), len(r)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(t-float64(i)) + 0.5) }
	return color.NRGBA{mix(r[i].R, r[i+1].R), mix(r[i].G, r[i+1].G), mix(r[i].B, r[i+1].B), 0xff}
}

// Lengths are in CSS pixels, and each is drawn with density² pixels of the PNG.
const (
	density   = 2
	titleSize = 13
	labelSize = 12
	tickSize  = 11
)

// typeface is DejaVu Sans, which has the symbols (∈ ℝ ∼ ∇ ⁻) that gonum's own fonts lack.
var typeface = sync.OnceValue(func() font.Face {
	return font.Face{Font: font.Font{Typeface: "DejaVu"}, Face: Must(opentype.Parse(dejavusans.TTF))}
})

var typesetter = sync.OnceValue(func() text.Handler {
	return text.Plain{Fonts: font.NewCache(font.Collection{typeface()})}
})

// middle centres the letters themselves on a point, where text.YCenter would set them low.
const middle text.YAlignment = -0.39

func textStyle(size vg.Length, c color.Color, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: c, Font: font.From(typeface().Font, size), XAlign: x, YAlign: y, Handler: typesetter()}
}

// legible replaces each character that the font lacks with the mark �.
func legible(s string) string {
	return strings.Map(func(r rune) rune {
		if glyph, _ := typeface().Face.GlyphIndex(nil, r); glyph == 0 && r != '\n' {
			return '\uFFFD'
		}
		return r
	}, s)
}

// wrap breaks text between words into legible lines, none wider than width unless one word is.
func wrap(style text.Style, s string, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(s) {
		word = legible(word)
		if n := len(lines) - 1; n >= 0 && style.Width(lines[n]+" "+word) <= width {
			lines[n] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
