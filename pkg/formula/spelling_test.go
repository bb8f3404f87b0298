package formula_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

// A term is a random expression: its value, worked out in Go, and a way to print it.
type term struct {
	value float64
	print func(*rand.Rand) string
	tight bool // it needs no brackets as a factor
}

func oneOf(r *rand.Rand, spellings ...string) string { return spellings[r.IntN(len(spellings))] }

func (t term) bracketed(r *rand.Rand) string {
	return fmt.Sprintf(oneOf(r, `(%s)`, `\left( %s \right)`, `\big[%s\big]`, `\left\{%s\right\}`, `\Bigl(%s\Bigr)`), t.print(r))
}

func (t term) factor(r *rand.Rand) string {
	if t.tight {
		return t.print(r)
	}
	return t.bracketed(r)
}

const spelledSymbols = `::: let
- $a = 0.7$
- $\varepsilon = 1.3$
- $\hat\mu_0 = -0.4$
- $\mathbf v = \begin{pmatrix} 2 \\ -1 \end{pmatrix}$
- $s(t) = t + 2$
:::
`

func randomTerm(r *rand.Rand, depth int) term {
	leaf := func(value float64, spellings ...string) term {
		return term{value, func(r *rand.Rand) string { return oneOf(r, spellings...) }, true}
	}
	if depth == 0 {
		return []term{
			leaf(0.7, `a`, `{a}`), leaf(1.3, `\epsilon`, `\varepsilon`, `ε`), leaf(-0.4, `\hat\mu_0`, `\hat{\mu}_{0}`, `\widehat{μ}_0`),
			leaf(-1, `v_2`, `\mathbf v_{2}`), leaf(5, `(\mathbf v^\top\mathbf v)`, `\|v\|^2`, `(\vec v^T \bm v)`, `(\sum_i v_i^2)`),
		}[r.IntN(5)]
	}
	x, y := randomTerm(r, depth-1), randomTerm(r, r.IntN(depth))
	// In a spelling, the arguments are x bare, x as a factor and x in brackets, and then y likewise.
	form := func(value float64, tight bool, spellings ...string) term {
		return term{value, func(r *rand.Rand) string {
			return fmt.Sprintf(oneOf(r, spellings...), x.print(r), x.factor(r), x.bracketed(r), y.print(r), y.factor(r), y.bracketed(r))
		}, tight}
	}
	return []term{
		form(x.value+y.value, false, `%[1]s + %[5]s`, `%[4]s+%[2]s`),
		form(x.value-y.value, false, `%[1]s - %[5]s`, `-%[5]s + %[2]s`),
		form(x.value*y.value, false, `%[2]s %[5]s`, `%[2]s \cdot %[5]s`, `%[2]s\,%[5]s`, `%[2]s * %[5]s`, `%[2]s \times %[5]s`),
		form(x.value/y.value, true, `\frac{%[1]s}{%[4]s}`, `\dfrac{%[1]s}{%[4]s}`, `(%[2]s / %[5]s)`, `{%[1]s \over %[4]s}`, `(%[2]s %[6]s^{-1})`),
		form(x.value*x.value, true, `%[3]s^2`, `%[3]s^{2}`, `%[3]s²`),
		form(math.Abs(x.value), true, `\left|%[1]s\right|`, `\lvert %[1]s \rvert`, `(|%[2]s|)`, `\sqrt{%[3]s^2}`),
		form(math.Exp(math.Tanh(x.value)), true, `e^{\tanh %[3]s}`, `\exp[\tanh%[3]s]`, `(exp(tanh(%[1]s)))`, `\mathrm e^{\tanh%[3]s}`),
		form(math.Log(1+x.value*x.value), true, `\log(1 + %[3]s^2)`, `\ln\left[%[3]s^2 + 1\right]`),
		form(max(x.value, y.value), true, `\max(%[1]s, %[4]s)`, `\max\{%[4]s,\ %[1]s\}`, `(%[2]s \vee %[5]s)`),
		form(x.value+2, true, `s(%[1]s)`, `s\left(%[1]s\right)`),
	}[r.IntN(10)]
}

// Whatever its spelling, an expression is read back with the value that Go gives it, and with no other.
func TestSpellingsAreReadBack(t *testing.T) {
	s := formula.Scope{}.Check(spelledSymbols).Scope
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x := randomTerm(r, 1+r.IntN(4))
		if !(math.Abs(x.value) < 1e6) {
			continue
		}
		for range 3 {
			latex := x.print(r)
			line := fmt.Sprintf(`$$0 + %s = %s$$`, latex, strconv.FormatFloat(x.value, 'f', -1, 64))
			if got := only(t, s, line); got.Verdict != formula.Holds || got.Reading != "" {
				t.Errorf("%s: %s: %s", line, got.Verdict, got.Why)
			}
			wrong := fmt.Sprintf(`$$0 + %s = %s$$`, latex, strconv.FormatFloat(1.01*x.value+0.0123, 'f', -1, 64))
			if got := only(t, s, wrong); got.Verdict == formula.Holds {
				t.Errorf("%s holds", wrong)
			}
		}
	}
}
