package show

import (
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// The most panels in a figure, and frames in a slider.
const (
	maxPanels = 12
	maxFrames = 100
)

// Figure displays plots side by side: up to three in a row, and four as two rows of two.
// The text alt says what the figure shows, for a reader who cannot see it.
func Figure(alt string, plots ...*Plot) {
	img, note := picture(alt, plots)
	displayHTML(`<div class="crib-figure">`+img+`</div>`, strings.TrimSpace("Figure: "+alt+"\n"+note))
}

// slide shows the frame that a slider's input selects. It finds the frames
// through its parent, since a notebook that is not trusted loses ids.
const slide = `var f=this.parentNode.querySelectorAll('.crib-frame');` +
	`for(var i=0;i<f.length;i++)f[i].style.display=i==this.value?'block':'none'`

// Slider displays n figures, one at a time, with a control that moves between
// them. All are computed beforehand, by calling frame with 0, 1, …, n−1 in order.
// Where scripts do not run, the first stands alone. Each frame adds some 20 kB to
// the notebook. Fix the axes with XRange and YRange, so that they hold still.
func Slider(alt string, n int, frame func(i int) (caption string, plots []*Plot)) {
	require(n >= 1 && n <= maxFrames, "Slider needs from 1 to %d frames, not %d", maxFrames, n)
	var frames strings.Builder
	plain := "Figure with a slider: " + alt
	for i := range n {
		caption, plots := frame(i)
		img, _ := picture(alt+" ("+caption+")", plots)
		visibility := "none"
		if i == 0 {
			visibility = "block"
		}
		fmt.Fprintf(&frames, `<div class="crib-frame" style="display:%s"><div style="margin:2px 0 6px">%s</div>%s</div>`,
			visibility, html.EscapeString(caption), img)
		plain += "\n  " + caption
	}
	displayHTML(fmt.Sprintf(`<div class="crib-slider"><input type="range" min="0" max="%d" value="0" step="1" autocomplete="off" `+
		`aria-label="%s" data-lm-suppress-shortcuts="true" style="width:640px;max-width:95%%;accent-color:#0072b2" oninput="%s">%s</div>`,
		n-1, html.EscapeString("Frame of: "+alt), html.EscapeString(slide), frames.String()), plain)
}

// picture returns a figure as HTML, and the note on what is left out that the HTML ends with, if any.
func picture(alt string, plots []*Plot) (markup, note string) {
	require(strings.TrimSpace(alt) != "", "a figure needs a text that says what it shows")
	require(len(plots) >= 1 && len(plots) <= maxPanels, "a figure needs from 1 to %d plots, not %d", maxPanels, len(plots))
	require(!slices.Contains(plots, nil), "a figure was given a nil plot")
	pixels, left := render(plots)
	markup = fmt.Sprintf(`<img src="data:image/png;base64,%s" alt="%s" width="%d" style="max-width:100%%;height:auto;border-radius:4px">`,
		base64.StdEncoding.EncodeToString(encode(pixels)), html.EscapeString(alt), pixels.Rect.Dx()/density)
	if note = left.note(); note != "" {
		markup += `<div style="` + quiet + `">` + note + `</div>`
	}
	return markup, note
}

// render draws the plots on white, which keeps them legible on a dark page.
func render(plots []*Plot) (pixels *image.RGBA, left leftOut) {
	const margin = 10
	cols := min(len(plots), 3)
	if len(plots) == 4 {
		cols = 2
	}
	size := []vg.Point{1: {X: 620, Y: 310}, 2: {X: 380, Y: 270}, 3: {X: 270, Y: 230}}[cols]
	rows := slices.Collect(slices.Chunk(plots, cols))
	headers, bodies := make([]vg.Length, len(rows)), make([]vg.Length, len(rows))
	var height vg.Length
	for i, row := range rows {
		for _, p := range row {
			headers[i] = max(headers[i], p.header(size.X).height())
			bodies[i] = max(bodies[i], p.bodyHeight(size))
		}
		height += headers[i] + bodies[i] + 2*margin
	}
	sheet := vgimg.NewWith(vgimg.UseWH(vg.Length(cols)*(size.X+2*margin), height), vgimg.UseDPI(72*density))
	pixels = sheet.Image().(*image.RGBA)
	for i, row := range rows {
		height -= headers[i] + bodies[i] + 2*margin
		for j, p := range row {
			corner := vg.Point{X: vg.Length(j)*(size.X+2*margin) + margin, Y: height + margin}
			area := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: size.X, Y: headers[i] + bodies[i]})}
			panel := p.draw(draw.Canvas{Canvas: sheet, Rectangle: area}, pixels, headers[i])
			left.omitted += panel.omitted
			if panel.reaches != nil {
				subject := "the data go "
				if len(plots) > 1 {
					subject = fmt.Sprintf("panel %d goes ", i*cols+j+1)
				}
				left.reaches = append(left.reaches, subject+strings.Join(panel.reaches, ", "))
			}
		}
	}
	return pixels, left
}

// bodyHeight returns the height that the plot wants for its axes, given the usual size.
func (p *Plot) bodyHeight(usual vg.Point) vg.Length {
	if !p.square {
		return usual.Y
	}
	wanted := usual.X * aspect(p.fitted())
	if !p.bare {
		wanted += 30
	}
	return vg.Length(int(min(wanted, usual.Y*1.2)))
}
