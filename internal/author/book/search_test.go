package book

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/testkit/browser"
)

const links = `[...document.querySelectorAll("#results a")].map((a) => a.href)`

// ask types a query on the search page, and returns the addresses found.
func ask(p *browser.Page, query string) []string {
	return browser.Eval[[]string](p, `((box) => (box.value = %s, box.oninput(), `+links+`))(document.querySelector("#query"))`, query)
}

func trySearch(t *testing.T, p *browser.Page, top string) {
	open(p, top+"exercises/01-monte-carlo-weights.html")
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

	for query, some := range map[string]bool{"NewPCG": true, "the": true, "ε": true, `<img src=x onerror="zzzz">`: true, "zzzz": false, `(.*\`: false} {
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

func TestSearchFindsWhereATermIsTaught(t *testing.T) {
	p := browser.New(t)
	top, _ := publish(t, realBook(t))
	open(p, top+"search.html")
	for place, queries := range map[string]string{
		"01 inverting-c-by-sherman-morrison":       "Sherman Morrison, sherman-morrison formula",
		"01 is-it-consistent":                      "consistent",
		"02 the-transition-kernel":                 "detailed balance, reversible, transition kernels",
		"02 the-metropolis-hastings-kernel":        "Metropolis-Hastings, metropolis hastings, Metropolis–Hastings, MH, Metropolis",
		"02 the-algorithm":                         "burn-in, burnin, burn in, random walk",
		"02 how-much-is-a-chain-worth":             "ESS, effective sample size, MCSE, autocorrelation, auto-correlation",
		"02 a-missed-mode":                         "R-hat, rhat, R hat, R̂, Rhat, split R-hat",
		"02 invariance-is-not-convergence":         "total variation, spectral gap, irreducible",
		"03 close-on-average-far-apart-at-a-point": "RKHS, Hilbert space",
		"03 the-fit-is-a-sum-of-kernel-functions":  "representer theorem, representer",
		"03 kernels":                               "Gram matrix, RBF, length-scale, lengthscale",
		"03 the-hessian":                           "hessian",
		"03 newton-s-method":                       "Newton's method, newtons method, Newton",
		"03 choosing-λ-and-ℓ":                      "cross validation",
		"04 the-unadjusted-langevin-algorithm":     "ULA, Euler-Maruyama",
		"04 the-metropolis-adjustment":             "MALA, mala, Metropolis adjusted Langevin",
		"05 optional-moves-on-an-ellipse":          "pCN, PCN, Crank-Nicolson, elliptical slice, slice sampling",
		"05 gibbs-sampling":                        "Gibbs sampling, Gibbs, truncated normal",
		"05 gaussian-processes":                    "Gaussian process",
		"05 geweke-s-test":                         "Geweke",
		"05 optional-the-laplace-approximation":    "Laplace approximation",
		"07 the-restricted-machine":                "RBM, block Gibbs",
		"07 contrastive-divergence":                "contrastive divergence, CD, contrastive divergense",
		"08 give-the-particle-momentum":            "HMC",
		"08 the-leapfrog":                          "leapfrog, leap-frog",
		"08 how-far-the-no-u-turn-sampler":         "NUTS, no U-turn",
		"08 warm-up":                               "warmup, dual averaging",
		"08 the-metric":                            "mass matrix, divergences",
	} {
		chapter, section, _ := strings.Cut(place, " ")
		for query := range strings.SplitSeq(queries, ", ") {
			found := append(ask(p, query), "nothing")
			first := strings.TrimPrefix(must(url.PathUnescape(found[0])), top)
			if !strings.HasPrefix(first, "notebooks/"+chapter) || !strings.HasSuffix(first, "#"+section) {
				t.Errorf("%s is taught in %s, and the search gives %s", query, place, first)
			}
		}
	}
	for _, command := range []string{"tag", `\tfrac`, "mathbf", "boldsymbol", "operatorname", "displaystyle", "qquad", "mathbb"} {
		if found := ask(p, command); len(found) > 0 {
			t.Errorf("%s matches as a word, in %q", command, found)
		}
	}
	// Whichever passage is chosen for an extract, it shows no TeX.
	raw := browser.Eval[[]string](p, `sections.flatMap((s) => [s.heading, ...s.passages ?? [], ...s.results ?? [], ...s.code ?? []])
		.map((text) => text.replace(/\uE000[^\uE000]*\uE000/g, (f) => /\\tag/.test(f) ? f : "")).filter((text) => /\\[a-zA-Z]{2}|[\uE000\uE001]/.test(text))`)
	for _, text := range raw {
		t.Errorf("an extract may be %q", text)
	}
}
