package ticks

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cribbook/crib/pkg/formula"
)

// Notes returns a Markdown list that explains each cross, each doubt, and each
// tick that holds only in a case. Its numbers are those that [Mark] writes.
func Notes(r *formula.Report) string {
	var out strings.Builder
	for _, m := range r.Mistakes {
		fmt.Fprintf(&out, "- **Line %d:** %s\n", m.Line, m.Message)
	}
	written := 0
	for i, note := range numbers(r) {
		if rel := r.Relations[i]; note > written {
			written = note
			fmt.Fprintf(&out, "- **%s %d** (line %d) %s\n", Sign(rel.Verdict), note, rel.Line, Sentence(rel))
		}
	}
	return out.String()
}

// Sentence returns the reason for a verdict as a sentence on one line. That of a
// failure gives the counterexample, and any small edit that would mend it.
func Sentence(rel formula.Relation) string {
	why := strings.Join(strings.Fields(rel.Why), " ")
	first, size := utf8.DecodeRuneInString(why)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(why[size:], ".") + "."
}

// Tally counts the verdicts, as in "5 hold, 1 fails, 2 unchecked".
func Tally(relations []formula.Relation) string {
	counts := map[formula.Verdict]int{}
	for _, rel := range relations {
		counts[rel.Verdict]++
	}
	var parts []string
	for _, v := range []formula.Verdict{formula.Holds, formula.Fails, formula.Defines, formula.Unchecked} {
		switch n := counts[v]; {
		case n == 1:
			parts = append(parts, fmt.Sprintf("1 %s", v))
		case n > 1:
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.TrimSuffix(string(v), "s")))
		}
	}
	if parts == nil {
		return "no relations to check"
	}
	return strings.Join(parts, ", ")
}

// Goals says of each result that a question asks for whether the answer reaches it, without giving it away.
func Goals(r *formula.Report) []string {
	var lines []string
	for _, g := range r.Goals() {
		if g.Reached {
			lines = append(lines, fmt.Sprintf("✓ Reached on line %d: %s.", g.Line, g.Words))
		} else {
			lines = append(lines, fmt.Sprintf("○ Not found in the lines that could be checked: %s.", g.Words))
		}
	}
	return lines
}

// Summary returns the tally, the goals and the notes: all that goes under a marked text.
func Summary(r *formula.Report) string {
	paragraphs := append([]string{"**Checked on random instances:** " + Tally(r.Relations) + "."}, Goals(r)...)
	return strings.TrimSpace(strings.Join(append(paragraphs, Notes(r)), "\n\n"))
}

// TeX returns a relation as one line of LaTeX, without the marks that aligned it.
func TeX(rel formula.Relation) string {
	tex := rel.Left + " " + rel.Sign + " " + rel.Right
	if !strings.Contains(tex, `\begin`) {
		tex = strings.NewReplacer(`\\`, " ", `\&`, `\&`, "&", " ").Replace(tex)
	}
	return strings.Join(strings.Fields(tex), " ")
}
