package show

import (
	"encoding/base64"
	"fmt"
	"html"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// Figure displays plots side by side: up to three in a row, and four as two rows of two.
// On a narrow page they are stacked. The text alt says what the figure shows, for a reader who cannot see it.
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
	requireFrames("Slider", n)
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

func requireFrames(function string, n int) {
	const most = 100
	require(n >= 1 && n <= most, "%s needs from 1 to %d frames, not %d", function, most, n)
}

// publishing reports whether crib is building the notebook, whose figures then go into a book.
func publishing() bool { return os.Getenv(batchVariable) != "" }

// picture returns a figure as HTML, and the note on what is left out that the HTML ends with, if any.
// Each panel is an image of its own, so that a row can shrink by a fifth and then break.
func picture(alt string, plots []*Plot) (markup, note string) {
	require(strings.TrimSpace(alt) != "", "a figure needs a text that says what it shows")
	rows := arrange(plots)
	width := rows[0][0].size.X
	markup = fmt.Sprintf(`<div class="crib-panels" style="display:flex;flex-wrap:wrap;max-width:%.0fpx">`, width*vg.Length(len(rows[0])))
	var left []leftOut
	for i, p := range slices.Concat(rows...) {
		if i > 0 {
			alt = strings.TrimSuffix(fmt.Sprintf("Panel %d of %d: %s", i+1, len(plots), p.plot.title), ": ")
		}
		attributes, out := p.image("src")
		img := fmt.Sprintf(`<img %s alt="%s" style="display:block;max-width:100%%;height:auto">`, attributes, html.EscapeString(alt))
		// A panel that has a row to itself is too wide for a phone, and is drawn again.
		if len(plots) == 1 && publishing() {
			attributes, _ = inRow(phoneSize, p.plot)[0].image("srcset")
			img = `<picture><source media="screen and (max-width:620px)" ` + attributes + `>` + img + `</picture>`
		}
		markup += fmt.Sprintf(`<div style="flex:1 1 %.0fpx;min-width:0;max-width:%.0fpx">%s</div>`, 0.8*width, width, img)
		left = append(left, out)
	}
	markup += `</div>`
	if note = combine(left).note(); note != "" {
		markup += `<div style="` + quiet + `">` + note + `</div>`
	}
	return markup, note
}

// image draws the panel, and returns the attributes of its tag. The one that is named holds the picture.
func (p panel) image(name string) (attributes string, left leftOut) {
	page := raster(p.size)
	checked := &proof{Canvas: page.Canvas}
	if publishing() {
		page.Canvas = checked
	}
	left = p.draw(page, vg.Point{})
	attributes = fmt.Sprintf(`%s="data:image/png;base64,%s" width="%.0f"`, name, base64.StdEncoding.EncodeToString(encode(page.pixels)), p.size.X)
	if publishing() {
		attributes += checked.attributes(p.size)
	}
	return attributes, left
}
