package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// Vet refuses a chapter in which a worked answer loses marks, a starter earns any, or a known wrong answer earns them all.
// It warns of what else makes a check weak, such as mutants that survive. Each message starts with its file and line.
// The module in moduleDir must hold what [Generate] gives.
func Vet(ctx context.Context, moduleDir string, chapter *course.Chapter) (warnings []string, err error) {
	if len(chapter.Exercises) == 0 {
		return nil, nil
	}
	v := &vetting{chapter: chapter, moduleDir: moduleDir}
	if v.marker, err = answer.New(ctx, moduleDir, answer.Options{}); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{v.declared, v.worked, v.starters, v.samples, v.mutants} {
		if err := errors.Join(step(ctx), errors.Join(v.refusals...)); err != nil {
			return v.warnings, err
		}
	}
	return v.warnings, nil
}

// The seeds of marking that a chapter is tried on.
var seeds = []uint64{1, 2, 3}

type vetting struct {
	chapter   *course.Chapter
	moduleDir string
	marker    *answer.Grader

	warnings []string
	refusals []error
}

func (v *vetting) warn(at, format string, args ...any) {
	v.warnings = append(v.warnings, at+": "+fmt.Sprintf(format, args...))
}

func (v *vetting) refuse(at, format string, args ...any) {
	v.refusals = append(v.refusals, errors.New(at+": "+fmt.Sprintf(format, args...)))
}

// Answered returns the chapter's solutions, with other code for the exercises whose ids are in answers.
func Answered(chapter *course.Chapter, answers map[string]course.Sample) *notebook.Notebook {
	nb := chapter.Notebook(course.Solution)
	for i, cell := range nb.Cells {
		if sample, ok := answers[cell.ID]; ok {
			nb.Cells[i].Source = notebook.Text(sample.Code)
		}
	}
	return nb
}

// worked tries the worked answers as a student's check does, and as marking does.
func (v *vetting) worked(ctx context.Context) error {
	practice, err := answer.New(ctx, v.moduleDir, answer.Options{Practice: true})
	if err != nil {
		return err
	}
	for _, seed := range []uint64{check.PracticeSeed, seeds[0], seeds[1]} {
		grader := v.marker
		if seed == check.PracticeSeed {
			grader = practice
		}
		report, err := grader.Check(ctx, v.chapter, Answered(v.chapter, nil), seed)
		if err != nil {
			return err
		}
		for i, r := range report.Results {
			e := v.chapter.Exercises[i]
			if r.Status != check.Passed {
				v.refuse(e.At, "the worked answer of %s loses marks\n%s", e.ID, r.Details())
			} else if told, hidden := r.HiddenMarks, e.Public().HiddenMarks; grader == practice && told != hidden {
				v.refuse(e.At, "%s has %d hidden marks, but its public check says HiddenMarks: %d", e.ID, hidden, told)
			}
		}
		if v.refusals != nil {
			break
		}
	}
	return nil
}

// starters tries each starter, touched so that it counts as an attempt.
func (v *vetting) starters(ctx context.Context) error {
	touched := map[string]course.Sample{}
	for _, e := range v.chapter.Exercises {
		touched[e.ID] = course.Sample{Code: strings.ReplaceAll(e.Starter, `panic("`+check.Stub, `_ = 0; panic("`+check.Stub)}
	}
	report, err := v.marker.Check(ctx, v.chapter, Answered(v.chapter, touched), seeds[1])
	if err != nil {
		return err
	}
	for i, r := range report.Results {
		e := v.chapter.Exercises[i]
		if earned, _ := r.Marks(); earned > 0 {
			v.refuse(e.At, "the starter of %s earns %d marks: move more of the answer between BEGIN SOLUTION and END SOLUTION\n%s", e.ID, earned, r.Details())
		} else if slices.ContainsFunc(report.Flags, func(f answer.Flag) bool { return f.Exercise == e.ID && f.Kind == answer.DoesNotCompile }) {
			v.warn(e.At, "the starter of %s does not compile\n%s", e.ID, r.Message)
		}
	}
	return nil
}
