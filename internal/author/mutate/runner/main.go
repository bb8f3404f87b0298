// Runner is compiled with a chapter's mutants, which it checks in turn. Its
// arguments are the number of the first to check, and the seed. For each it prints
// "started", and then "survived" or "caught". If one never ends, it exits.
// It may import only packages that pkg/check brings with it.
package main

import (
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cribbook/crib/pkg/check"
)

type mutantTrial struct {
	criteria       []check.Checker // each alone, so that the first failure ends the trial
	worked, mutant any
}

var mutantTrials []mutantTrial

func addMutant[F any](worked, mutant any, checks ...check.Exercise[F]) { //nolint:unused // the generated file calls it
	t := mutantTrial{worked: worked, mutant: mutant}
	for _, e := range checks {
		for _, c := range e.Criteria {
			e.Criteria = []check.Criterion[F]{c}
			t.criteria = append(t.criteria, e)
		}
	}
	mutantTrials = append(mutantTrials, t)
}

func (t mutantTrial) passes(answer any, seed uint64) bool {
	for _, c := range t.criteria {
		if c.Check(answer, seed).Status != check.Passed {
			return false
		}
	}
	return true
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func main() {
	first, _ := strconv.Atoi(os.Args[1])
	seed, _ := strconv.ParseUint(os.Args[2], 10, 64)

	// A mutant that takes many times as long as its worked answer is taken to be
	// endless, without the wait that a student's answer is given.
	var deadline atomic.Int64
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			if d := deadline.Load(); d > 0 && int64(processorTime()) > d {
				os.Exit(1)
			}
		}
	}()
	allowed := map[string]time.Duration{}
	for _, t := range mutantTrials[first:] {
		id := t.criteria[0].Info().ID
		if allowed[id] == 0 {
			start := processorTime()
			if !t.passes(t.worked, seed) {
				fmt.Fprintln(os.Stderr, "the worked answer does not pass its check")
				os.Exit(1)
			}
			allowed[id] = min(check.CPULimit/2, 200*time.Millisecond+5*(processorTime()-start))
		}
		fmt.Println("\nstarted")
		deadline.Store(int64(processorTime() + allowed[id]))
		verdict := "caught"
		if t.passes(t.mutant, seed) {
			verdict = "survived"
		}
		deadline.Store(0)
		fmt.Println("\n" + verdict)
	}
}
