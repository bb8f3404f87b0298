package book

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/testkit/browser"
)

// faults lists what is wrong with the page that is open, with everything unfolded.
const faults = `(() => {
	const all = (selector) => [...document.querySelectorAll(selector)];
	all("details").forEach((d) => (d.open = true));
	const found = [
		...all(".math").filter((m) => !m.querySelector("mjx-container") || m.querySelector("mtext[mathcolor=red]")).map((m) => "not typeset: " + m.textContent + " " + m.title),
		...all("img").filter((img) => !img.naturalWidth || !img.alt).map((img) => "no picture or no alt: " + img.src),
		...[...document.fonts].filter((font) => font.status === "error").map((font) => "no font: " + font.family),
	];
	for (const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
		const node = texts.currentNode;
		if (/[$\uE000\uE001]|\\[a-zA-Z(\[]/.test(node.data) && !node.parentNode.closest(".math, code, pre, .mathjax_ignore"))
			found.push("raw TeX: " + node.data);
	}
	const page = document.documentElement;
	if (page.scrollWidth > page.clientWidth) found.push("the page is " + page.scrollWidth + " wide, in " + page.clientWidth);
	return found;
})()`

// cutOff lists what would need scrolling, which paper cannot do.
const cutOff = `[...document.querySelectorAll("pre, .scroll, .math[data-display], .crib-matrix, .crib-derivation > div")]
	.filter((box) => box.scrollWidth > box.clientWidth + 2).map((box) => box.textContent.slice(0, 200))`

func open(p *browser.Page, address string) {
	p.Open(address)
	p.Wait(`document.documentElement.classList.contains("ready")`)
}

func setMedia(t *testing.T, p *browser.Page, media string) {
	t.Helper()
	if _, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media}); err != nil {
		t.Fatal(err)
	}
}

// publish writes a site, and returns the address of its top as a file and under a server's prefix.
func publish(t *testing.T, site Site) (onDisk, onServer string) {
	t.Helper()
	dir := t.TempDir()
	if err := site.Write(dir); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.StripPrefix("/some/prefix/", http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)
	return (&url.URL{Scheme: "file", Path: dir + "/"}).String(), server.URL + "/some/prefix/"
}

func TestInABrowser(t *testing.T) {
	browser.Need(t)
	onDisk, onServer := publish(t, realBook(t))
	for _, c := range []struct {
		name, top string
		width     int64
	}{
		{"a file on a desk", onDisk, 1280},
		{"a server on a phone", onServer, 390},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := browser.New(t)
			p.Do(chromedp.EmulateViewport(c.width, 800))
			for _, part := range []struct {
				name string
				try  func(t *testing.T, p *browser.Page, top string)
			}{
				{"pages", tryPages}, {"code", tryLesson}, {"hints", tryHints}, {"download", tryDownload},
				{"back", tryBack}, {"search", trySearch}, {"axe", tryAxe},
			} {
				t.Run(part.name, func(t *testing.T) { part.try(t, p, c.top) })
			}
			for _, address := range p.Requests() {
				if !strings.HasPrefix(address, c.top) && !strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, "blob:") {
					t.Errorf("the book asked for %s", address)
				}
			}
		})
	}
}

func tryPages(t *testing.T, p *browser.Page, top string) {
	width := browser.Eval[int64](p, "innerWidth")
	if width < 1000 {
		p.Do(chromedp.EmulateViewport(340, 800)) // the narrowest of phones
		defer p.Do(chromedp.EmulateViewport(width, 800))
	}
	for _, name := range slices.Sorted(maps.Keys(realPages(t))) {
		open(p, top+name)
		for _, fault := range browser.Eval[[]string](p, faults) {
			t.Errorf("%s: %s", name, fault)
		}
		if width > 1000 {
			setMedia(t, p, "print")
			p.Do(chromedp.EmulateViewport(657, 800)) // A4 within its margins
			for _, fault := range browser.Eval[[]string](p, cutOff) {
				t.Errorf("%s: too wide for paper: %s", name, fault)
			}
			setMedia(t, p, "")
			p.Do(chromedp.EmulateViewport(width, 800))
		}
	}
}

func TestFaultsAreNoticed(t *testing.T) {
	p := browser.New(t)
	site := must(Build(smallCourse(prose("# A\n\n$\\nonsense$\n\nA lone $x\n\n<div style='width:5000px'>wide</div>"))))
	top, _ := publish(t, site)
	open(p, top+"notebooks/01-a.html")
	found := strings.Join(browser.Eval[[]string](p, faults), "\n")
	for _, want := range []string{"not typeset", "raw TeX: A lone", "the page is"} {
		if !strings.Contains(found, want) {
			t.Errorf("no %q among the faults:\n%s", want, found)
		}
	}
}

func visible(p *browser.Page, selector string) []bool {
	return browser.Eval[[]bool](p, `[...document.querySelectorAll(%s)].map((n) => n.checkVisibility())`, selector)
}

func tryLesson(t *testing.T, p *browser.Page, top string) {
	open(p, top+"notebooks/01-monte-carlo-weights.html")
	p.Do(chromedp.Focus(".crib-slider input"), chromedp.KeyEvent(kb.ArrowRight))
	if got := visible(p, ".crib-frame img")[:3]; !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("after one step of the slider, the frames shown are %v", got)
	}
	const code = "pre:has(> code.language-go)"
	before := visible(p, code)
	if listings := visible(p, ".output "+code); !slices.Contains(listings, true) || !slices.Contains(before, false) {
		t.Fatalf("the lesson should start with a listing shown and a cell folded: %v %v", listings, before)
	}
	browser.Eval[bool](p, `document.querySelector(".cell:not([open])").open = true`)
	p.Do(chromedp.Click("button.fold"))
	if got := visible(p, code); slices.Contains(got, true) {
		t.Errorf("after Hide code, the code shown is %v", got)
	}
	p.Do(chromedp.Click("button.fold"))
	if got := visible(p, code); !slices.Equal(got, before) {
		t.Errorf("after Show code, the code shown is %v, and not %v", got, before)
	}
}

func tryHints(t *testing.T, p *browser.Page, top string) {
	open(p, top+"exercises/01-monte-carlo-weights.html")
	const hint = "article details:not(.cell)"
	if slices.Contains(visible(p, hint+" > p"), true) {
		t.Error("a hint is shown unasked")
	}
	browser.Eval[bool](p, `(document.querySelector(%s).click(), true)`, hint+" > summary")
	if got := visible(p, hint+" > p")[:2]; !slices.Equal(got, []bool{true, false}) {
		t.Errorf("after one click, the hints shown are %v", got)
	}
}

func tryDownload(t *testing.T, p *browser.Page, top string) {
	for _, name := range []string{"notebooks/02-metropolis-hastings", "exercises/02-metropolis-hastings"} {
		dir := t.TempDir()
		allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}
		if _, err := chromedp.Call(p.Context, cdpbrowser.SetDownloadBehavior, allow); err != nil {
			t.Fatal(err)
		}
		open(p, top+name+".html")
		p.Do(chromedp.Click("a[download]"))
		var saved []byte
		for deadline := time.Now().Add(browser.Patience(t)); len(saved) == 0; time.Sleep(50 * time.Millisecond) {
			if at := browser.Eval[string](p, "location.href"); at != top+name+".html" || time.Now().After(deadline) {
				t.Fatalf("nothing was saved, and the tab is at %s", at)
			}
			saved, _ = os.ReadFile(filepath.Join(dir, path.Base(name)+".ipynb"))
		}
		if !bytes.Equal(saved, realBook(t)[name+".ipynb"]) {
			t.Errorf("%s was saved with other contents", name)
		}
	}
}

func tryBack(t *testing.T, p *browser.Page, top string) {
	const state = `JSON.stringify([
		[...document.querySelectorAll("details")].map((d) => +d.open).join(""),
		[...document.querySelectorAll(".crib-slider input")].map((s) => s.value),
		[...document.querySelectorAll(".crib-frame")].map((f) => +f.checkVisibility()).join(""),
		document.querySelector("button.fold")?.textContent, Math.round(scrollY / 4)])`
	for _, name := range []string{"notebooks/04-langevin.html", "exercises/04-langevin.html"} {
		open(p, top+name)
		fresh := browser.Eval[string](p, state)
		if strings.HasPrefix(name, "notebooks") {
			p.Do(chromedp.Click("button.fold"), chromedp.Focus(".crib-slider input"), chromedp.KeyEvent(kb.End))
		} else {
			p.Do(chromedp.Click("article details:not(.cell) > summary"))
		}
		// A listener for unload keeps the page out of the back-forward cache.
		browser.Eval[bool](p, `(window.left = true, addEventListener("unload", () => {}), scrollTo(0, 4000), true)`)
		want := browser.Eval[string](p, state)
		browser.Eval[bool](p, `(document.querySelector("a[rel=next]").click(), true)`)
		p.Wait(`!window.left && document.documentElement.classList.contains("ready")`)
		browser.Eval[bool](p, `(history.back(), true)`)
		p.Wait(`location.href == %s && document.documentElement.classList.contains("ready")`, top+name)
		if browser.Eval[bool](p, `"left" in window`) {
			t.Fatal("the page came from the cache, so nothing was tested")
		}
		if got := browser.Eval[string](p, state); got != want || got == fresh {
			t.Errorf("%s was left as\n%s\nand came back as\n%s", name, want, got)
		}
	}
}

// tryAxe checks a page of each kind with everything unfolded: in the light on a desk, and in the dark on a phone.
func tryAxe(t *testing.T, p *browser.Page, top string) {
	if browser.Eval[int](p, "innerWidth") < 1000 {
		dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
		if _, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, dark); err != nil {
			t.Fatal(err)
		}
		defer setMedia(t, p, "")
	}
	names := []string{"index.html", "notebooks/00-start.html", "notebooks/01-monte-carlo-weights.html",
		"exercises/04-langevin.html", "notebooks/notation.html", "notebooks/results.html"}
	if os.Getenv("CRIB_AXE") == "all" {
		names = slices.Sorted(maps.Keys(realPages(t)))
	}
	for _, name := range append(names, "search.html?q=MALA") {
		open(p, top+name)
		browser.Eval[bool](p, `(document.querySelectorAll("details").forEach((d) => (d.open = true)), true)`)
		for _, fault := range p.Axe() {
			t.Errorf("%s: %s", name, fault)
		}
	}
}
