package answer

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
)

// answerLimits backs up the limits that package check sets on each criterion.
func answerLimits(criteria int) sandbox.Limits {
	return sandbox.Limits{
		CPU:     time.Duration(criteria)*check.CPULimit + time.Second,
		Clock:   2 * check.ClockLimit,
		Memory:  512 << 20,
		Threads: 64,
		Output:  64 << 20,
	}
}

// request mirrors the variable of that name in package harness.
type request struct {
	Secret   string
	ID, Func string
	Hidden   bool
	Seed     uint64
	Inputs   [][]cases.Inputs
	Filters  [][]byte
}

// reply mirrors the type of that name in package harness.
type reply struct {
	Result    check.Result
	Outputs   [][]cases.Output
	IfEndless bool // it stands only if the process then runs out of time
}

// run checks one answer. Its hidden criteria have a process of their own, so that
// nothing of them can show in the others' messages, and a crash there costs only them.
func (j *job) run(ctx context.Context, u *unit) (verdict, error) {
	e := u.exercise
	v, findings := verdict{Result: e.Unchecked(check.Passed, "")}, make([]cases.Finding, len(e.Criteria))
	for _, hidden := range []bool{false, true} {
		var criteria []int
		for i, c := range e.Criteria {
			if c.Hidden == hidden {
				criteria = append(criteria, i)
			}
		}
		if criteria == nil {
			continue
		}
		part, outputs, err := j.try(ctx, u, criteria)
		if err != nil {
			return verdict{}, err
		}
		if part.Message != "" && !hidden {
			part.Result = e.Unchecked(part.Status, part.Message)
			return part, nil
		}
		v.flag = cmp.Or(v.flag, part.flag)
		for k, i := range criteria {
			switch {
			case part.Message != "":
				findings[i].Evidence = part.Message
			case part.Criteria[k].Passed && j.remote(e):
				findings[i] = j.declared.record(e.ID).Judge(i, outputs[k])
			default:
				findings[i] = cases.Finding{Right: part.Criteria[k].Passed, Evidence: part.Criteria[k].Message}
				v.Criteria[i].TimedOut = part.Criteria[k].TimedOut
			}
		}
	}
	for i, found := range findings {
		if v.Criteria[i].Passed, v.Criteria[i].Message = found.Right, found.Message(findings); !found.Right {
			v.Status = check.Failed
		}
	}
	return v, nil
}

// try runs an answer on some criteria, in a process of its own. A verdict with no message lists just
// those criteria. For a declared exercise, one that is passed has only run to its end, and has outputs.
func (j *job) try(ctx context.Context, u *unit, criteria []int) (verdict, [][]cases.Output, error) {
	e, limits := u.exercise, answerLimits(len(criteria))
	r := request{Secret: rand.Text(), ID: e.ID, Func: e.Func, Hidden: e.Criteria[criteria[0]].Hidden}
	variables, room := []string{"GOMAXPROCS=1"}, 1<<20
	if j.remote(e) {
		for _, i := range criteria {
			c := j.declared.record(e.ID).Criteria[i]
			r.Inputs = append(r.Inputs, c.Inputs())
			for _, one := range c.Cases {
				for _, want := range one.Want {
					room += 10 * len(want)
				}
			}
		}
	} else {
		if r.Seed = j.seed; r.Hidden { // or else its criteria would draw what the public ones do
			sum := sha256.Sum256(fmt.Append(nil, j.seed))
			r.Seed = binary.LittleEndian.Uint64(sum[:])
		}
		if j.tools.options.Confine {
			// The check is in this process. With one processor, and a goroutine stopped only at a call, no data race
			// can leave a value half written. Nor can the check's own timer interrupt a loop, so the sandbox's does.
			variables, limits.Step = append(variables, "GODEBUG=asyncpreemptoff=1"), check.CPULimit+check.CPULimit/10
		}
	}
	// replied returns the last reply that came with this run's secret. No other counts.
	replied := func(result *sandbox.Result) (got reply, ok bool) {
		at := strings.LastIndex(result.Reply, r.Secret)
		ok = at >= 0 && len(result.Reply)-at <= room && json.NewDecoder(strings.NewReader(result.Reply[at+len(r.Secret):])).Decode(&got) == nil
		return got, ok && (!got.IfEndless || exceededTime(result))
	}
	timedOut := func(got reply) bool {
		return slices.ContainsFunc(got.Result.Criteria, func(c check.Outcome) bool { return c.TimedOut })
	}
	result, err := persist(ctx, sandbox.Command{
		Path: filepath.Join(j.dir, "answers"), Dir: j.dir, Env: variables,
		Limits: limits, LongReply: room, Confine: j.tools.options.Confine,
		Input: func(pid int) (data []byte, err error) {
			if j.tools.options.Confine {
				if r.Filters, err = sandbox.Filters(pid); err != nil {
					return nil, err
				}
			}
			return json.Marshal(r)
		},
	}, func(result *sandbox.Result) bool {
		got, ok := replied(result)
		return ok && timedOut(got) || exceededTime(result)
	})
	if err != nil {
		return verdict{}, nil, err
	}
	got, ok := replied(result)
	if !ok {
		v, err := j.explainSilence(e, result, limits, len(result.Reply) > room)
		return v, nil, err
	}
	v := verdict{Result: got.Result}
	if timedOut(got) {
		v.flag = TimedOut
	}
	// A whole answer fails in this way only for its signature, where both packages are called rand.
	if v.Status == check.Failed && v.Message != "" && slices.Contains(u.Imports, "math/rand") {
		v.Message += "\nIts rand is \"math/rand\", but the course's is \"math/rand/v2\"."
	}
	if j.remote(e) {
		if len(v.Criteria) != len(criteria) || len(got.Outputs) != len(criteria) {
			return failed(e, Crashed, "It interfered with the program that calls it."), nil, nil
		}
	} else if !slices.EqualFunc(v.Criteria, criteria, func(c check.Outcome, i int) bool {
		return c.Name == e.Criteria[i].Name && c.Marks == e.Criteria[i].Marks
	}) {
		return verdict{}, nil, fmt.Errorf("the check of %s has changed since its course was built: run crib build", e.ID)
	}
	return v, got.Outputs, nil
}
