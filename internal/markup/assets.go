package markup

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:generate mathjax/build.sh

//go:embed assets
var assets embed.FS

// Assets holds what a page needs to show this package's HTML. The page links
// mathjax/fonts.css and markup.css, loads mathjax/mathjax.min.js and math.js,
// and calls typeset(root).
var Assets, _ = fs.Sub(assets, "assets") // the name is valid

func asset(name string) string {
	data, _ := fs.ReadFile(Assets, name) // it is embedded
	return string(data)
}

var script = sync.OnceValue(func() string {
	return asset("mathjax/mathjax.min.js") + asset("math.js") + "typeset(document);"
})

// ScriptSource names the script of [Standalone] in a Content-Security-Policy.
var ScriptSource = sync.OnceValue(func() string {
	sum := sha256.Sum256([]byte(script()))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
})

var (
	formulaSpan = regexp.MustCompile(`<span class="(?:math|macro)"[^>]*>([^<]*)`)
	fontFile    = regexp.MustCompile(`fonts/MathJax_(\w+)[\w-]*\.woff`)
	// A rare alphabet is needed only by a formula that hints at it.
	rareAlphabets = map[string]*regexp.Regexp{
		"Fraktur":    regexp.MustCompile(`frak|[ℌℑℜℨℭ\x{1D504}-\x{1D59F}]`),
		"SansSerif":  regexp.MustCompile(`sf|sans|[\x{1D5A0}-\x{1D7FF}]`),
		"Script":     regexp.MustCompile(`scr|[ℊ-ℴ\x{1D49C}-\x{1D503}]`),
		"Typewriter": regexp.MustCompile(`tt\b|verb|mono|[\x{1D670}-\x{1D7FF}]`),
	}
)

// Standalone returns what must follow body in a page that is a single file:
// the styles and, if it has formulas, MathJax and the fonts that they need.
func Standalone(body string) template.HTML {
	var tex, css strings.Builder
	for _, m := range formulaSpan.FindAllStringSubmatch(body, -1) {
		tex.WriteString(m[1] + "\n")
	}
	css.WriteString(asset("markup.css"))
	if tex.Len() == 0 {
		return template.HTML("<style>" + css.String() + "</style>\n")
	}
	for rule := range strings.Lines(asset("mathjax/fonts.css")) {
		m := fontFile.FindStringSubmatch(rule)
		if hint := rareAlphabets[m[1]]; hint == nil || hint.MatchString(tex.String()) {
			css.WriteString(strings.Replace(rule, m[0], dataURI("font/woff", []byte(asset("mathjax/"+m[0]))), 1))
		}
	}
	return template.HTML("<style>" + css.String() + "</style>\n<script>" + script() + "</script>\n")
}
