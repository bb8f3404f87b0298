package derive

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/pkg/formula"
)

var (
	signs   = map[Relation]string{Equal: "=", AtMost: `\le`, AtLeast: `\ge`}
	command = regexp.MustCompile(`\\(begin|end|text|operatorname)\{\w*\}|\\[A-Za-z]+`)
)

// asWritten judges the LaTeX of step k. The instance is one on which its Go held.
func (d *Derivation[I, V]) asWritten(k int, instance I) (formula.Verdict, *Counterexample) {
	above, here := d.lines[k-1], d.lines[k]
	if d.Notation == "" {
		return d.byFieldNames(k, instance)
	}
	claim := above.TeX + " " + signs[here.Relation] + " " + here.TeX
	if here.Relation == UpToConstant {
		claim = above.TeX + " = " + here.TeX + ` + \text{const}`
	}
	rel := judge(d.Notation, claim)
	if rel.Verdict != formula.Fails {
		return rel.Verdict, nil
	}
	failure := &Counterexample{Step: k, Note: "the Go agrees, so the slip is in the LaTeX. " + rel.Why}
	if c := rel.Counterexample; c != nil {
		for _, b := range c.Values {
			failure.Instance += b.Symbol + " = " + b.Value + "  "
		}
		failure.Above, failure.Here = c.Left, c.Right
	}
	return formula.Fails, failure
}

// byFieldNames reads the fields of the instance as the symbols of the LaTeX, and
// compares each line's LaTeX with its Go. That reading is a guess, so a line
// fails only if the same guess makes sense of the line above.
func (d *Derivation[I, V]) byFieldNames(k int, instance I) (formula.Verdict, *Counterexample) {
	above, here := d.lines[k-1], d.lines[k]
	agrees := func(l line[I, V]) formula.Relation {
		return judge("::: let\n"+fieldsIn(l.TeX, instance)+`- $\mathrm{Go} = `+literal(l.value(instance))+"$\n:::", `\mathrm{Go} = `+l.TeX)
	}
	first, second := agrees(above), agrees(here)
	switch {
	case first.Verdict != formula.Holds:
	case second.Verdict == formula.Holds:
		return formula.Holds, nil
	case second.Counterexample != nil && fieldsIn(above.TeX+" "+here.TeX, instance) == fieldsIn(above.TeX, instance):
		return formula.Fails, &Counterexample{k, describe(instance), arrayOf(above.value(instance)).String(), second.Counterexample.Right,
			"this line's Go gives " + second.Counterexample.Left + ", so its LaTeX says something else"}
	}
	return formula.Unchecked, nil
}

// judge returns the verdict on one relation.
func judge(notation, claim string) formula.Relation {
	report := formula.Scope{}.Check(notation).Scope.Check("$$" + claim + "$$")
	if len(report.Relations) != 1 || report.Relations[0].Verdict == formula.Defines {
		return formula.Relation{Verdict: formula.Unchecked}
	}
	return report.Relations[0]
}

// fieldsIn returns an item of a let block for each field that tex seems to name: A as $A$ or else $a$, and Tau as $\tau$.
func fieldsIn(tex string, instance any) string {
	v := reflect.Indirect(reflect.ValueOf(instance))
	if v.Kind() != reflect.Struct {
		return ""
	}
	letters := command.ReplaceAllString(tex, "")
	var items strings.Builder
	for _, field := range reflect.VisibleFields(v.Type()) {
		value, err := v.FieldByIndexErr(field.Index)
		if err != nil || !value.CanInterface() || literal(value.Interface()) == "" {
			continue
		}
		for _, name := range []string{field.Name, strings.ToLower(field.Name)} {
			if name = strings.Replace(name+" ", "eps ", "epsilon ", 1); len(name) == 2 && strings.Contains(letters, name[:1]) {
				fmt.Fprintf(&items, "- $%s= %s$\n", name, literal(value.Interface()))
				break
			} else if len(name) > 2 && strings.Contains(tex, `\`+strings.TrimSpace(name)) {
				fmt.Fprintf(&items, "- $\\%s= %s$\n", name, literal(value.Interface()))
				break
			}
		}
	}
	return items.String()
}

// literal returns a number, vector or matrix as LaTeX, and anything else as "".
func literal(value any) string {
	switch x := value.(type) {
	case int:
		return strconv.Itoa(x)
	case float64:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return ""
		}
		return strconv.FormatFloat(x, 'f', -1, 64)
	case []float64:
		if len(x) > 0 {
			return literal(mat.NewVecDense(len(x), x))
		}
	case mat.Matrix:
		if v := reflect.ValueOf(x); v.Kind() == reflect.Pointer && v.IsNil() {
			return ""
		}
		m, n := x.Dims()
		rows := make([]string, m)
		for i := range m {
			for j := range n {
				rows[i] += " & " + literal(x.At(i, j))
			}
			rows[i] = strings.TrimPrefix(rows[i], " &")
		}
		return `\begin{pmatrix}` + strings.Join(rows, ` \\`) + ` \end{pmatrix}`
	}
	return ""
}
