package tex

import (
	"strings"
	"sync"
)

// A meaning is what a command or a character stands for, if it takes no arguments.
type meaning struct {
	kind Kind
	text string
	font Font
}

// Each entry is an atom's text, and then its other spellings.
const (
	letters = `α \alpha, β \beta, γ \gamma, δ \delta, ε \epsilon ϵ, ζ \zeta, η \eta, θ \theta, ι \iota, κ \kappa, λ \lambda,
		μ \mu µ, ν \nu, ξ \xi, π \pi, ρ \rho, σ \sigma, τ \tau, υ \upsilon, φ \phi ϕ, χ \chi, ψ \psi, ω \omega,
		Γ \Gamma \varGamma, Δ \Delta ∆, Θ \Theta, Λ \Lambda, Ξ \Xi, Π \Pi, Σ \Sigma \varSigma, Υ \Upsilon, Φ \Phi \varPhi, Ψ \Psi, Ω \Omega,
		ℓ \ell, ħ \hbar, i \imath, j \jmath, hat(I) Î, hat(y) ŷ, bar(y) ȳ, hat(w) ŵ`
	variants    = `ε \varepsilon, θ \vartheta ϑ, φ \varphi, ρ \varrho, ς \varsigma, κ \varkappa`
	blackboards = `E 𝔼, R ℝ, P ℙ, N ℕ, Z ℤ, V 𝕍, I 𝕀`
	scripts     = `N 𝒩, L ℒ, H ℋ`
	operators   = `+, - − –, * \ast ∗ \star, /  \div ÷, · \cdot ⋅ \cdotp \bullet, × \times, ± \pm, ∓ \mp, ⊙ \odot, ∘ \circ, ⊗ \otimes,
		∧ \wedge \land, ∨ \vee \lor, ∩ \cap, ∪ \cup, ¬ \neg \lnot, ∖ \setminus \backslash \smallsetminus, ⊤ \top \intercal,
		∑ \sum, ∏ \prod, ∫ \int, ∬ \iint, ∂ \partial, ∇ \nabla, ∞ \infty, ∀ \forall, ∃ \exists, ′ \prime,
		… \dots \ldots \cdots \dotsc \dotsb \dotsm \hdots ⋯, ⋮ \vdots, ⋱ \ddots, | \vert, ∣ \mid, ‖ \| \Vert \parallel ∥, : \colon, % \%,
		⇒ \Rightarrow \implies \Longrightarrow ⟹ \therefore ∴ \leadsto, ⇔ \iff \Leftrightarrow \Longleftrightarrow ⟺ \Leftarrow \impliedby`
	relations = `=, < \lt, > \gt, ≤ \le \leq \leqslant ⩽ \leqq, ≥ \ge \geq \geqslant ⩾ \geqq, ≠ \ne \neq, ≈ \approx \simeq ≃ \cong \approxeq,
		∝ \propto \varpropto, ≡ \equiv, := \coloneqq \coloneq \triangleq \doteq ≔ ≜, =: \eqqcolon, ≪ \ll \lesssim, ≫ \gg \gtrsim,
		∼ \sim ~~, ∈ \in, ∉ \notin, → \to \rightarrow \longrightarrow \mapsto \uparrow \downarrow, ← \leftarrow \gets \longleftarrow,
		⊂ \subset \subseteq ⊆ \supset \supseteq, ⊥ \perp, ≻ \succ \succeq \prec \preceq`
	openings = `( \lparen, [ \lbrack, { \{ \lbrace, ⟨ \langle, ⌊ \lfloor, ⌈ \lceil`
	closings = `) \rparen, ] \rbrack, } \} \rbrace, ⟩ \rangle, ⌋ \rfloor, ⌉ \rceil`
	names    = `\log \ln \lg \exp \sin \cos \tan \cot \sec \csc \sinh \cosh \tanh \coth \arcsin \arccos \arctan \det \min \max \sup \inf
		\lim \limsup \liminf \arg \dim \Pr \tr \Tr \diag \Var \Cov \sgn \sign \erf \argmax \argmin \rank \gcd`
	ignored = `\displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag \! \hline \allowbreak
		\big \Big \bigg \Bigg \bigl \Bigl \biggl \Biggl \bigr \Bigr \biggr \Biggr \bigm \Bigm \biggm \middle \small \large \Large
		\normalsize \footnotesize \strut \mathstrut \square \blacksquare \Box \qed \qedhere \checkmark \relax \xspace \negthinspace \displaybreak ∎ □ ✓`
	spaces = `\, \; \: \> ~ \thinspace \enspace \medspace \thickspace \space`
)

var meanings = sync.OnceValue(func() map[string]meaning {
	m := map[string]meaning{
		"&": {kind: tab}, `\\`: {kind: newRow}, `\cr`: {kind: newRow}, `\newline`: {kind: newRow},
		`\quad`: {kind: gap}, `\qquad`: {kind: gap}, `\hfill`: {kind: gap},
		`\lvert`: {kind: opening, text: "|"}, `\rvert`: {kind: closing, text: "|"},
		`\lVert`: {kind: opening, text: "‖"}, `\rVert`: {kind: closing, text: "‖"},
		"𝟙": {Number, "1", Blackboard}, "𝟏": {Number, "1", Bold}, `\_`: {kind: Op, text: "_"},
	}
	add := func(table string, kind Kind, font Font) {
		for entry := range strings.SplitSeq(table, ",") {
			spellings := strings.Fields(entry)
			for i, spelling := range spellings {
				if i > 0 || kind != Letter {
					m[spelling] = meaning{kind, spellings[0], font}
				}
			}
		}
	}
	add(letters, Letter, Italic)
	add(variants, Letter, Variant)
	add(blackboards, Letter, Blackboard)
	add(scripts, Letter, Script)
	add(operators, Op, Italic)
	add(relations, Rel, Italic)
	add(openings, opening, Italic)
	add(closings, closing, Italic)
	for _, word := range strings.Fields(names) {
		m[word] = meaning{Word, word[1:], Roman}
	}
	return m
})

// listed reports whether a table of names, parted by spaces, has the name.
func listed(table, name string) bool {
	for entry := range strings.FieldsSeq(table) {
		if entry == name {
			return true
		}
	}
	return false
}

var silent = sync.OnceValue(func() map[string]bool {
	m := map[string]bool{}
	for _, name := range strings.Fields(ignored + " " + spaces) {
		m[name] = true
	}
	return m
})

// fontOf returns the font that a command sets: for its argument, or for the
// rest of the group.
func fontOf(command string) (font Font, takesArgument, ok bool) {
	switch command {
	case `\mathbf`, `\bm`, `\boldsymbol`, `\pmb`, `\vec`, `\bold`, `\mathbfit`, `\symbf`, `\underline`, `\overrightarrow`:
		return Bold, true, true
	case `\mathrm`, `\operatorname`, `\mathsf`, `\mathtt`, `\mathup`:
		return Roman, true, true
	case `\mathcal`, `\mathscr`, `\mathfrak`:
		return Script, true, true
	case `\mathbb`, `\mathds`, `\mathbbm`, `\Bbb`:
		return Blackboard, true, true
	case `\mathit`, `\mathnormal`:
		return Italic, true, true
	case `\bf`:
		return Bold, false, true
	case `\rm`, `\sf`, `\tt`:
		return Roman, false, true
	case `\cal`:
		return Script, false, true
	case `\it`:
		return Italic, false, true
	}
	return 0, false, false
}

// accentOf returns the name of the accent that a command or a combining character puts on.
func accentOf(command string) string {
	switch command {
	case `\hat`, `\widehat`, "\u0302":
		return "hat"
	case `\bar`, `\overline`, "\u0304", "\u0305":
		return "bar"
	case `\tilde`, `\widetilde`, "\u0303":
		return "tilde"
	case `\dot`, `\ddot`, `\check`, `\breve`, `\mathring`:
		return command[1:]
	}
	return ""
}

// connectives are the words that are prose even when they stand alone in a \text.
const connectives = `if for and or where with when whenever so then thus hence since because as at by otherwise else but all
	given i.e. e.g. s.t. iff therefore implies gives is are on in let provided unless also while which from using`

// Spell returns LaTeX for the text of a letter or a word.
func Spell(text string) string {
	for entry := range strings.SplitSeq(letters, ",") {
		if s := strings.Fields(entry); s[0] == text && text[0] >= 0x80 {
			return s[1]
		}
	}
	return text
}
