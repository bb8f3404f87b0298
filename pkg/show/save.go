package show

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Save writes the plots to a file, laid out as [Figure] shows them, and says
// where the file is. The name's ending chooses the format: .png, .svg or .pdf, in
// either case. A name with no folder is put beside the notebook, and a file of
// that name is replaced. If the file cannot be written, Save stops the cell.
func Save(path string, plots ...*Plot) {
	report(save("Save", path, "", plots))
}

// SaveSlider saves each frame of a [Slider] under its caption, as a file of its
// own: for "walk.pdf" they are "walk-1.pdf", "walk-2.pdf" and so on. To keep just
// one frame, pass its plots to [Save].
func SaveSlider(path string, n int, frame func(i int) (caption string, plots []*Plot)) {
	requireFrames("SaveSlider", n)
	formatOf("SaveSlider", path)
	ending := filepath.Ext(path)
	var lines []string
	for i := range n {
		caption, plots := frame(i)
		name := fmt.Sprintf("%s-%0*d%s", strings.TrimSuffix(path, ending), len(fmt.Sprint(n)), i+1, ending)
		lines = append(lines, save("SaveSlider", name, caption, plots))
	}
	report(strings.Join(lines, "\n"))
}

func report(text string) {
	displayHTML(`<div class="`+noMath+`" style="`+verbatim+`">`+html.EscapeString(text)+`</div>`, text)
}

// A format makes a blank page, and a function that returns the file for what has been drawn on it.
type format func(size vg.Point) (page surface, file func() []byte)

func formatOf(function, path string) format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return pngPage
	case ".svg":
		return svgPage
	}
	require(strings.EqualFold(filepath.Ext(path), ".pdf"), "%s needs a file name that ends in .png, .svg or .pdf, not %q", function, path)
	return pdfPage
}

// save writes one file, and returns what to tell the reader.
func save(function, path, caption string, plots []*Plot) string {
	newPage, rows := formatOf(function, path), arrange(plots)
	size := vg.Point{X: rows[0][0].size.X * vg.Length(len(rows[0]))}
	heading := (&Plot{title: caption}).header(size.X - 2*margin)
	for _, row := range rows {
		size.Y += row[0].size.Y
	}
	top := size.Y
	if caption != "" {
		size.Y += heading.height()
	}
	page, file := newPage(size)
	whole := draw.Canvas{Canvas: page.Canvas, Rectangle: vg.Rectangle{Max: size}}
	whole.SetColor(white)
	whole.Fill(whole.Path())
	heading.draw(draw.Crop(whole, margin, -margin, 0, -6), size.X/2)
	var left []leftOut
	for _, row := range rows {
		top -= row[0].size.Y
		for i, p := range row {
			left = append(left, p.draw(page, vg.Point{X: p.size.X * vg.Length(i), Y: top}))
		}
	}
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	err := os.WriteFile(path, file(), 0o666)
	require(!errors.Is(err, fs.ErrNotExist), "%s cannot write %q: there is no folder %q", function, filepath.Base(path), filepath.Dir(path))
	require(err == nil, "%s cannot write the figure: %v", function, err)
	return strings.TrimSpace("Saved " + path + "\n" + combine(left).note())
}

func pngPage(size vg.Point) (surface, func() []byte) {
	page := raster(size)
	return page, func() []byte {
		var file bytes.Buffer
		Must(0, png.Encode(&file, page.pixels))
		return file.Bytes()
	}
}

// svgMends names a font of like widths for readers who lack ours, and gives
// a field its true type, which vgsvg does not, and sharp edges.
var svgMends = strings.NewReplacer(
	`"font-family:DejaVu Sans;`, `"font-family:DejaVu Sans,Verdana,sans-serif;`,
	`xlink:href="data:image/jpg;`, `style="image-rendering:pixelated" xlink:href="data:image/png;`)

func svgPage(size vg.Point) (surface, func() []byte) {
	page := vgsvg.New(size.X, size.Y)
	return surface{Canvas: page}, func() []byte {
		var file strings.Builder
		Must(page.WriteTo(&file))
		return []byte(svgMends.Replace(file.String()))
	}
}
