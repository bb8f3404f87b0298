package show

import (
	"math"
	"strings"
	"testing"
)

const twoReals = "::: let\n- $a$, $b$: real, two <errors>\n- $\\mathrm{Hypot}$: from Go\n:::\n"

func TestDeriveNumbersAndJudgesTheLinesAsWritten(t *testing.T) {
	const derivation = `$$\begin{aligned}
(a+b)^2 &= a^2 + 2ab + b^2 && \text{multiply out} \\[2pt] % a & comment
&\le 2a^2 \\
&\quad + 2b^2 && \text{since $2ab \le a^2 + b^2$}
\end{aligned}$$
$$\begin{pmatrix} a & b \\ b & a \end{pmatrix}^\top = \begin{pmatrix} a & b \\ b & a \end{pmatrix}$$`
	out := capture(t, func() { Derive(twoReals, derivation) })
	wantAll(t, out.plain, "      (a+b)^2\n 1 ✓  = a^2 + 2ab + b^2    [multiply out]\n 2 ✓  \\le 2a^2\n      \\quad + 2b^2    [since $2ab",
		"\n 3 ✓  \\begin{pmatrix} a & b \\\\ b & a \\end{pmatrix}^\\top =")
	wantAll(t, out.rich, "crib-holds", "random instances")

	out = capture(t, func() { Derive(twoReals, strings.Replace(derivation, "+ 2ab", "- 2ab", 1)) })
	wantAll(t, out.plain, " 1 ✗", "The left side is")
	wantAll(t, out.rich, "crib-fails")
}

func TestATieTestsAFormulaAgainstGo(t *testing.T) {
	const line = `$$\mathrm{Hypot}(a, b) = \sqrt{a^2 + b^2}$$`
	for class, ties := range map[string][]Supply{
		"crib-holds":  {Tie(`\mathrm{Hypot}`, math.Hypot)},
		"crib-fails":  {Tie(`\mathrm{Hypot}`, math.Max)},
		"crib-partly": nil,
	} {
		wantAll(t, capture(t, func() { Derive(twoReals, line, ties...) }).rich, class)
	}
}

func TestNotationShowsTheLastBlock(t *testing.T) {
	out := capture(t, func() { Notation(twoReals + "::: let\n- $c = |a|$, the size | of it\n:::") })
	if wantAll(t, out.rich, `| $c$ | $= |a|$ | the size \| of it |`); strings.Contains(out.rich, "errors") {
		t.Errorf("an earlier block is shown again:\n%s", out.rich)
	}
}
