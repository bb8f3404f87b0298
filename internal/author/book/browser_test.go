package book

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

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

func TestInABrowser(t *testing.T) {
	browser.Need(t)
	dir := t.TempDir()
	if err := realBook(t).Write(dir); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.StripPrefix("/some/prefix/", http.FileServer(http.Dir(dir))))
	defer server.Close()
	for _, c := range []struct {
		name, top string
		width     int64
	}{
		{"a file on a desk", (&url.URL{Scheme: "file", Path: dir + "/"}).String(), 1280},
		{"a server on a phone", server.URL + "/some/prefix/", 340},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := browser.New(t)
			p.Do(chromedp.EmulateViewport(c.width, 800))
			for _, name := range slices.Sorted(maps.Keys(realPages(t))) {
				open(p, c.top+name)
				for _, fault := range browser.Eval[[]string](p, faults) {
					t.Errorf("%s: %s", name, fault)
				}
				if c.width > 1000 {
					setMedia(t, p, "print")
					p.Do(chromedp.EmulateViewport(657, 800)) // A4 within its margins
					for _, fault := range browser.Eval[[]string](p, cutOff) {
						t.Errorf("%s: too wide for paper: %s", name, fault)
					}
					setMedia(t, p, "")
					p.Do(chromedp.EmulateViewport(c.width, 800))
				}
			}
			tryLesson(t, p, c.top)
			tryHints(t, p, c.top)
			trySearch(t, p, c.top)
			for _, address := range p.Requests() {
				if !strings.HasPrefix(address, c.top) && !strings.HasPrefix(address, "data:") {
					t.Errorf("the book asked for %s", address)
				}
			}
		})
	}
}

func TestFaultsAreNoticed(t *testing.T) {
	p, dir := browser.New(t), t.TempDir()
	site := must(Build(smallCourse(prose("# A\n\n$\\nonsense$\n\nA lone $x\n\n<div style='width:5000px'>wide</div>"))))
	if err := site.Write(dir); err != nil {
		t.Fatal(err)
	}
	open(p, (&url.URL{Scheme: "file", Path: dir + "/notebooks/01-a.html"}).String())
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
	p.Do(chromedp.Click("button.fold"))
	if got := visible(p, ".cell pre"); len(got) == 0 || slices.Contains(got, true) {
		t.Errorf("after Hide code, the cells shown are %v", got)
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

func trySearch(t *testing.T, p *browser.Page, top string) {
	const links = `[...document.querySelectorAll("#results a")].map((a) => a.href)`
	p.Do(chromedp.SendKeys(".bar input", "SHERMAN-morrison"+kb.Enter))
	p.Wait(`document.querySelector("#count")?.textContent`)
	found := browser.Eval[[]string](p, links)
	if len(found) == 0 || !strings.Contains(found[0], "01-monte-carlo-weights.html#") || !strings.Contains(found[0], "sherman-morrison") {
		t.Fatalf("the search found %q", found)
	}
	p.Do(chromedp.SendKeys("#query", " zzzz"))
	p.Wait(`document.querySelector("#count").textContent.startsWith("No section")`)

	open(p, found[0])
	p.Wait(`Math.abs(document.querySelector(":target").getBoundingClientRect().top) < 100`)

	for query, some := range map[string]bool{"NewPCG": true, "the": true, "ε": true, `<img src=x onerror="zzzz">`: false, `(.*\`: false} {
		open(p, top+"search.html?q="+url.QueryEscape(query))
		if got := browser.Eval[[]string](p, links); (len(got) > 0) != some {
			t.Errorf("a search for %s found %q", query, got)
		}
		for _, fault := range browser.Eval[[]string](p, faults) {
			if some {
				t.Errorf("the results for %s: %s", query, fault)
			}
		}
		if len(visible(p, "img")) > 0 {
			t.Errorf("a search for %s became part of the page", query)
		}
	}
}
