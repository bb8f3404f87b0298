// Package harness is linked into every program that runs a student's answers.
// Package grade compiles it from an embedded copy of this folder.
//
// Go initialises it before the student's variables. By then it has read and
// closed its standard input, and given up every system call that it can.
package harness

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/cribbook/crib/pkg/check"
)

// request mirrors the type of that name in package answer.
var request struct {
	Secret  string // vouches for the verdict
	ID      string // the exercise to check
	Seed    uint64
	Filters [][]byte // for seccomp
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

// Answers maps the ids of exercises to a student's functions.
type Answers map[string]any

// Run checks the answer that was asked for, and reports the verdict.
func Run(exercises []check.Checker, answers Answers) {
	for _, e := range exercises {
		if e.Info().ID == request.ID {
			verdict, err := json.Marshal(e.Check(answers[request.ID], request.Seed))
			must(err)
			_, err = fmt.Fprintf(verdicts, "\n%s%s\n", request.Secret, verdict)
			must(err)
		}
	}
}
