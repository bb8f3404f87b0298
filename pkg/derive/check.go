package derive

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cribbook/crib/pkg/formula"
)

// A Step is one line of a derivation, as it is printed.
type Step struct {
	Relation Relation
	TeX      string
	Why      string // plain text, with $…$ around mathematics
}

// A Report is the outcome of checking a derivation.
type Report struct {
	Steps     []Step
	Instances int
	// Failure is nil if every step held. Otherwise the steps before
	// Failure.Step held on every instance, and those after it were not tried.
	Failure *Counterexample
	// GoOnly lists the steps whose Go held, but whose LaTeX could not be checked.
	GoOnly []int
}

// A Counterexample is an instance on which a step does not hold.
type Counterexample struct {
	Step     int    // the index in Report.Steps
	Instance string // the instance's fields
	Above    string // the value of the line above
	Here     string // the value of the failing line
	Note     string // anything more that is needed to read the values
}

// Err returns nil if every step held, and otherwise describes the first that did not.
func (r Report) Err() error {
	f := r.Failure
	if f == nil {
		return nil
	}
	text := fmt.Sprintf("line %d does not follow: for %s the line above gives %s and this line gives %s",
		f.Step+1, f.Instance, f.Above, f.Here)
	if f.Note != "" {
		text += " (" + f.Note + ")"
	}
	return errors.New(text)
}

// Check tries each step in turn, on the same instances at every call.
func (d *Derivation[I, V]) Check() Report {
	return d.CheckWith(rand.New(rand.NewPCG(1, 1)))
}

// CheckWith is Check with instances drawn from rng.
func (d *Derivation[I, V]) CheckWith(rng *rand.Rand) Report {
	if len(d.lines) < 2 || d.Instances < 1 {
		panic("derive: a check needs at least two lines and one instance")
	}
	report := Report{Instances: d.Instances}
	for _, l := range d.lines {
		report.Steps = append(report.Steps, l.Step)
	}
	instances := make([]I, d.Instances)
	values := make([]array, d.Instances)
	for n := range instances {
		instances[n] = d.draw(rng, 1+n*MaxSize/d.Instances)
		values[n] = arrayOf(d.lines[0].value(instances[n]))
	}
	for k := 1; k < len(d.lines); k++ {
		l := d.lines[k]
		for n, instance := range instances {
			above, here := values[n], arrayOf(l.value(instance))
			values[n] = here
			note := ""
			if l.Relation == UpToConstant {
				other := l.vary(rng, instance)
				above = above.minus(arrayOf(d.lines[k-1].value(other)))
				here = here.minus(arrayOf(l.value(other)))
				note = "each value is the line's change from " + describe(other)
			}
			if !holds(l.Relation, above, here, d.Tolerance) {
				report.Failure = &Counterexample{k, describe(instance), above.String(), here.String(), note}
				return report
			}
		}
		var verdict formula.Verdict
		if verdict, report.Failure = d.asWritten(k, instances[len(instances)/2]); verdict == formula.Fails {
			return report
		} else if verdict == formula.Unchecked {
			report.GoOnly = append(report.GoOnly, k)
		}
	}
	return report
}

// holds reports whether "above r here" is true within tol. NaN satisfies nothing.
func holds(r Relation, above, here array, tol float64) bool {
	if above.cols != here.cols || len(above.data) != len(here.data) {
		return false
	}
	slack := tol * max(1, above.largest(), here.largest())
	for i, a := range above.data {
		b := here.data[i]
		var ok bool
		switch r {
		case AtMost:
			ok = a <= b+slack
		case AtLeast:
			ok = a >= b-slack
		default:
			ok = a == b || math.Abs(a-b) <= slack
		}
		if !ok {
			return false
		}
	}
	return true
}
