// Package formula checks mathematics as it is written.
//
// It finds the LaTeX in a text, evaluates both sides of each relation on random
// instances of the symbols that a let block declares, and compares them:
//
//	::: let
//	- $N$: size
//	- $\mathbf A$, $\mathbf B$: matrix $N \times N$
//	:::
//
//	$$(\mathbf A\mathbf B)^\top = \mathbf B^\top\mathbf A^\top$$
//
// That is a check, and never a proof. The same text always gets the same
// verdicts. docs/formulas.md describes the kinds of symbol and the notation.
package formula

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/judge"
	"github.com/cribbook/crib/pkg/formula/internal/page"
)

// A Scope is what earlier texts have declared, defined and stated. The zero
// Scope is empty. A Scope never changes, so to fork one is to copy it, and any
// number of goroutines may use it.
type Scope struct{ state *judge.State }

// Check judges every relation in a Markdown text.
func (s Scope) Check(markdown string) *Report { return s.check(page.Markdown(markdown)) }

// CheckTeX judges every relation in a LaTeX document, whose let blocks stand in
// comments.
func (s Scope) CheckTeX(document string) *Report { return s.check(page.TeX(document)) }

func (s Scope) check(p *page.Page) *Report {
	j := judge.Page(p, s.state)
	r := &Report{Lets: lets(p), Scope: Scope{j.After}, judgement: j}
	for _, o := range j.Outcomes {
		r.Relations = append(r.Relations, relation(p, o))
	}
	for _, m := range j.Mistakes {
		r.Mistakes = append(r.Mistakes, Mistake{p.Line(m.At), m.Why})
	}
	return r
}

// Supply returns a scope in which name, which is LaTeX, stands for the Go
// function f. That ties a formula to the code that implements it.
//
// With no args, name is a function, and the text gives the arguments:
// \mathrm{Weights}(N, \epsilon). Otherwise name is a value: f of args, which
// are LaTeX in the symbols of s.
//
// The parameters and the result of f may be float64, int, []float64, or any of
// gonum's dense vectors and matrices or their interfaces. A parameter may also
// be a func(float64) float64 or a func(float64, float64) float64. An instance is
// skipped if f panics, or returns an error as a second result.
func (s Scope) Supply(name string, f any, args ...string) (Scope, error) {
	if err := eval.Suits(reflect.TypeOf(f)); err != nil {
		return s, fmt.Errorf("supplying %s: %w", name, err)
	}
	next := s.state.Extend()
	if err := next.Scope.Supply(name, reflect.ValueOf(f), args); err != nil {
		return s, err
	}
	return Scope{next}, nil
}

// Lets returns the let blocks of a Markdown text for display, and checks nothing.
func Lets(markdown string) []Let { return lets(page.Markdown(markdown)) }

// A Report is what was found in one text.
type Report struct {
	Relations []Relation // in the order of their signs
	Lets      []Let
	Mistakes  []Mistake
	Scope     Scope // for the text that comes next

	judgement *judge.Judgement
}

// Count returns the number of relations that have the verdict v.
func (r *Report) Count(v Verdict) int {
	n := 0
	for _, rel := range r.Relations {
		if rel.Verdict == v {
			n++
		}
	}
	return n
}

// Goals says, for each result that the last text with an "asks" item asked for,
// whether this text reaches it.
func (r *Report) Goals() []Goal {
	if r.judgement == nil {
		return nil
	}
	var goals []Goal
	for _, result := range r.judgement.Asks() {
		line, _ := r.judgement.Reaches(result) // one that does not hold is a Mistake of its let block
		goal := Goal{result.Words, line > 0, line}
		if i := slices.IndexFunc(goals, func(g Goal) bool { return g.Words == goal.Words && g.Words != "" }); i < 0 {
			goals = append(goals, goal)
		} else if !goals[i].Reached { // results with the same words are alternatives
			goals[i] = goal
		}
	}
	return goals
}

// Reaches returns the line on which the text reaches a result in any equivalent
// form, or 0 if it does not. The result is LaTeX without dollar signs, in the
// symbols of the scope that the text was checked in: a relation such as
// \nabla J = \mathbf K\mathbf r, or a lone expression. It is an error if the
// result cannot be read, or does not hold.
//
// To restate what an earlier text says, such as the question, is not to reach it.
func (r *Report) Reaches(result string) (line int, err error) {
	if r.judgement == nil {
		return 0, nil
	}
	goal, err := r.judgement.Result(result)
	if err == nil {
		line, err = r.judgement.Reaches(goal)
	}
	if err != nil {
		return 0, fmt.Errorf("the result $%s$: %w", result, err)
	}
	return line, nil
}
