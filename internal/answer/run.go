package answer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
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
	Secret  string
	ID      string
	Seed    uint64
	Filters [][]byte
}

// A verdict is a result, with a flag for the instructor if it deserves a look.
type verdict struct {
	check.Result
	flag FlagKind
	died bool // the program ended with no result
}

func failed(e *course.Exercise, flag FlagKind, message string) verdict {
	return verdict{Result: e.Unchecked(check.Failed, message), flag: flag}
}

func interrupted(e *course.Exercise) verdict {
	return failed(e, Interrupted, "It has not been checked, because the machine was short of memory or too busy.")
}

// judge gives each unit its verdict.
func (j *job) judge(ctx context.Context, units []*unit) error {
	imports := []string{j.checksPath()}
	var runnable []*unit
	for _, u := range units {
		if u.Refusal != "" {
			u.verdict = failed(u.exercise, Refused, u.Refusal)
			continue
		}
		runnable, imports = append(runnable, u), append(imports, u.Imports...)
	}
	if len(runnable) == 0 {
		return nil
	}
	if err := j.tools.setUp(ctx, j.dir, imports); err != nil {
		return err
	}
	for _, group := range share(runnable) {
		err := j.judgeTogether(ctx, group)
		if err != nil && !errors.Is(err, errInterrupted) {
			return err
		}
		for _, u := range group {
			if u.verdict.ID == "" {
				u.verdict = interrupted(u.exercise)
			}
		}
	}
	return nil
}

// judgeTogether builds one program for the group. If that does not compile, it
// finds the answers at fault and builds one for the rest.
func (j *job) judgeTogether(ctx context.Context, group []*unit) error {
	ok, err := j.compile(ctx, group)
	if err != nil {
		return err
	}
	if ok {
		return j.linkAndRun(ctx, group)
	}
	if len(group) == 1 {
		return nil
	}
	var sound []*unit
	for _, u := range group {
		if ok, err := j.compile(ctx, []*unit{u}); err != nil {
			return err
		} else if ok {
			sound = append(sound, u)
		}
	}
	if len(sound) == 0 {
		return nil
	}
	if len(sound) < len(group) {
		return j.judgeTogether(ctx, sound)
	}
	for _, u := range group { // each compiles alone, so they clash
		if err := j.judgeTogether(ctx, []*unit{u}); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) checksPath() string { return course.Module + "/pkg/check/" + j.chapter.Checks }

// compile compiles the group. If a group of one fails, that is its verdict.
func (j *job) compile(ctx context.Context, group []*unit) (bool, error) {
	// An import belongs to its file, so the student's files cannot name these two.
	main := fmt.Sprintf("package main\nimport _harness %q\nimport _checks %q\nfunc main() { _harness.Run(_checks.Exercises, _harness.Answers{\n",
		harnessPath, j.checksPath())
	var parts []part
	for _, u := range group {
		main += fmt.Sprintf("%s%q: %s,\n", u.Parts[0].lineDirective(), u.exercise.ID, u.exercise.Func)
		parts = append(parts, u.Parts...)
	}
	var names []string
	for i, text := range append(files(parts), main+"}) }\n") {
		names = append(names, fmt.Sprintf("%06d.go", i))
		if err := os.WriteFile(filepath.Join(j.dir, names[i]), []byte(text), 0o600); err != nil {
			return false, err
		}
	}
	result, err := j.tools.compile(ctx, j.dir, "main", "main.a", names...)
	if err != nil || result.State.Success() {
		return err == nil, err
	}
	if len(group) == 1 {
		group[0].verdict, err = j.explainBuild(group[0].exercise, result)
	}
	return false, err
}

func (j *job) linkAndRun(ctx context.Context, group []*unit) error {
	result, err := j.tools.link(ctx, j.dir, "answers", "main.a")
	if err != nil {
		return err
	}
	for _, u := range group {
		switch {
		case result.State.Success():
			u.verdict, err = j.run(ctx, u)
		case len(group) == 1:
			u.verdict, err = j.explainBuild(u.exercise, result)
		default:
			err = j.judgeTogether(ctx, []*unit{u})
		}
		if err != nil && !errors.Is(err, errInterrupted) {
			return err
		}
	}
	return nil
}

// run checks one answer in a process of its own.
func (j *job) run(ctx context.Context, u *unit) (verdict, error) {
	e := u.exercise
	r := request{Secret: rand.Text(), ID: e.ID, Seed: j.seed}
	limits := answerLimits(len(e.Criteria))
	// replied returns the verdict that came with this run's secret. No other counts.
	replied := func(result *sandbox.Result) (v verdict, ok bool) {
		_, reply, _ := strings.Cut(result.Reply, r.Secret)
		if json.NewDecoder(strings.NewReader(reply)).Decode(&v.Result) != nil || v.ID != e.ID || len(v.Criteria) != len(e.Criteria) {
			return verdict{}, false
		}
		if slices.ContainsFunc(v.Criteria, func(c check.Outcome) bool { return c.TimedOut }) {
			v.flag = TimedOut
		}
		return v, true
	}
	result, err := persist(ctx, sandbox.Command{
		Path: filepath.Join(j.dir, "answers"), Dir: j.dir, Env: []string{"GOMAXPROCS=1"},
		Limits: limits, Confine: j.tools.options.Confine,
		Input: func(pid int) (data []byte, err error) {
			if j.tools.options.Confine {
				if r.Filters, err = sandbox.Filters(pid); err != nil {
					return nil, err
				}
			}
			return json.Marshal(r)
		},
	}, func(result *sandbox.Result) bool {
		v, _ := replied(result)
		return v.flag == TimedOut || exceededTime(result)
	})
	if err != nil {
		return verdict{}, err
	}
	if v, ok := replied(result); ok {
		// A whole answer fails in this way only for its signature, where both packages are called rand.
		if v.Status == check.Failed && v.Message != "" && slices.Contains(u.Imports, "math/rand") {
			v.Message += "\nIts rand is \"math/rand\", but the course's is \"math/rand/v2\"."
		}
		return v, nil
	}
	// The harness is ready before any of the student's code runs.
	if result.Reply == "" && result.Exceeded == "" && strings.Contains(result.Output, harnessPath+".init") {
		return verdict{}, fmt.Errorf("the program that checks answers cannot start here:\n%s", result.Output)
	}
	v := j.explainCrash(e, result, limits)
	v.died = true
	return v, nil
}
