package show

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cribbook/crib/internal/testkit/expect"
)

const greek = "σ² < θ₁ & ∇μ"

// saved returns the file for a field, and every plot of chains.
func saved(t *testing.T, name string) []byte {
	t.Helper()
	chains := [][]float64{{1, 3, 2}, {2, 1, 4}}
	plots := append(Pairs([]string{"a", "b", "𝔼"}, chains, chains[0]), Traces("τ", chains...), Ranks("τ", chains...),
		NewPlot(greek, "x", "y").Field("u", []float64{1, 2, 3, 4}, 2, 0, 1, 0, 1))
	path := filepath.Join(t.TempDir(), name)
	wantAll(t, capture(t, func() { Save(path, plots...) }).plain, "Saved "+path)
	return Must(os.ReadFile(path))
}

func TestSavePNG(t *testing.T) {
	img := Must(png.Decode(bytes.NewReader(saved(t, "a.b.Png"))))
	if size := img.Bounds().Size(); size.X != 3*290*density || size.Y < 2*250*density {
		t.Errorf("two rows of three take %v", size)
	}
}

func TestSaveSVG(t *testing.T) {
	var svg struct {
		Texts   []string `xml:"g>text"`
		Rotated []string `xml:"g>g>text"`
		Image   struct {
			Address string `xml:"href,attr"`
		} `xml:"g>image"`
	}
	file := saved(t, "a.SVG")
	Must(0, xml.Unmarshal(file, &svg))
	wantAll(t, strings.Join(slices.Concat(svg.Texts, svg.Rotated), "|"), greek, "Ranks of τ", "diverged")
	wantAll(t, svg.Image.Address, "data:image/png;")
	wantAll(t, string(file), "sans-serif")
}

func TestSavePDF(t *testing.T) {
	file := saved(t, "a.pdf")
	wantAll(t, string(file), "%PDF-", "/FontFile2", "/Subtype /Image")
	_, stream, _ := bytes.Cut(file, []byte("stream\n"))
	page := string(Must(io.ReadAll(Must(zlib.NewReader(bytes.NewReader(stream))))))
	for _, text := range []string{greek, "Traces of τ"} {
		if !strings.Contains(page, Must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text))) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestSaveSliderNumbersItsFrames(t *testing.T) {
	t.Chdir(t.TempDir())
	out := capture(t, func() {
		SaveSlider("walk.svg", 10, func(i int) (string, []*Plot) {
			return fmt.Sprint("step ", i), []*Plot{NewPlot("", "", "").HLine("", float64(i)).YRange(0, 8)}
		})
	})
	wantAll(t, string(Must(os.ReadFile("walk-01.svg"))), ">step 0<")
	wantAll(t, string(Must(os.ReadFile("walk-10.svg"))), ">step 9<")
	wantAll(t, out.plain, "walk-10.svg\nCut off")
}

func TestSaveNamesWhatStopsIt(t *testing.T) {
	t.Chdir(t.TempDir())
	Must(0, os.Mkdir("folder.png", 0o777))
	Must(0, os.WriteFile("old.png", []byte("old"), 0o666))
	p := NewPlot("", "", "")
	for cause, misuse := range map[string]func(){
		`.png, .svg or .pdf, not "a.jpg"`: func() { Save("a.jpg", p) },
		`not "png"`:                       func() { Save("png", p) },
		`SaveSlider needs a file name`:    func() { SaveSlider("a.gif", 2, nil) },
		"there is no folder":              func() { Save("missing/a.pdf", p) },
		"is a directory":                  func() { Save("folder.png", p) },
		"from 1 to 12 plots":              func() { Save("old.png") },
		"cannot start at 0":               func() { Save("old.png", NewPlot("", "", "").LogY().YRange(0, 1)) },
	} {
		expect.Panic(t, cause, misuse)
	}
	if files := Must(os.ReadDir(".")); len(files) != 2 || string(Must(os.ReadFile("old.png"))) != "old" {
		t.Errorf("after failures the folder holds %v", files)
	}
}
