package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// A Mistake pairs the value that a known error produces with its diagnosis.
//
// One input can make two different errors look alike. So [Exercise.Check] names
// a mistake only if the answer matches it in every comparison that lists it, in
// all the criteria, passed or failed. Mistakes with the same Why are forms of one
// mistake, and a comparison may match any of them.
type Mistake[V any] struct {
	Value V
	Why   string
}

// If returns the Mistake "an answer equal to value went wrong for this reason".
func If[V any](value V, why string) Mistake[V] { return Mistake[V]{value, why} }

// Diagnosis returns an error of two lines: why, in words that do not depend on
// the input, and then the evidence for it. It is always shown, so why should say
// what was seen. To suggest a cause, use [Judge].
func Diagnosis(why, evidence string, args ...any) error {
	return errors.New(why + "\n" + fmt.Sprintf(evidence, args...))
}

// Judge is [Number] for a comparison that the caller has made. It returns nil if
// the answer was right. Each mistake's Value says whether the answer matched that
// mistake. If none is named, symptom takes its place above the evidence.
func Judge(right bool, symptom, evidence string, mistakes ...Mistake[bool]) error {
	var matched []string
	for _, m := range mistakes {
		if m.Value {
			matched = append(matched, m.Why)
		}
	}
	for _, m := range mistakes {
		if record := ruledOut.Load(); record != nil && !slices.Contains(matched, m.Why) {
			record.Store(m.Why, true)
		}
	}
	if right {
		return nil
	}
	return &failure{symptom, evidence, matched}
}

// ruledOut holds the Why of each mistake that the answer under test has failed to
// match. It is nil except while Check runs.
var ruledOut atomic.Pointer[sync.Map]

// A failure is a wrong result, with the mistakes that would have given it.
type failure struct {
	symptom, evidence string
	suspects          []string
}

// cause returns the first suspect that no comparison has ruled out.
func (f *failure) cause() (why string, ok bool) {
	record := cmp.Or(ruledOut.Load(), new(sync.Map))
	for _, why := range f.suspects {
		if _, out := record.Load(why); !out {
			return why, true
		}
	}
	return "", false
}

// Error puts the diagnosis on the first line and the evidence on the second, so
// that a marker can count diagnoses across a class.
func (f *failure) Error() string {
	if why, ok := f.cause(); ok {
		return why + "\n" + f.evidence
	}
	if f.symptom == "" {
		return f.evidence
	}
	return f.symptom + "\n" + f.evidence
}

// Repeat calls try with 0, 1, …, n−1, and returns its first error. Let the
// input grow with i, so that a student is shown a small failing case. While a
// mistake explains that case, Repeat goes on, to see if it explains the rest.
func Repeat(n int, try func(i int) error) error {
	for i := range n {
		err := try(i)
		if err == nil {
			continue
		}
		for later := i + 1; later < n && hasCause(err); later++ {
			crossCheck(try, later)
		}
		return err
	}
	return nil
}

func hasCause(err error) bool {
	f, ok := errors.AsType[*failure](err)
	if ok {
		_, ok = f.cause()
	}
	return ok
}

// crossCheck runs try only for the mistakes that it rules out. The case to show
// has been found, and a panic on a larger one must not hide it.
func crossCheck(try func(i int) error, i int) {
	defer func() { _ = recover() }()
	_ = try(i)
}
