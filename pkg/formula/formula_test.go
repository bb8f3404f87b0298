package formula_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/formula"
)

func let(items ...string) string { return "::: let\n- " + strings.Join(items, "\n- ") + "\n:::\n\n" }

func scope(t testing.TB, items ...string) formula.Scope {
	t.Helper()
	r := formula.Scope{}.Check(let(items...))
	if len(r.Mistakes) > 0 {
		t.Fatal(r.Mistakes)
	}
	return r.Scope
}

func only(t testing.TB, s formula.Scope, text string) formula.Relation {
	t.Helper()
	r := s.Check(text)
	if len(r.Relations) != 1 {
		t.Fatalf("%s has %d relations", text, len(r.Relations))
	}
	return r.Relations[0]
}

func Example() {
	report := formula.Scope{}.Check(`::: let
- $a$, $b$: real
:::

$$\begin{aligned}
(a - b)^2 &= (a - b)(a - b) \\
          &= a^2 - 2ab - b^2
\end{aligned}$$`)
	for _, r := range report.Relations {
		fmt.Println(r.Line, r.Verdict)
		if r.Suggestion != nil {
			fmt.Println(r.Suggestion.Right)
		}
	}
	// Output:
	// 6 holds
	// 7 fails
	// a^2 - 2ab + b^2
}

func TestPlaces(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		text := strings.ReplaceAll(let(`$α$: real`)+`Now
$$\begin{aligned}
2α &= α + α \le 2|α| && \text{twice} \\ % meant
&\overset{(1)}{=} |α| \\
&\quad + |α|.
\end{aligned}$$ and $α = α % last$`, "\n", newline)
		var got []string
		for _, r := range (formula.Scope{}).Check(text).Relations {
			got = append(got, fmt.Sprintf("%d|%s|%s|%s|%s|%s|%s|%v", r.Line, r.Left, text[r.At.Start:r.At.End], r.Right,
				text[r.RowEnd-2:r.RowEnd], r.Reason, r.Comment, strings.HasPrefix(text[r.Formula.Start:r.Formula.End], "$$") && r.Display))
		}
		want := []string{
			`7|2α|=|α + α|e}|twice|meant|true`,
			`7|α + α|\le|2|α||e}|twice|meant|true`,
			`8|2|α||\overset{(1)}{=}||α| \quad + |α|||.|||true`,
			`10|α|=|α|α||last|false`,
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// The values in a counterexample are worked out again here, by hand.
func TestCounterexampleIsOne(t *testing.T) {
	r := only(t, scope(t, `$a$: real`, `$\sigma$: positive`), `$$(a + \sigma)^2 = a^2 + a\sigma + \sigma^2$$`)
	if r.Verdict != formula.Fails {
		t.Fatal(r)
	}
	values := map[string]float64{}
	for _, b := range append(r.Counterexample.Values, formula.Binding{Symbol: "left", Value: r.Counterexample.Left}, formula.Binding{Symbol: "right", Value: r.Counterexample.Right}) {
		var x float64
		if _, err := fmt.Sscan(b.Value, &x); err != nil {
			t.Fatal(err)
		}
		values[b.Symbol] = x
	}
	a, s := values["a"], values[`\sigma`]
	if values["left"] != (a+s)*(a+s) || values["right"] != a*a+a*s+s*s || values["left"] == values["right"] {
		t.Error(values)
	}
}

func TestSmallestCounterexampleShowsOrder(t *testing.T) {
	r := only(t, scope(t, `$N$: size`, `$A$, $B$: matrix $N \times N$`), `$$(AB)^\top = A^\top B^\top$$`)
	if r.Verdict != formula.Fails || r.Counterexample.Values[0] != (formula.Binding{Symbol: "N", Value: "2"}) {
		t.Errorf("%s: %s", r.Verdict, r.Why)
	}
}

func TestCounterexampleNamesNothingUnseen(t *testing.T) {
	declared := let(`$x$: real`, `hidden $\kappa$: real`, `hidden $\lambda$: real, the rate`, `$f(x) = \kappa x + \lambda$`)
	for claim, want := range map[string]bool{`$$f(2x) = 2f(x)$$`: false, `$$f(x) = \kappa x - \lambda$$`: true} {
		rel := formula.Scope{}.Check(declared + claim).Relations[0]
		if rel.Verdict != formula.Fails || !strings.Contains(rel.Why, `$\lambda$ =`) || strings.Contains(rel.Why, `$\kappa$ =`) != want {
			t.Errorf("%s %s: %s", claim, rel.Verdict, rel.Why)
		}
	}
}

func TestSuggestionsHold(t *testing.T) {
	s := scope(t, `$N$: size`, `$A$, $B$: matrix $N \times N$`, `$x$: vector $N$`, `$t$: positive`)
	for _, line := range []string{
		`\nabla_x \|Ax\|^2 = A^TAx`, `\nabla_x \|Ax\|^2 = 2AAx`, `(AB)^{-1} = A^{-1}B^{-1}`, `\log(1/t) = \log t`,
		`\frac{d}{dt} t^3 = 3t^3`, `\sum_i (x_i + t) = 1^Tx + t`, `\frac{1}{1 + 1/t} = \frac{t+1}{t}`, `e^t \le t`,
	} {
		r := only(t, s, "$$"+line+"$$")
		if r.Verdict != formula.Fails || r.Suggestion == nil {
			t.Errorf("%s: %s, with no suggestion: %s", line, r.Verdict, r.Why)
		} else if mended := only(t, s, "$$"+r.Suggestion.Left+" "+r.Sign+" "+r.Suggestion.Right+"$$"); mended.Verdict != formula.Holds {
			t.Errorf("%s: the suggestion %v is %s", line, *r.Suggestion, mended.Verdict)
		}
	}
}

func TestFingerprintGroupsOneSlip(t *testing.T) {
	s := scope(t, `$N$: size`, `$C$: symmetric $N$`, `$w$: vector $N$`, `$J = w^T C w$`)
	print := func(text string) string {
		relations := s.Check(text).Relations
		return relations[len(relations)-1].Fingerprint
	}
	half := print(`$$\nabla_w J = Cw$$`)
	if half == "" || half == print(`$$\nabla_w J = -2Cw$$`) {
		t.Error("different slips share a fingerprint")
	}
	for _, same := range []string{`Let $g = C^T w$. Then $$\frac{\partial J}{\partial w} = g$$`, `$$\partial J/\partial w_i = \sum_j C_{ij} w_j$$`} {
		if print(same) != half {
			t.Errorf("%s has another fingerprint", same)
		}
	}
}

func TestScopesFork(t *testing.T) {
	base := scope(t, `$x$: real`)
	var wg sync.WaitGroup
	for k := range 4 {
		wg.Go(func() {
			s := base
			for i := range 20 { // enough texts for the layers to be merged
				s = s.Check(fmt.Sprintf(`$\newcommand{\k}{%d} y_{%d} := \k x + %d$`, k, i, i)).Scope
			}
			if r := s.Check(fmt.Sprintf(`$y_0 + y_{19} = %dx + \k x + 19$`, k)); r.Count(formula.Holds) != 1 {
				t.Error(r.Relations)
			}
		})
	}
	wg.Wait()
	if r := only(t, base, `$y_0 + 0 = 0$`); r.Verdict != formula.Unchecked {
		t.Errorf("a fork changed its base: %v", r)
	}
}

func TestSupply(t *testing.T) {
	solve := func(a *mat.SymDense, b []float64) (*mat.VecDense, error) {
		var x mat.VecDense
		err := x.SolveVec(a, mat.NewVecDense(len(b), b))
		clear(b) // which must not change the instance
		return &x, err
	}
	s := scope(t, `$N$: size`, `$K$: positive definite $N$`, `$y$: vector $N$`, `$t$: real`, `$g$: function`)
	for _, c := range []struct {
		name string
		f    any
		args []string
		line string
		want formula.Verdict
	}{
		{`\mathtt{mat.Solve}`, solve, nil, `\mathtt{mat.Solve}(K, y) = K^{-1}y`, formula.Holds},
		{`\mathrm{Solve}`, solve, nil, `\mathrm{Solve}(K, y) = Ky`, formula.Fails},
		{`x_*`, solve, []string{"K", "2y"}, `Kx_* = 2y`, formula.Holds},
		{`\mathrm{Twice}`, func(f func(float64) float64, x float64) float64 { return f(f(x)) }, nil, `\mathrm{Twice}(g, t) = g(g(t))`, formula.Holds},
		{`\mathrm{Pow}`, func(x float64, n int) float64 { return math.Pow(x, float64(n)) }, nil, `\mathrm{Pow}(t, N) = t^N`, formula.Holds},
		{`F`, math.Sin, nil, `F'(t) = \cos t`, formula.Unchecked},
		{`F`, func(float64) float64 { panic("no") }, nil, `F(t) = t`, formula.Unchecked},
		{`F`, func(x float64) (float64, error) { return x, errors.New("no") }, nil, `F(t) = t`, formula.Unchecked},
	} {
		with, err := s.Supply(c.name, c.f, c.args...)
		if err != nil {
			t.Fatal(err)
		}
		text := let("$"+c.name+"$: from Go") + "$$" + c.line + "$$"
		if r := only(t, with, text); r.Verdict != c.want {
			t.Errorf("%s: %s: %s", c.line, r.Verdict, r.Why)
		}
		if r := only(t, s, text); r.Verdict != formula.Unchecked || !strings.Contains(r.Why, "Go code") {
			t.Errorf("%s without its code: %s: %s", c.line, r.Verdict, r.Why)
		}
	}
	for _, f := range []any{nil, 3, strings.ToUpper, func(float64) {}} {
		if _, err := s.Supply("F", f); err == nil {
			t.Errorf("%T was accepted", f)
		}
	}
}

func TestLetsShowNothingHidden(t *testing.T) {
	var got []string
	for _, it := range formula.Lets(let(`$x$, $y$: vector $N$, the data, in order`, `$m = \max(x, y)$, the larger`, `given $N > 2$`,
		`hidden $C = x y^T$, to be found`, `usually $V = C$`, `case at the optimum: $x = y$`, `asks $m = x$, the answer`))[0].Items {
		got = append(got, fmt.Sprintf("%d|%s|%s|%s|%v", it.Line, it.Symbols, it.Kind, it.Words, it.Hidden))
	}
	want := []string{`2|$x$, $y$|vector $N$|the data, in order|false`, `3|$m$|$= \max(x, y)$|the larger|false`, `4||given $N > 2$||false`,
		`5|$C$||to be found|false`, `6||||true`, `7||case at the optimum||false`, `8||||true`}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// Past a limit a formula is unchecked, and the page goes on.
func TestLimits(t *testing.T) {
	doubling := `$f_0(t) = t + 1$`
	for i := range 40 {
		doubling += fmt.Sprintf(`, $f_{%d}(t) = f_{%d}(t) + f_{%d}(t + 1)$`, i+1, i, i)
	}
	for name, text := range map[string]string{
		"length":      "$x = " + strings.Repeat("x + ", 6000) + "x$",
		"braces":      "$x = " + strings.Repeat("{", 3000) + "x" + strings.Repeat("}", 3000) + "$",
		"brackets":    "$x = " + strings.Repeat("(", 3000) + "x" + strings.Repeat(")", 3000) + "$",
		"accents":     "$x = " + strings.Repeat(`\hat`, 3000) + " x$",
		"operators":   "$x = " + strings.Repeat(`\sin`, 3000) + " x$",
		"macros":      `$\def\a{\a\a} x = \a$`,
		"sums":        `$x = \sum_{i=1}^{999}\sum_{j=1}^{999}\sum_{k=1}^{999} x$`,
		"integrals":   `$x = \int_0^1\int_0^1\int_0^1\int_0^1 abcg\,da\,db\,dc\,dg$`,
		"definitions": doubling + ` $f_{40}(x) + 0 = x$`,
	} {
		r := scope(t, `$x$: real`).Check(text + "\n\n$x + x = 2x$")
		n := len(r.Relations)
		if n < 2 || r.Relations[n-2].Verdict != formula.Unchecked || !strings.Contains(r.Relations[n-2].Why, "limit") || r.Relations[n-1].Verdict != formula.Holds {
			t.Errorf("%s: %d relations: %s", name, n, r.Relations[max(0, n-2)].Why)
		}
	}
}
