package markup

import (
	"regexp"
	"strings"
)

// JupyterLab finds mathematics in two steps, and so does this file. First it
// lifts out whatever looks like a formula, so that Markdown leaves it alone
// (removeMath in @jupyterlab/rendermime). Then MathJax scans the text of the
// finished HTML (its FindTeX), and decides what is typeset.

// A Formula is a piece of mathematics in a text.
type Formula struct {
	Start, End int    // in bytes, with the delimiters
	TeX        string // without them, unless they are \begin and \end
	Display    bool
}

// Formulas returns the formulas of a Markdown cell, in order.
func Formulas(text string) []Formula {
	var found []Formula
	for _, s := range lift(text) {
		source := text[s.start:s.end]
		if bracketed(source) {
			found = append(found, Formula{s.start, s.end, source[3 : len(source)-3], source[2] == '['})
			continue
		}
		formulas, _ := scan(source)
		for _, f := range formulas {
			found = append(found, Formula{s.start + f.Start, s.start + f.End, f.TeX, f.Display})
		}
	}
	return found
}

// bracketed reports whether a lifted piece is \\(…\\) or \\[…\\].
func bracketed(source string) bool { return strings.HasPrefix(source, `\\`) }

type span struct{ start, end int }

var liftToken = regexp.MustCompile(`(?i)\$\$?|\\(?:begin|end)\{[a-z]*\*?\}|\\[{}$]|[{}]|\n[\s\pZ]*|\\\\[()\[\]]`)

// lift returns the pieces that Markdown must not see. A piece ends where its
// braces balance, or else at its last closer, and never passes a blank line.
func lift(text string) []span {
	text = hideCode(text)
	tokens := liftToken.FindAllStringIndex(text, -1)
	token := func(i int) string { return text[tokens[i][0]:tokens[i][1]] }
	var pieces []span
	for i := 0; i < len(tokens); i++ {
		closer := closerOf(token(i))
		if closer == "" {
			continue
		}
		open, last, braces := i, -1, 0
		for i++; i < len(tokens) && strings.Count(token(i), "\n") < 2; i++ {
			if t := token(i); t == closer {
				if last = i; braces == 0 {
					break
				}
			} else {
				braces = nest(braces, t[0])
			}
		}
		if last >= 0 {
			pieces, i = append(pieces, span{tokens[open][0], tokens[last][1]}), last
		}
	}
	return pieces
}

func closerOf(opener string) string {
	if name, ok := strings.CutPrefix(opener, `\begin`); ok {
		return `\end` + name
	}
	return closers[opener]
}

var closers = map[string]string{"$": "$", "$$": "$$", `\\(`: `\\)`, `\\[`: `\\]`, `\(`: `\)`, `\[`: `\]`}

// nest returns the depth of braces after the character c.
func nest(depth int, c byte) int {
	switch c {
	case '{':
		return depth + 1
	case '}':
		return max(depth-1, 0)
	}
	return depth
}

var (
	fenceOpener = regexp.MustCompile("^(`{3,}|~{3,})[^`]*$")
	backticks   = regexp.MustCompile("`+")
)

// hideCode blanks the dollar signs in fenced blocks and code spans.
func hideCode(text string) string {
	lines := strings.Split(text, "\n")
	unclosed := map[string]bool{}
	for i := 0; i < len(lines); i++ {
		end := i
		if m := fenceOpener.FindStringSubmatch(lines[i]); m != nil && !unclosed[m[1]] {
			for j := i + 1; j < len(lines) && end == i; j++ {
				if rest, ok := strings.CutPrefix(lines[j], m[1]); ok && strings.Trim(rest, "`\r") == "" {
					end = j
				}
			}
			unclosed[m[1]] = end == i
		}
		if end == i {
			lines[i] = hideSpans(lines[i])
			continue
		}
		for j := i; j < end; j++ {
			lines[j] = hideDollars(lines[j])
		}
		i = end
	}
	return strings.Join(lines, "\n")
}

func hideDollars(text string) string { return strings.ReplaceAll(text, "$", "_") }

// hideSpans closes each run of backticks with the longest later run that is no longer.
func hideSpans(line string) string {
	runs, out := backticks.FindAllStringIndex(line, -1), []byte(line)
	for i := 0; i < len(runs); i++ {
		start, length := runs[i][0], runs[i][1]-runs[i][0]
		if start > 0 && line[start-1] == '\\' {
			length--
		}
		end, longest := i, 0
		for j := i + 1; j < len(runs) && longest < length; j++ {
			if n := runs[j][1] - runs[j][0]; longest < n && n <= length {
				end, longest = j, n
			}
		}
		if end > i {
			start = max(start-1, 0) // JupyterLab's pattern takes in the character before
			copy(out[start:], hideDollars(line[start:runs[end][1]]))
			i = end
		}
	}
	return string(out)
}

var (
	scanOpener = regexp.MustCompile(`\$\$?|\\[(\[]|\\begin\s*(\{[^}]{0,100}\})|\\[\\$]|\\(?:eq)?ref\s*\{[^}]{0,100}\}`)
	scanEnd    = regexp.MustCompile(`^\\end\s*(\{[^}]{0,100}\})`)
)

// maxUnclosed ends a scan, since each opener that nothing closes costs a pass over the text.
const maxUnclosed = 200

// scan returns the formulas that MathJax finds in a run of text, and the
// offsets of the backslashes that it drops from \$ and \\ outside them.
func scan(text string) (formulas []Formula, escapes []int) {
	for at, unclosed := 0, 0; unclosed < maxUnclosed; {
		m := scanOpener.FindStringSubmatchIndex(text[at:])
		if m == nil {
			break
		}
		start, after := at+m[0], at+m[1]
		opener, environment := text[start:after], ""
		if m[2] >= 0 {
			environment = text[at+m[2] : at+m[3]]
		}
		at = after
		switch {
		case opener == `\$` || opener == `\\`:
			escapes = append(escapes, start)
		case environment == "" && closers[opener] == "":
			formulas = append(formulas, Formula{start, after, opener, false})
		default:
			closer, ok := findCloser(text, after, closers[opener], environment)
			if !ok {
				unclosed++
				continue
			}
			f := Formula{start, closer.end, text[after:closer.start], opener != "$" && opener != `\(`}
			if environment != "" {
				f.TeX = text[start:closer.end]
			}
			formulas, at = append(formulas, f), closer.end
		}
	}
	return formulas, escapes
}

// findCloser finds the first closer, or end of the environment, outside braces.
func findCloser(text string, from int, closer, environment string) (span, bool) {
	for i, braces := from, 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case braces > 0:
		case closer != "" && strings.HasPrefix(rest, closer):
			return span{i, i + len(closer)}, true
		case strings.HasPrefix(rest, `\end`):
			if m := scanEnd.FindStringSubmatch(rest); m != nil && m[1] == environment {
				return span{i, i + len(m[0])}, true
			}
		}
		if braces = nest(braces, text[i]); text[i] == '\\' {
			i++
		}
	}
	return span{}, false
}
