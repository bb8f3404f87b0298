package tex

import (
	"strings"
	"testing"
)

func TestLettersAndWords(t *testing.T) {
	for _, c := range []struct{ formula, letters, words string }{
		{`\hat R`, "R", "Rhat"},
		{`\widehat{\mathbf{f}} + \bar\theta`, "fθ", "fhat θbar θ"},
		{`\frac{\varphi}{\Sigma} \le \ell \tag{a}`, "ϕΣl", "φ σ"},
		{`\begin{aligned} \mathrm{ESS} &= \operatorname{Var} x && \text{a rule} \end{aligned} % why`, "ESSVarxarule", "ESS Var a rule"},
	} {
		if letters, words := Letters(c.formula), strings.Join(Words(c.formula), " "); letters != c.letters || words != c.words {
			t.Errorf("%s has the letters %q and the words %q", c.formula, letters, words)
		}
	}
}
