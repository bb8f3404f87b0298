package formula_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/formula"
)

// benchPage has 20 relations: of matrices, derivatives, sums, expectations and integrals.
const benchPage = `::: let
- $N$: size
- $\mathbf K$: positive definite $N$
- $\mathbf y$, $\boldsymbol\alpha$: vector $N$
- $\lambda$, $a$, $b$: positive
- $\boldsymbol\mu = \exp(\mathbf K\boldsymbol\alpha)$
- $\mathbf V = \operatorname{diag}(\boldsymbol\mu)$
- $J = \sum_i (y_i \log\mu_i - \mu_i) - \frac\lambda2 \boldsymbol\alpha^\top\mathbf K\boldsymbol\alpha$
- $\bar y = \frac1N \sum_i y_i$
- $X$, $Y$: random
:::

$$\nabla_\alpha J = K^T(y - \mu) - \lambda K\alpha = K(y - \mu - \lambda\alpha)$$
$$\nabla_\alpha^2 J = K(-VK - \lambda I) = -KVK - \lambda K$$
$$(KVK + \lambda K)^{-1} K y = (K(VK + \lambda I))^{-1} K y = (VK + \lambda I)^{-1} K^{-1} K y = (VK + \lambda I)^{-1} y$$
$$\sum_i (y_i - \bar y)^2 = \sum_i (y_i^2 - 2 y_i \bar y + \bar y^2) = \sum_i y_i^2 - 2N\bar y^2 + N\bar y^2 = y^T y - N\bar y^2 \le y^T y$$
$$\mathrm{Var}(aX + Y) = \mathrm E[(aX + Y)^2] - \mathrm E[aX + Y]^2 = a^2\mathrm{Var}(X) + 2a\,\mathrm{Cov}(X, Y) + \mathrm{Var}(Y)$$
$$\int_0^\infty x \frac{b^a}{\Gamma(a)} x^{a-1} e^{-bx}\,dx = \frac{b^a}{\Gamma(a)} \int_0^\infty x^a e^{-bx}\,dx = \frac{\Gamma(a+1)}{b\,\Gamma(a)} = \frac ab$$
$$\frac{a}{a+b} - \frac{a^2}{(a+b)^2} = \frac{a(a+b) - a^2}{(a+b)^2} = \frac{ab}{(a+b)^2} = \frac{1}{2 + a/b + b/a} \le \frac14$$

`

func BenchmarkPage(b *testing.B) {
	for _, pages := range []int{1, 10, 100} {
		text := strings.Repeat(benchPage, pages)
		b.Run(fmt.Sprint(20*pages, " relations"), func(b *testing.B) {
			for b.Loop() {
				if n := (formula.Scope{}).Check(text).Count(formula.Holds); n != 20*pages {
					b.Fatalf("%d relations hold", n)
				}
			}
		})
	}
}

// A cross costs more than a tick: every reading is tried, and then small edits.
func BenchmarkPageWithSlip(b *testing.B) {
	text := strings.Replace(benchPage, `= -KVK - \lambda K`, `= -KKV - \lambda K`, 1)
	for b.Loop() {
		if n := (formula.Scope{}).Check(text).Count(formula.Fails); n != 1 {
			b.Fatalf("%d relations fail", n)
		}
	}
}
