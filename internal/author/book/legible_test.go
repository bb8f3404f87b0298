package book

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/testkit/browser"
)

// A shownPicture is a panel as the browser shows it.
type shownPicture struct {
	Alt, Faults string
	Text        float64 // the size in pixels of its smallest text: 0 if it has none, and −1 if that is not known
}

// shownPictures measures every panel of every frame. It scales the size that
// show noted as it drew by the width that the browser gave the picture.
const shownPictures = `(() => {
	document.querySelectorAll("details").forEach((d) => (d.open = true));
	document.querySelectorAll(".crib-frame").forEach((frame) => (frame.style.display = "block"));
	return [...document.querySelectorAll(".output img")].map((img) => {
		const drawn = [...img.parentNode.querySelectorAll("source")].find((source) => matchMedia(source.media).matches) ?? img;
		const text = drawn.dataset.smallestText * img.getBoundingClientRect().width / drawn.getAttribute("width");
		return { alt: img.alt, faults: drawn.dataset.faults ?? "", text: isNaN(text) || !img.offsetWidth ? -1 : text };
	});
})()`

func TestFiguresAreLegible(t *testing.T) {
	const least = 10
	browser.Need(t)
	p, dir := browser.New(t), t.TempDir()
	site := realBook(t)
	if err := site.Write(dir); err != nil {
		t.Fatal(err)
	}
	// Setting the formulas is slow, and moves no figure.
	must(chromedp.Call(p.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	count, smallest := map[int64]int{}, map[int64]float64{390: math.Inf(1), 1280: math.Inf(1)}
	for _, name := range slices.Sorted(maps.Keys(realPages(t))) {
		want := strings.Count(string(site[name]), `<a class="enlarge" href="../figures/`)
		if want == 0 {
			continue
		}
		address := (&url.URL{Scheme: "file", Path: dir + "/" + name}).String()
		p.Open(address)
		p.Wait(`location.href == %s && document.readyState == "complete"`, address)
		for width := range smallest {
			p.Do(chromedp.EmulateViewport(width, 800))
			p.Wait(`innerWidth == %s && [...document.images].every((img) => img.complete)`, width)
			pictures := browser.Eval[[]shownPicture](p, shownPictures)
			if len(pictures) != want {
				t.Errorf("%s at %d pixels: %d of its %d pictures were measured", name, width, len(pictures), want)
			}
			for _, picture := range pictures {
				count[width]++
				switch {
				case picture.Text < 0:
					t.Fatalf("%s: %.60q does not say how large its text is: run crib build", name, picture.Alt)
				case picture.Faults != "":
					t.Errorf("%s at %d pixels: in %.60q, %s", name, width, picture.Alt, picture.Faults)
				case picture.Text == 0:
					continue
				case picture.Text < least:
					t.Errorf("%s at %d pixels: %.60q has text of %.1f pixels", name, width, picture.Alt, picture.Text)
				}
				smallest[width] = min(smallest[width], picture.Text)
			}
		}
	}
	if count[390] < 100 {
		t.Errorf("only %d pictures were found", count[390])
	}
	t.Logf("of %d pictures, the smallest text is %.1f pixels at 390, and %.1f at 1280", count[390], smallest[390], smallest[1280])
}
