package declare

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A kind says what an input is, in the words of a let block.
type kind struct {
	Source
	entry      string   // the kind of each number
	form       string   // "" for a number, or else a key of forms
	sizes      []string // formulas: those of the families, and then the form's own
	families   int
	from, to   string   // formulas, if the entries have bounds
	choices    []string // formulas, if each entry is one of these
	eitherSign bool
}

// entries holds the usual bounds of each kind of number.
var entries = map[string]struct {
	from, to float64
	whole    bool
}{
	"real": {-3, 3, false}, "positive": {0.2, 5, false}, "probability": {0.02, 0.98, false},
	"size": {2, 8, true}, "count": {0, 9, true}, "integer": {-9, 9, true}, "bool": {0, 1, true},
}

// forms gives the depth to which each form nests its numbers.
var forms = map[string]int{
	"": 0, "vector": 1, "increasing": 1, "law": 1, "permutation": 1,
	"matrix": 2, "symmetric": 2, "positive definite": 2, "diagonal": 2, "orthogonal": 2, "lower triangular": 2, "couplings": 2, "transition": 2,
}

var (
	plain     = strings.NewReplacer("$", "", "`", "", `\times`, " × ", `\leq`, "≤", `\le`, "≤", "<=", "≤", "−", "-")
	family    = regexp.MustCompile(`^(.+) for each (?:of |\pL+ ?≤ ?)(.+)$`)
	bounds    = regexp.MustCompile(`^(?:(.+) )?from (.+) to (.+)$`)
	choices   = regexp.MustCompile(`^(.+) of (.+ or .+)$`)
	formWords = regexp.MustCompile(`^(?:(real|positive|probability|size|count|integer|bool) )??(vector|increasing vector|law|permutation|spins|index|state|` +
		`positive definite|symmetric|diagonal|orthogonal|lower triangular|couplings|transition|stochastic|matrix)(?: matrix)? (.+)$`)
	times = regexp.MustCompile(` ?× ?| x | by `)
)

func readKind(at Source) (*kind, error) {
	k := &kind{Source: at, entry: "real"}
	text, _, _ := strings.Cut(at.Text, ",")
	text = strings.Join(strings.Fields(plain.Replace(text)), " ")
	for m := family.FindStringSubmatch(text); m != nil; m = family.FindStringSubmatch(text) {
		text, k.sizes, k.families = m[1], append(k.sizes, m[2]), k.families+1
	}
	text, k.eitherSign = strings.CutSuffix(text, " of either sign")
	if m := bounds.FindStringSubmatch(text); m != nil {
		text, k.from, k.to = m[1], m[2], m[3]
	} else if m := choices.FindStringSubmatch(text); m != nil {
		text, k.choices = m[1], strings.Split(m[2], " or ")
	}
	_, isEntry := entries[text]
	switch m := formWords.FindStringSubmatch(text); {
	case isEntry:
		k.entry = text
	case text == "":
	case text == "sign":
		k.choices = []string{"-1", "1"}
	case text == "true" || text == "false":
		k.entry, k.choices = "bool", []string{map[string]string{"false": "0", "true": "1"}[text]}
	case m != nil:
		if err := k.readForm(m[1], m[2], times.Split(m[3], -1)); err != nil {
			return nil, err
		}
	default:
		k.choices = strings.Split(text, " or ")
		if _, isForm := forms[text]; isForm {
			return nil, fmt.Errorf("give the size too, as in \"%s N\"", text)
		} else if text == "function" || text == "positive function" {
			return nil, fmt.Errorf("write the function, as in \"- f = `func(x float64) float64 { return math.Sin(a * x) }`\", and give a its kind")
		}
	}
	for _, formula := range k.formulas() {
		if _, err := evaluate(formula, func(string) float64 { return 1 }); err != nil || token.IsIdentifier(text) && formula == text && len(text) > 3 {
			return nil, fmt.Errorf("%q is not a kind. A kind is sign, index N, a number, %s; or one of spins, %s, with its size", at.Text,
				strings.Join(slices.Sorted(maps.Keys(entries)), ", "), strings.Join(slices.Sorted(maps.Keys(forms))[1:], ", "))
		}
	}
	if fixed := []string{"law", "transition", "orthogonal", "permutation"}; slices.Contains(fixed, k.form) && (k.from != "" || k.choices != nil || k.eitherSign) {
		return nil, fmt.Errorf("the entries of this kind cannot be given bounds")
	}
	return k, nil
}

func (k *kind) readForm(entry, form string, sizes []string) error {
	if entry != "" {
		k.entry = entry
	}
	switch k.form = form; {
	case form == "index" || form == "state":
		k.form, k.entry, k.from, k.to = "", "count", "0", sizes[0]+" - 1"
		return nil
	case form == "spins":
		k.form, k.choices = "vector", []string{"-1", "1"}
	case form == "increasing vector":
		k.form = "increasing"
	case form == "vector" && entry == "probability":
		k.form = "law"
	case form == "stochastic":
		k.form = "transition"
	case form == "permutation":
		k.entry = "count"
	}
	if form == "matrix" && len(sizes) != 2 {
		return fmt.Errorf("a matrix has two sizes, as in \"matrix N x M\"")
	} else if form != "matrix" && len(sizes) != 1 {
		return fmt.Errorf("this kind has one size, as in \"%s N\"", form)
	}
	k.sizes = append(k.sizes, sizes...)
	return nil
}

func (k *kind) depth() int { return k.families + forms[k.form] }

// whole reports whether every entry is a whole number.
func (k *kind) whole() bool {
	if k.choices != nil {
		return !slices.ContainsFunc(k.choices, func(c string) bool { return strings.ContainsAny(c, "./") || strings.Contains(c, "e-") })
	}
	return entries[k.entry].whole && k.form != "positive definite"
}

// goType returns the type of a variable that is not a parameter.
func (k *kind) goType() string {
	number := "float64"
	if k.entry == "bool" {
		number = "bool"
	} else if k.form == "permutation" || k.form == "" && k.whole() && k.entry != "real" {
		number = "int"
	}
	own := []string{number, "[]" + number, "*mat.Dense"}[forms[k.form]]
	if k.form == "symmetric" || k.form == "positive definite" || k.form == "couplings" {
		own = "*mat.SymDense"
	}
	return strings.Repeat("[]", k.families) + own
}

// fits tests that a parameter's type can hold every value of the kind.
func (k *kind) fits(p variable) error {
	depth, number := p.shape()
	needs := map[string][]string{
		"Sym": {"symmetric", "positive definite", "couplings", "diagonal"}, "Tri": {"lower triangular", "diagonal"}, "Diag": {"diagonal"},
	}
	for prefix, forms := range needs {
		if strings.Contains(p.goType, "mat."+prefix) && !slices.Contains(forms, k.form) {
			return k.errorf("%s has type %s, so it should be %s", p.name, p.goType, strings.Join(forms, " or "))
		}
	}
	switch {
	case number == "":
		return k.errorf("a %s cannot be drawn: define it, as in \"- %s = `GO`\"", p.goType, p.name)
	case depth != k.depth() || (number == "bool") != (k.entry == "bool") || strings.Contains(number, "int") && !k.whole():
		return k.errorf("%s has type %s, which cannot hold %q", p.name, p.goType, k.Text)
	}
	return nil
}

func (k *kind) formulas() []string {
	if k.from != "" {
		return slices.Concat(k.sizes, []string{k.from, k.to})
	}
	return slices.Concat(k.sizes, k.choices)
}

// needs lists the variables that the kind's formulas use.
func (k *kind) needs() []string { return k.mentions(k.formulas()...) }

func (k *kind) mentions(formulas ...string) []string { return identifiers(strings.Join(formulas, ";")) }

// evaluate works out a formula of numbers, names, brackets and the four operations.
func evaluate(formula string, value func(name string) float64) (float64, error) {
	root, err := parser.ParseExpr(formula)
	var at func(ast.Expr) float64
	at = func(e ast.Expr) (x float64) {
		switch e := e.(type) {
		case *ast.Ident:
			return value(e.Name)
		case *ast.ParenExpr:
			return at(e.X)
		case *ast.BasicLit:
			if x, bad := strconv.ParseFloat(e.Value, 64); bad == nil {
				return x
			}
		case *ast.UnaryExpr:
			if sign, ok := map[token.Token]float64{token.ADD: 1, token.SUB: -1}[e.Op]; ok {
				return sign * at(e.X)
			}
		case *ast.BinaryExpr:
			a, b := at(e.X), at(e.Y)
			if x, ok := map[token.Token]float64{token.ADD: a + b, token.SUB: a - b, token.MUL: a * b, token.QUO: a / b}[e.Op]; ok {
				return x
			}
		}
		err = fmt.Errorf("%q is not a formula", formula)
		return math.NaN()
	}
	x := at(root)
	return x, err
}
