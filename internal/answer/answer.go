// Package answer checks the code answers in a saved notebook, without Jupyter.
// Both crib check and crib mark use it.
//
// It takes each answer with the declarations that it needs, compiles them with
// the chapter's checks, and runs each answer in a process of its own. Nothing
// else in the notebook is run.
package answer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// Options says how answers are built and run.
type Options struct {
	// Confine denies the compiler, the linker and the answers all files and
	// sockets that they do not need. The limits on time and memory always apply.
	Confine bool
}

// A Grader checks notebooks. It is safe for concurrent use.
type Grader struct {
	tools   *toolchain
	allowed allowList
	harness []byte
}

// A Report is what checking one notebook found.
type Report struct {
	Results []check.Result // in the order of the chapter's exercises
	Flags   Flags          // what a person may want to look at
	Notes   Flags          // those of the flags that say how the answers were found
	Copied  []string       // the ids of answers that are the published solution verbatim
	// Code holds each attempt by its exercise's id, with the student's own declarations that it reaches.
	Code map[string]string
}

// New returns a Grader that takes the course's packages from the module in moduleDir.
func New(ctx context.Context, moduleDir string, options Options) (*Grader, error) {
	if options.Confine {
		if err := sandbox.Available(); err != nil {
			return nil, err
		}
	}
	var (
		g   Grader
		err error
	)
	if g.allowed, err = allowedPackages(moduleDir); err != nil {
		return nil, err
	}
	if g.tools, err = newToolchain(ctx, moduleDir, options); err != nil {
		return nil, err
	}
	if g.harness, err = g.tools.compileHarness(ctx); err != nil {
		return nil, err
	}
	return &g, nil
}

// Warm downloads and compiles every package that an answer may import, so that later checks need no network.
func (g *Grader) Warm(ctx context.Context) error {
	_, err := g.tools.prepare(ctx, g.allowed)
	return err
}

// Check checks each code answer in nb on inputs made from seed. An error is
// never the notebook's fault: the machine failed, or ctx ended.
func (g *Grader) Check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*Report, error) {
	dir, err := os.MkdirTemp("", "crib-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "harness.a"), g.harness, 0o600); err != nil {
		return nil, err
	}
	s := readSheet(ch, nb, g.allowed)
	j := &job{Grader: g, sheet: s, dir: dir, seed: seed}

	var units []*unit
	for _, e := range ch.Exercises {
		if s.attempts[e.Func] != nil {
			u, err := g.plan(ctx, s, e, nil)
			if err != nil {
				return nil, err
			}
			units = append(units, u)
		}
	}
	verdicts, err := j.judge(ctx, units)
	if err != nil {
		return nil, err
	}
	if err := j.followThrough(ctx, units, verdicts); err != nil {
		return nil, err
	}

	report := Report{Notes: slices.Clone(s.flags), Code: map[string]string{}}
	for _, u := range units {
		report.Code[u.exercise.ID] = s.ownCode(u)
	}
	for _, e := range ch.Exercises {
		v, attempted := verdicts[e.ID]
		if !attempted {
			v.Result = e.Unchecked(check.NotAttempted, "")
			if len(s.declared(e.Func)) == 0 {
				v.Message = fmt.Sprintf("No cell declares %s. Keep that name, and declare it above any %%%% line.", e.Func)
			}
		}
		if attempted && v.Status == check.NotAttempted {
			v.flag = Unfinished
		}
		s.flags.add(Flag{Kind: v.flag, Exercise: e.ID})
		if s.copied(e) {
			report.Copied = append(report.Copied, e.ID)
		}
		report.Results = append(report.Results, v.Result)
	}
	report.Flags = s.flags
	return &report, nil
}

// followThrough checks again each failed answer that calls another exercise's
// failed answer, with the worked answer in its place, so that one mistake is
// paid for once.
func (j *job) followThrough(ctx context.Context, units []*unit, verdicts map[string]verdict) error {
	calls := func(caller, callee *course.Exercise) bool {
		i := slices.IndexFunc(units, func(u *unit) bool { return u.exercise == caller })
		return i >= 0 && caller != callee && units[i].meanings[callee.Func] != ""
	}
	var again []*unit
	replaced := map[string][]string{}
	for _, u := range units {
		e := u.exercise
		for _, other := range j.sheet.chapter.Exercises {
			// Two answers that call each other would each be done by the other's worked answer.
			if verdicts[e.ID].Status != check.Passed && verdicts[other.ID].Status != check.Passed && calls(e, other) && !calls(other, e) {
				replaced[e.ID] = append(replaced[e.ID], other.Func)
			}
		}
		if replaced[e.ID] != nil {
			u, err := j.plan(ctx, j.sheet, e, replaced[e.ID])
			if err != nil {
				return err
			}
			again = append(again, u)
		}
	}
	second, err := j.judge(ctx, again)
	for id, v := range second {
		before, _ := verdicts[id].Marks()
		if after, _ := v.Marks(); after >= before {
			names := strings.Join(replaced[id], " and ")
			v.Message = strings.TrimSpace(fmt.Sprintf(
				"%s\nIt was checked with the worked %s in place of yours, which does not pass yet.", v.Message, names))
			verdicts[id] = v
		}
	}
	return err
}
