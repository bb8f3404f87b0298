package answer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/pkg/check"
)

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
	var imports []string
	var runnable []*unit
	for _, u := range units {
		if u.Refusal != "" {
			u.verdict = failed(u.exercise, Refused, u.Refusal)
			continue
		}
		runnable, imports = append(runnable, u), slices.Concat(imports, u.Imports, j.testers(u.exercise))
	}
	if len(runnable) == 0 {
		return nil
	}
	if err := j.prepareDeclared(ctx, runnable); err != nil {
		return err
	}
	if j.declared != nil {
		imports = append(imports, j.declared.Imports...)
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

// ChecksOf returns the packages that hold an exercise's check: the public one, and then perhaps the hidden.
func ChecksOf(ch *course.Chapter, e *course.Exercise) []string {
	if len(e.Criteria) > len(e.Public().Criteria) {
		return []string{ch.ChecksPath(), ch.ChecksPath() + "/" + course.HiddenPackage}
	}
	return []string{ch.ChecksPath()}
}

// testers returns the checks that an answer is linked with. The answer to a declared exercise is marked with none.
func (j *job) testers(e *course.Exercise) []string {
	if j.remote(e) {
		return nil
	}
	return ChecksOf(j.chapter, e)
}

// compile compiles the group. If a group of one fails, that is its verdict.
func (j *job) compile(ctx context.Context, group []*unit) (bool, error) {
	// An import belongs to its file, so the student's files cannot name these.
	imports, main := map[string]string{"_harness": harnessPath}, "func main() { _harness.Run(map[string]_harness.Answer{\n"
	var parts []part
	for _, u := range group {
		main += fmt.Sprintf("%s%q: {Func: %s,", u.Parts[0].lineDirective(), u.exercise.ID, u.exercise.Func)
		if j.remote(u.exercise) {
			imports["_serve"], main = declare.ServePath, main+"Call: _serve.Call"
		}
		for i, path := range j.testers(u.exercise) {
			// To name the exercise itself would have its methods compiled again.
			field, list := []string{"Check", "Hidden"}[i], "Exercises"
			if u.exercise.Declared != nil {
				list = "Declared"
			}
			imports["_"+field], main = path, main+fmt.Sprintf("%s: _%[1]s.%s,", field, list)
		}
		main, parts = main+"},\n", append(parts, u.Parts...)
	}
	for name, path := range imports {
		main = fmt.Sprintf("import %s %q\n%s", name, path, main)
	}
	main = "package main\n" + main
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
