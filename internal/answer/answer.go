// Package answer checks the code answers in a saved notebook, without Jupyter.
// Both crib check and crib mark use it.
//
// It works out what the kernel would keep of the notebook (replay.go), and from that
// each way of reading each answer (reading.go, salvage.go). It compiles those with
// the chapter's checks, and runs each in a process of its own (run.go). Nothing
// else in the notebook is run.
package answer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// Options says how answers are built and run.
type Options struct {
	// Confine denies the compiler, the linker and the answers all files and
	// sockets that they do not need. The limits on time and memory always apply.
	Confine bool
	// Practice checks as a check cell does: with no hidden criteria, and a declared exercise on its recorded cases.
	Practice bool
	// Private lists the import paths of the course's packages that students do not get. For their answers, there are no such packages.
	Private []string
}

// A Grader checks notebooks. It is safe for concurrent use.
type Grader struct {
	tools   *toolchain
	known   []string // the packages that a cell finds without an import
	harness []byte

	references references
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
	g := Grader{references: references{latest: map[*declare.Spec]*declared{}}}
	var err error
	if g.tools, err = newToolchain(ctx, moduleDir, options); err != nil {
		return nil, err
	}
	if g.known, err = g.tools.knownPackages(ctx); err != nil {
		return nil, err
	}
	if g.harness, err = g.tools.compileHarness(ctx); err != nil {
		return nil, err
	}
	return &g, nil
}

// Warm downloads and compiles every package that a notebook is likely to import, so that later checks need no network.
func (g *Grader) Warm(ctx context.Context) error {
	_, err := g.tools.prepare(ctx, g.known, nil)
	return err
}

// Check checks each code answer in nb on inputs made from seed. An error is
// never the notebook's fault: the machine failed, or ctx ended. It may be an [*Unsettled].
func (g *Grader) Check(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*Report, error) {
	r, err := g.checkAsItIs(ctx, ch, nb, seed)
	if err == nil {
		err = g.allowForMending(ctx, ch, nb, seed, r)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (g *Grader) checkAsItIs(ctx context.Context, ch *course.Chapter, nb *notebook.Notebook, seed uint64) (*Report, error) {
	dir, err := os.MkdirTemp("", "crib-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "harness.a"), g.harness, 0o600); err != nil {
		return nil, err
	}
	if ch, err = g.edition(ch); err != nil {
		return nil, err
	}
	j := &job{Grader: g, chapter: ch, dir: dir, seed: seed}
	if err := j.open(ctx, nb); err != nil {
		return nil, err
	}
	chosen, err := j.decide(ctx)
	if err == nil {
		err = j.followThrough(ctx, chosen)
	}
	if errors.Is(err, errInterrupted) { // the notebook could not be read
		chosen = map[string]*unit{}
		for _, e := range ch.Exercises {
			chosen[e.ID] = &unit{verdict: interrupted(e)}
		}
	} else if err != nil {
		return nil, err
	}
	return j.report(chosen)
}

// A job checks the answers in one notebook, in a temporary folder.
type job struct {
	*Grader
	chapter *course.Chapter
	query   query
	notes   Flags
	dir     string
	seed    uint64

	declared *declared // once an answer to a declared exercise is to be marked
}

// open takes the Go from nb, and compiles the packages that it may mean.
func (j *job) open(ctx context.Context, nb *notebook.Notebook) (err error) {
	ch, q := j.chapter, &j.query
	ours := proseOf(ch, course.Sheet)
	q.Cells, j.notes = readCells(nb, func(c notebook.Cell) bool { return ours[notebook.Squeeze(c.Source)] || ch.Question(c.Role()) != nil })
	q.HasRoles, q.Given, q.Private = ch.KeepsIDs(nb), ch.Given, j.tools.options.Private
	cells := slices.Clone(q.Cells)
	for _, given := range ch.Given {
		cells = append(cells, newCell(given))
	}
	for _, e := range ch.Exercises {
		q.Tasks = append(q.Tasks, &task{ID: e.ID, Func: e.Func, Avoid: e.Avoid, Starter: e.Starter, Solution: e.Solution})
		cells = append(cells, newCell(e.Solution))
	}
	q.Packages, err = j.shelve(ctx, cells, j.needs())
	return err
}

// report gathers the verdicts on the units that count.
func (j *job) report(chosen map[string]*unit) (*Report, error) {
	r := &Report{Notes: j.notes, Code: map[string]string{}}
	var verdicts Flags
	var unsettled []string
	for _, e := range j.chapter.Exercises {
		u := chosen[e.ID]
		if u == nil {
			result := e.Unchecked(check.NotAttempted, "")
			if !slices.ContainsFunc(j.query.Cells, func(c *cell) bool { return c.Scope()[e.Func] != nil }) {
				result.Message = fmt.Sprintf("No cell declares %s. Keep that name, and declare it above any %%%% line.", e.Func)
				r.Notes.add(Flag{Kind: Missing, Exercise: e.ID, Name: e.Func})
			}
			r.Results = append(r.Results, result)
			continue
		}
		v, notes := u.verdict, u.Flags
		if v.Status != check.Passed {
			notes = slices.Concat(notes, u.Doubts)
		}
		for _, note := range notes {
			note.Exercise = e.ID
			r.Notes.add(note)
		}
		if v.Status == check.NotAttempted {
			v.flag = Unfinished
		}
		verdicts.add(Flag{Kind: v.flag, Exercise: e.ID})
		if v.flag == Interrupted {
			unsettled = append(unsettled, e.ID)
		}
		if u.Copied {
			r.Copied = append(r.Copied, e.ID)
		}
		r.Results, r.Code[e.ID] = append(r.Results, v.Result), u.Code
	}
	if r.Flags = slices.Concat(r.Notes, verdicts); unsettled != nil {
		return nil, &Unsettled{unsettled, r}
	}
	return r, nil
}
