// Package check holds the machinery that checks a student's answers. The checks
// themselves are in one subpackage for each chapter.
//
// A result is a plain value, so that a notebook, the crib command and a marker
// all report the same verdict, each in its own way.
package check

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"
)

// An Exercise asks for one function, of type F.
type Exercise[F any] struct {
	// ID names the exercise in notebooks and marks. It never changes.
	ID string
	// Func is the name of the function that the student writes.
	Func string
	// Avoid lists what would do the exercise for the student: "montecarlo.Dev"
	// for one name in a package of the course, or "montecarlo" for all of it.
	Avoid    []string
	Criteria []Criterion[F]
	// HiddenMarks is what further criteria are worth, which only marking has.
	HiddenMarks int
}

// A Criterion is one thing that an answer earns marks for.
type Criterion[F any] struct {
	Name  string
	Marks int
	// Test returns nil if the answer meets the criterion, and otherwise an error
	// that names the mistake. It takes all its randomness from rng.
	Test func(rng *rand.Rand, answer F) error
}

// A Checker is an Exercise of any type.
type Checker interface {
	Info() Info
	Check(answer any, seed uint64) Result
}

// Info describes an exercise without running it.
type Info struct {
	ID, Func string
	Avoid    []string
	Criteria []Outcome // none of them passed
	// HiddenMarks is what the criteria that are not listed are worth.
	HiddenMarks int `json:",omitempty"`
}

// Marks returns what the exercise is worth, with its hidden marks.
func (i Info) Marks() int {
	_, listed := Result{Criteria: i.Criteria}.Marks()
	return listed + i.HiddenMarks
}

// Public returns what a student may know: of the hidden criteria, only their total.
func (i Info) Public() Info {
	all := i.Criteria
	i.Criteria = nil
	for _, c := range all {
		if c.Hidden {
			i.HiddenMarks += c.Marks
		} else {
			i.Criteria = append(i.Criteria, c)
		}
	}
	return i
}

// Info implements Checker.
func (e Exercise[F]) Info() Info {
	info := Info{ID: e.ID, Func: e.Func, Avoid: e.Avoid, HiddenMarks: e.HiddenMarks}
	for _, c := range e.Criteria {
		info.Criteria = append(info.Criteria, Outcome{Name: c.Name, Marks: c.Marks})
	}
	return info
}

// Unchecked returns the result for an answer that was not run, with the reason.
func (i Info) Unchecked(status Status, message string) Result {
	criteria := append([]Outcome(nil), i.Criteria...)
	return Result{ID: i.ID, Func: i.Func, Status: status, Message: message, Criteria: criteria, HiddenMarks: i.HiddenMarks}
}

// Mistyped returns the result for an answer that is not of the type asked for.
func (i Info) Mistyped(answer any, want reflect.Type) Result {
	return i.Unchecked(Failed, fmt.Sprintf("%s has type %T, but the exercise asks for %v. Keep the signature that it gives.", i.Func, answer, want))
}

// PracticeSeed is the seed of check cells and of crib check. Marking uses another.
const PracticeSeed = 424

// checking lets one check run at a time, since its limit on processor time and
// its record of the mistakes ruled out are those of the whole program.
var checking sync.Mutex

// Check tests an answer against each criterion, on inputs made from seed.
// An answer that loops is reported and left running, so a program should end
// soon after it calls Check.
func (e Exercise[F]) Check(answer any, seed uint64) Result {
	return e.Follow(answer, seed, func(Result) {})
}

// Follow is Check for a caller that may have to stop the program from outside. Before
// each criterion it calls ifEndless with the result that stands if that criterion never ends.
func (e Exercise[F]) Follow(answer any, seed uint64, ifEndless func(Result)) Result {
	f, ok := answer.(F)
	if !ok {
		return e.Info().Mistyped(answer, reflect.TypeFor[F]())
	}
	checking.Lock()
	defer checking.Unlock()
	ruledOut.Store(new(sync.Map))
	defer ruledOut.Store(nil)
	var verdicts []error
	for i, c := range e.Criteria {
		ifEndless(e.result(append(verdicts, errEndless)))
		rng := rand.New(rand.NewPCG(seed, uint64(i)))
		err := guard(func() error { return c.Test(rng, f) })
		if err == errStub && i == 0 { //nolint:errorlint // guard returns its sentinels unwrapped
			return e.Info().Unchecked(NotAttempted, fmt.Sprintf(
				"It still reaches a panic line. Replace that line with your answer, keep the name %s, and run that cell.", e.Func))
		}
		if verdicts = append(verdicts, err); err == errEndless { //nolint:errorlint // as above
			break
		}
	}
	return e.result(verdicts)
}

// result words the verdicts so far. That is done last, since a later criterion may rule out a mistake.
func (e Exercise[F]) result(verdicts []error) Result {
	result := e.Info().Unchecked(Passed, "")
	for i := range result.Criteria {
		switch c := &result.Criteria[i]; {
		case i >= len(verdicts):
			c.Message = "not tried, because the answer is still running"
		case verdicts[i] == nil:
			c.Passed = true
		default:
			result.Status, c.Message, c.TimedOut = Failed, clip(verdicts[i].Error()), verdicts[i] == errEndless //nolint:errorlint // as above
		}
	}
	return result
}

// clip shortens a message that quotes a very large value from the answer.
func clip(message string) string {
	const limit = 1500
	if short := fmt.Sprintf("%.*s", limit, message); len(short) < len(message) {
		return short + "…"
	}
	return message
}
