// Package serve is compiled for each chapter, from an embedded copy and a generated file
// that fills in Exercises. It holds no answer, so it is linked with a student's code as well as with the reference.
package serve

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// An Exercise says how a declared exercise's function is called.
type Exercise struct {
	cases.Function
	Type any // a nil function of the type that it asks for
}

// Exercises holds the chapter's declared exercises, by their ids.
var Exercises = map[string]Exercise{}

// Check runs the tests as an exercise's criteria, if the answer has the right type.
// One check.Exercise serves for every type, since each would take time to compile.
func (e Exercise) Check(answer any, name string, tests ...func()) check.Result {
	guarded := check.Exercise[any]{Func: name}
	for _, test := range tests {
		guarded.Criteria = append(guarded.Criteria, check.Criterion[any]{Test: func(*rand.Rand, any) error { test(); return nil }})
	}
	if want := reflect.TypeOf(e.Type); reflect.TypeOf(answer) != want {
		return guarded.Info().Mistyped(answer, want)
	}
	return guarded.Check(answer, 0)
}

// Call calls an answer on each criterion's inputs. A criterion passes if those calls end, and then it has their outputs.
func Call(id, name string, answer any, inputs [][]cases.Inputs) (check.Result, [][]cases.Output) {
	e := Exercises[id]
	var tests []func()
	done := make(chan []cases.Output, len(inputs))
	for _, in := range inputs {
		tests = append(tests, func() { done <- e.CallEach(answer, in) })
	}
	result, outputs := e.Check(answer, name, tests...), make([][]cases.Output, len(inputs))
	for i, c := range result.Criteria {
		if c.Passed {
			outputs[i] = <-done
		}
	}
	return result, outputs
}

// Private is what only the reference has of an exercise.
type Private struct {
	Worked  any
	Wrong   []any
	Prepare []func(cases.Inputs) bool // for each criterion: it applies the definitions, and tests the conditions
}

// A Request asks the reference about one case.
type Request struct {
	ID        string
	Criterion int
	In        cases.Inputs
	Wrong     bool // try the wrong answers too
}

// A Reply is what the reference found.
type Reply struct {
	In      cases.Inputs   // after the definitions; nil if a condition was not met
	Outputs []cases.Output // the worked answer's, and then each wrong answer's
	Fault   string         // why the next of those could not be had
}

// Reference answers the requests on its standard input, on descriptor 3.
func Reference(exercises map[string]Private) {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.NewFile(3, "replies"))
	for {
		var r Request
		if requests.Decode(&r) != nil {
			return
		}
		e, private := Exercises[r.ID], exercises[r.ID]
		answers := []any{private.Worked}
		if r.Wrong {
			answers = append(answers, private.Wrong...)
		}
		var reply Reply
		result := e.Check(private.Worked, "", func() {
			if private.Prepare[r.Criterion](r.In) {
				reply.In = r.In
				for _, answer := range answers {
					reply.Outputs = append(reply.Outputs, e.Call(answer, r.In))
				}
			}
		})
		if result.Status != check.Passed {
			reply.Fault = result.Message + result.Criteria[0].Message
		}
		if err := replies.Encode(reply); err != nil || result.Criteria[0].TimedOut {
			panic(errors.Join(err, errors.New(reply.Fault)))
		}
	}
}
