// Package harness is linked into every program that runs a student's answers.
// Package answer compiles it from an embedded copy of this folder.
//
// Go initialises it before the student's variables. By then it has read and
// closed its standard input, and given up every system call that it can.
package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// request mirrors the type of that name in package answer.
var request struct {
	Secret  string // vouches for the verdict
	ID      string // the exercise to check
	Func    string
	Hidden  bool             // test its hidden criteria, and not the others
	Seed    uint64           // for a check in Go
	Inputs  [][]cases.Inputs // for a declared one
	Filters [][]byte         // for seccomp
}

var verdicts = os.NewFile(3, "verdicts")

func init() {
	must(json.NewDecoder(os.Stdin).Decode(&request))
	must(os.Stdin.Close())
	for _, filter := range request.Filters {
		must(load(filter))
	}
	// Without this line, package answer blames the machine and not the student.
	_, err := fmt.Fprintln(verdicts, "ready")
	must(err)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// An Answer is a student's function, with what tests it.
type Answer struct {
	Func          any
	Check, Hidden []check.Checker // lists that hold its checks
	// Call stands in for the checks of a declared exercise. It returns outputs, and package answer judges them.
	Call func(id, name string, answer any, inputs [][]cases.Inputs) (check.Result, [][]cases.Output)
}

// A follower is a [check.Exercise] of any type.
type follower interface {
	Follow(answer any, seed uint64, ifEndless func(check.Result)) check.Result
}

// reply mirrors the type of that name in package answer.
type reply struct {
	Result    check.Result
	Outputs   [][]cases.Output
	IfEndless bool
}

// Run tests the answer that was asked for, among those given by their ids, and reports what it found.
func Run(answers map[string]Answer) {
	var r reply
	a := answers[request.ID]
	if request.Hidden {
		a.Check = a.Hidden
	}
	if a.Call != nil {
		r.Result, r.Outputs = a.Call(request.ID, request.Func, a.Func, request.Inputs)
	} else {
		i := slices.IndexFunc(a.Check, func(c check.Checker) bool { return c.Info().ID == request.ID })
		if i < 0 { // a reply with no criteria says that the course needs building
			report(r)
			return
		}
		r.Result = a.Check[i].(follower).Follow(a.Func, request.Seed, func(r check.Result) { report(reply{Result: r, IfEndless: true}) })
	}
	report(r)
}

func report(r reply) {
	data, err := json.Marshal(r)
	must(err)
	_, err = fmt.Fprintf(verdicts, "\n%s%s\n", request.Secret, data)
	must(err)
}
