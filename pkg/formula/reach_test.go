package formula_test

import (
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

const setQuestion = `::: let
- $a$, $b$, $t$: real
- $S$: size
- $x$, $y$: state $S$
- $\pi$: law $S$
- $Z$: positive
- $\phi(x) = Z\pi(x)$
- $R$: reversible $\pi$
- $g = a t^3 + b t^2$
- usually $m = (a + b)/2$
- hidden $u = 1$
- hidden $h = u\,at$
- case at half speed: $u = 1/2$
- usually $v = \frac{dg}{dt}$
- asks $\frac{dg}{dt} = 3at^2 + 2bt$, the slope
- asks $\frac{dg}{dt} / t = 3at + 2b$, the slope
:::

Show that $(a + b)^3 = a^3 + 3ab(a + b) + b^3$, and that $\sum_x \phi(x) = Z\sum_x \pi(x)$.`

func TestWhatReachesAResult(t *testing.T) {
	const (
		slope   = `\frac{dg}{dt} = 3at^2 + 2bt`
		cube    = `(a + b)^3 = a^3 + 3ab(a + b) + b^3`
		total   = `\sum_x \phi(x) = Z\sum_x \pi(x)`
		balance = `\pi(x)R(x,y) = \pi(y)R(y,x)`
		ratio   = `\pi(y)/\pi(x) = \phi(y)/\phi(x)`
	)
	scope := formula.Scope{}.Check(setQuestion).Scope
	for _, c := range []struct {
		what, result, answer string
		line                 int
	}{
		{"another form", slope, `$\frac{dg}{dt} = t(3at + 2b)$`, 1},
		{"a result that is then spoilt", slope, `$\frac{dg}{dt} = 3at^2 + 2bt = t(3at + b)$`, 0},
		{"one that is spoilt in a later line", slope, "$\\frac{dg}{dt} = 3at^2 + 2bt$\n\n$\\frac{dg}{dt} = t(3at + b)$", 0},
		{"a slip in something else", slope, "$\\frac{dg}{dt} = 3at^2 + 2bt$\n\n$$(a + b)^2 = a^2 + b^2$$", 1},
		{"a usual letter for what is to be worked out", slope, `$2v - v = \frac{dg}{dt}$`, 0},
		{"a term", `3at^2`, `$\frac{dg}{dt} = 2bt + 3t^2 a$`, 1},
		{"a term with the other sign", `3at^2`, `$-\frac{dg}{dt} = -2bt - 3t^2 a$`, 0},
		{"a term of a slip", `3at^2`, `$\frac{dg}{dt} = bt + 3t^2 a$`, 0},
		{"the question's result, with a step", cube, `$(a + b)^3 = (a + b)(a + b)^2 = a^3 + 3ab(a + b) + b^3$`, 1},
		{"the same after a slip", cube, "$$(a + b)^2 = a^2 + b^2$$\n$(a + b)^3 = (a + b)(a + b)^2 = a^3 + 3ab(a + b) + b^3$", 0},
		{"the question's result alone", cube, "$" + cube + "$", 0},
		{"other dummy letters for a step", total, `$\sum_x \phi(x) = \sum_y \phi(y) = Z\sum_y \pi(y)$`, 0},
		{"another convention", `h = u\,at`, `$h = at/2$`, 1},
		{"that convention further on", `h = u\,at`, `$h = \frac{dg}{db}\,a/(2t) = at/2$`, 1},
		{"the variance of a law", `a^2 + b^2`, `$\theta \sim \mathcal N(0, b^2 + a^2)$`, 1},
		{"no convention", `h = u\,at`, `$h = at/3$`, 0},
		{"a balance", balance, `$R(y,x)\pi(y) = R(x,y)\pi(x)$`, 1},
		{"one side of it", balance, `$\pi(x)R(x,y) = R(x,y)\pi(x)$`, 0},
		{"a supposed balance that is false", balance, `Suppose $\pi(x)R(x,y) = \pi(x)R(y,x)$.`, 0},
		{"a symbol that is to go", ratio, `$\pi(y)/\pi(x) = 1/(\pi(x)/\pi(y))$`, 0},
		{"that symbol gone", ratio, `$\pi(y)/\pi(x) = 1/(\phi(x)/\phi(y))$`, 1},
		{"a definition, in another letter", `m = (a + b)/2`, `Let $c = a/2 + b/2$.`, 1},
		{"its value with no name", `m = (a + b)/2`, `$(a + b)/2 = a/2 + b/2$`, 0},
	} {
		if line, err := scope.Check(c.answer).Reaches(c.result); line != c.line || err != nil {
			t.Errorf("%s: %s reaches %s on line %d, %v; want %d", c.what, c.answer, c.result, line, err, c.line)
		}
	}
}

func TestResultsWithTheSameWordsAreAlternatives(t *testing.T) {
	scope := formula.Scope{}.Check(setQuestion).Scope
	for answer, want := range map[string]bool{`$3at^2 + 2bt$`: true, `$3at + 2b$`: true, `$3at$`: false} {
		if goals := scope.Check(answer).Goals(); len(goals) != 1 || goals[0].Reached != want {
			t.Errorf("%s has the goals %v, want one that is %v", answer, goals, want)
		}
	}
}
