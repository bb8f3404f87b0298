// Package tex reads off the letters and words that a formula shows, for sorting and searching.
package tex

import (
	"html"
	"regexp"
	"strings"
	"unicode"
)

var (
	command = regexp.MustCompile(`\\([a-zA-Z]+|.)`)
	// unseen matches what a reader does not see as part of the formula.
	unseen   = regexp.MustCompile(`(?m)\\(?:begin|end|tag|label|color)\*?\{[^}]*\}|(?:^|[^\\])%.*`)
	upright  = regexp.MustCompile(`\\(?:text[a-z]*|mathrm|mathtt|operatorname\*?)\s*\{([^{}]*)\}`)
	accented = regexp.MustCompile(`\\(?:wide|over)?(hat|bar|tilde)\s*\{?\s*(?:\\(?:math[a-z]+|boldsymbol)\s*\{?\s*)?(\\[a-zA-Z]+|[a-zA-Z])`)
)

// Letters returns the Latin and Greek letters that a formula shows: "αx" for \hat\alpha_{\mathbf x}.
func Letters(formula string) string {
	shown := command.ReplaceAllStringFunc(unseen.ReplaceAllString(formula, ""), func(c string) string {
		if c == `\ell` {
			return "l"
		}
		// HTML names the Greek letters as TeX does.
		if r := []rune(html.UnescapeString("&" + c[1:] + ";")); len(r) == 1 && unicode.Is(unicode.Greek, r[0]) {
			return string(r)
		}
		return ""
	})
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, shown)
}

// Base returns the small letter under which a letter is filed, so that Φ and ϕ go with φ.
func Base(letter rune) rune { return unicode.ToLower(unicode.ToUpper(letter)) }

// Words returns what a reader might type to find a formula: its upright words,
// its Greek letters, and "Rhat" for \hat R. The name of a command is never a word.
func Words(formula string) []string {
	formula = unseen.ReplaceAllString(formula, "")
	var words []string
	for _, m := range accented.FindAllStringSubmatch(formula, -1) {
		if letter := Letters(m[2]); letter != "" {
			words = append(words, letter+m[1])
		}
	}
	for _, m := range upright.FindAllStringSubmatch(formula, -1) {
		words = append(words, strings.Fields(command.ReplaceAllString(m[1], " "))...)
	}
	for _, r := range Letters(formula) {
		if unicode.Is(unicode.Greek, r) {
			words = append(words, string(Base(r)))
		}
	}
	return words
}
