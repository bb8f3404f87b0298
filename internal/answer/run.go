package answer

import (
	"context"
	"crypto/rand"
	"encoding/json"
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

// A verdict is a result, with a few words for the instructor if it deserves a look.
type verdict struct {
	check.Result
	flag FlagKind
}

func failed(e *course.Exercise, flag FlagKind, message string) verdict {
	return verdict{e.Unchecked(check.Failed, message), flag}
}

// A job checks answers from one notebook, in a temporary folder.
type job struct {
	*Grader
	sheet *sheet
	dir   string
	seed  uint64
}

// judge returns the verdict on each unit, by its exercise's id.
func (j *job) judge(ctx context.Context, units []*unit) (map[string]verdict, error) {
	verdicts := map[string]verdict{}
	imports := []string{j.checksPath()}
	var runnable []*unit
	for _, u := range units {
		if u.refusal != "" {
			verdicts[u.exercise.ID] = failed(u.exercise, Refused, u.refusal)
			continue
		}
		runnable, imports = append(runnable, u), append(imports, u.imports...)
	}
	if len(runnable) == 0 {
		return verdicts, nil
	}
	if err := j.tools.setUp(ctx, j.dir, imports); err != nil {
		return nil, err
	}
	for _, group := range share(runnable) {
		if err := j.judgeTogether(ctx, group, verdicts); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// judgeTogether builds one program for the group. If that does not compile, it
// finds the answers at fault and builds one for the rest.
func (j *job) judgeTogether(ctx context.Context, group []*unit, verdicts map[string]verdict) error {
	ok, err := j.compile(ctx, group, verdicts)
	if err != nil {
		return err
	}
	if ok {
		return j.linkAndRun(ctx, group, verdicts)
	}
	if len(group) == 1 {
		return nil
	}
	var sound []*unit
	for _, u := range group {
		if ok, err := j.compile(ctx, []*unit{u}, verdicts); err != nil {
			return err
		} else if ok {
			sound = append(sound, u)
		}
	}
	if len(sound) == 0 {
		return nil
	}
	if len(sound) < len(group) {
		return j.judgeTogether(ctx, sound, verdicts)
	}
	for _, u := range group { // each compiles alone, so they clash
		if err := j.judgeTogether(ctx, []*unit{u}, verdicts); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) checksPath() string { return course.Module + "/pkg/check/" + j.sheet.chapter.Checks }

// compile compiles the group. If a group of one fails, that is its verdict.
func (j *job) compile(ctx context.Context, group []*unit, verdicts map[string]verdict) (bool, error) {
	// An import belongs to its file, so the student's files cannot name these two.
	main := fmt.Sprintf("package main\nimport _harness %q\nimport _checks %q\nfunc main() { _harness.Run(_checks.Exercises, _harness.Answers{\n",
		harnessPath, j.checksPath())
	var files []string
	for _, u := range group {
		main += fmt.Sprintf("%s%q: %s,\n", lineDirective(j.sheet, u.reached[0]), u.exercise.ID, u.exercise.Func)
		for _, d := range u.reached {
			files = append(files, u.files[d])
		}
	}
	slices.Sort(files)
	files = append(slices.Compact(files), main+"}) }\n")
	var names []string
	for i, text := range files {
		names = append(names, fmt.Sprintf("%d.go", i))
		if err := os.WriteFile(filepath.Join(j.dir, names[i]), []byte(text), 0o600); err != nil {
			return false, err
		}
	}
	result, err := j.tools.compile(ctx, j.dir, "main", "main.a", names...)
	if err != nil || result.State.Success() {
		return err == nil, err
	}
	if len(group) == 1 {
		v, err := j.sheet.explainBuild(group[0].exercise, result)
		verdicts[group[0].exercise.ID] = v
		return false, err
	}
	return false, nil
}

func (j *job) linkAndRun(ctx context.Context, group []*unit, verdicts map[string]verdict) error {
	result, err := j.tools.link(ctx, j.dir, "answers", "main.a")
	if err != nil {
		return err
	}
	for _, u := range group {
		var v verdict
		switch {
		case result.State.Success():
			v, err = j.run(ctx, u.exercise)
		case len(group) == 1:
			v, err = j.sheet.explainBuild(u.exercise, result)
		default:
			err = j.judgeTogether(ctx, []*unit{u}, verdicts)
			v = verdicts[u.exercise.ID]
		}
		if err != nil {
			return err
		}
		verdicts[u.exercise.ID] = v
	}
	return nil
}

// run checks one answer in a process of its own. Only a verdict that comes with
// this run's secret counts.
func (j *job) run(ctx context.Context, e *course.Exercise) (verdict, error) {
	r := request{Secret: rand.Text(), ID: e.ID, Seed: j.seed}
	limits := answerLimits(len(e.Criteria))
	result, err := sandbox.Run(ctx, sandbox.Command{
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
	})
	if err != nil {
		return verdict{}, err
	}
	if _, reply, ok := strings.Cut(result.Reply, r.Secret); ok {
		var v verdict
		if json.NewDecoder(strings.NewReader(reply)).Decode(&v.Result) == nil && v.ID == e.ID && len(v.Criteria) == len(e.Criteria) {
			if slices.ContainsFunc(v.Criteria, func(c check.Outcome) bool { return c.TimedOut }) {
				v.flag = TimedOut
			}
			return v, nil
		}
	}
	if result.Reply == "" && result.Exceeded == "" && strings.Contains(result.Output, harnessPath+".init") {
		return verdict{}, fmt.Errorf("the program that checks answers cannot start here:\n%s", result.Output)
	}
	return j.sheet.explainCrash(e, result, limits), nil
}
