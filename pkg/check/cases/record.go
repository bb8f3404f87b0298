// Package cases checks an answer against recorded inputs and outputs. The code
// that crib build generates for a declared exercise calls it; see docs/checks.md.
//
// Calling an answer and judging its outputs are separate steps, so that marking can take them in different processes.
package cases

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/cribbook/crib/pkg/check"
)

// Format is the version of a [Record] that is stored.
const Format = 1

// A Record holds what an exercise's worked answer and known wrong answers gave on some inputs.
type Record struct {
	Format   int
	Func     string
	Params   []string
	Results  []string // their names, which may be empty
	Made     []string `json:",omitempty"` // the definitions of the arguments that are not recorded
	Mistakes []string `json:",omitempty"` // the message of each known wrong answer
	Criteria []Criterion
}

// A Criterion is some cases, and how their results are compared.
type Criterion struct {
	Tolerance float64
	Relative  bool `json:",omitempty"` // the tolerance is a share of each number, however small that is
	Compare   []Comparison
	MayChange []string `json:",omitempty"` // the parameters that an answer need not leave alone
	Ignores   []int    `json:",omitempty"` // the mistakes that are compared on another criterion alone
	// Alone is the message for an answer that meets every other criterion. If Broken is set, it is only for one that gives NaN or Inf.
	Alone  string `json:",omitempty"`
	Broken bool   `json:",omitempty"`
	Cases  []Case
}

// Forbidden returns a parameter that the call should not have changed, or "".
func (c Criterion) Forbidden(o Output) string {
	for _, name := range o.Changed {
		if !slices.Contains(c.MayChange, name) {
			return name
		}
	}
	return ""
}

// A Comparison says how one result is compared.
type Comparison struct {
	Result int
	UpTo   string `json:",omitempty"` // "constant" or "factor"
	// Paired says that cases 0 and 1 share their constant or factor, as do 2 and 3, and so on.
	Paired bool `json:",omitempty"`
}

// A Case is one call.
type Case struct {
	In   Inputs
	Want []Value
	// Wrong holds each mistake's results, if they are not those of Want. They are empty if it panicked.
	Wrong map[int][]Value `json:",omitempty"`
}

// Mistaken returns the results of the mistake with this number.
func (c Case) Mistaken(mistake int) []Value {
	if results, ok := c.Wrong[mistake]; ok {
		return results
	}
	return c.Want
}

// Inputs returns each case's inputs.
func (c Criterion) Inputs() (inputs []Inputs) {
	for _, one := range c.Cases {
		inputs = append(inputs, one.In)
	}
	return inputs
}

// Exercise gives each criterion of e its test, from a [Record] in JSON. The cases are the same for every seed.
func Exercise[F any](e check.Exercise[F], f Function, recorded string) check.Exercise[F] {
	load := sync.OnceValues(func() (r Record, err error) {
		if err = json.Unmarshal([]byte(recorded), &r); r.Format > Format {
			err = fmt.Errorf("this check needs a newer Crib")
		}
		return r, err
	})
	for i := range e.Criteria {
		e.Criteria[i].Test = func(_ *rand.Rand, answer F) error {
			r, err := load()
			if err != nil {
				return err
			}
			found := r.Judge(i, f.CallEach(answer, r.Criteria[i].Inputs()))
			return check.Judge(found.Right, found.Symptom, found.Evidence, found.Mistakes...)
		}
	}
	return e
}

// A Finding is the verdict on one criterion, in the terms of [check.Judge].
type Finding struct {
	Right             bool
	Symptom, Evidence string
	Mistakes          []check.Mistake[bool] // whether the answer matched each on every case
}

// Message words a finding. It names a mistake only if none of the exercise's findings rules that out.
func (f Finding) Message(all []Finding) string {
	why := f.Symptom
	for _, m := range slices.Backward(f.Mistakes) {
		if m.Value && !slices.ContainsFunc(all, func(other Finding) bool {
			return slices.Contains(other.Mistakes, check.If(false, m.Why)) && !slices.Contains(other.Mistakes, m)
		}) {
			why = m.Why
		}
	}
	switch {
	case f.Right:
		return ""
	case why == "":
		return f.Evidence
	}
	return why + "\n" + f.Evidence
}
