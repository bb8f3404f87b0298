package answer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/internal/gotool"
)

// edition returns the chapter with the criteria that this Grader tests: in practice, only the public ones.
func (g *Grader) edition(ch *course.Chapter) (*course.Chapter, error) {
	edition := *ch
	edition.Exercises = nil
	for _, e := range ch.Exercises {
		own := *e
		if g.tools.options.Practice {
			own.Info = e.Public()
		} else if e.HiddenMarks > 0 || e.Declared != nil && e.Declared.Released {
			return nil, fmt.Errorf("%s cannot be marked from a release, which lacks its worked answer and hidden criteria: use the course's own folder", e.ID)
		}
		edition.Exercises = append(edition.Exercises, &own)
	}
	return &edition, nil
}

// remote reports whether the answer's process only returns outputs, which this one judges.
func (j *job) remote(e *course.Exercise) bool { return e.Declared != nil && !j.tools.options.Practice }

// Sheet returns the Go of a chapter's exercises.
func (g *Grader) Sheet(ch *course.Chapter) declare.Sheet {
	sheet := declare.Sheet{Known: g.known}
	for _, given := range ch.Given {
		sheet.Cells = append(sheet.Cells, declare.Source{Text: given, File: course.Solution.Source(ch.Name) + ", in a given cell", Line: 1})
	}
	for _, e := range ch.Exercises {
		sheet.Cells = append(sheet.Cells, Worked(e))
		if e.Declared != nil {
			sheet.Specs = append(sheet.Specs, e.Declared)
		}
	}
	return sheet
}

// Worked returns an exercise's worked answer, with its place.
func Worked(e *course.Exercise) declare.Source {
	file, line, _ := strings.Cut(e.At, ":")
	opening, _ := strconv.Atoi(line) // a place is only for messages
	return declare.Source{Text: e.Solution, File: file, Line: opening + 1}
}

// Reference builds the reference of a chapter that has declared exercises.
func (g *Grader) Reference(ctx context.Context, ch *course.Chapter) (*declare.Reference, error) {
	return g.Sheet(ch).Build(ctx, g.tools.Toolchain, func(paths []string) (gotool.Exports, error) { return g.tools.prepare(ctx, paths, nil) })
}

// declared is what a chapter's declared exercises are marked against, for one seed.
type declared struct {
	*declare.Reference
	seed    uint64
	records []*declare.Record
}

func (d *declared) record(id string) *declare.Record {
	return d.records[slices.IndexFunc(d.records, func(r *declare.Record) bool { return r.Spec.ID == id })]
}

// references keeps the latest of each chapter, by its first declared exercise, so that a class costs one run of the worked answers.
type references struct {
	sync.Mutex
	latest map[*declare.Spec]*declared
	asked  sync.Map // those whose packages have been asked for
}

// needs lists the packages that checking will need, so that one run of the go command can prepare them with the notebook's.
func (j *job) needs() (paths []string) {
	for _, e := range j.chapter.Exercises {
		paths = append(paths, j.testers(e)...)
	}
	if i := slices.IndexFunc(j.chapter.Exercises, j.remote); i >= 0 {
		if _, done := j.references.asked.LoadOrStore(j.chapter.Exercises[i].Declared, true); !done {
			paths = append(paths, j.Sheet(j.chapter).Needs()...)
		}
	}
	return paths
}

// prepareDeclared finds the reference's results, if any of the units needs them. Only package serve goes into the job's folder.
func (j *job) prepareDeclared(ctx context.Context, units []*unit) (err error) {
	if j.declared != nil || !slices.ContainsFunc(units, func(u *unit) bool { return j.remote(u.exercise) }) {
		return nil
	}
	j.references.Lock()
	defer j.references.Unlock()
	key := j.chapter.Exercises[slices.IndexFunc(j.chapter.Exercises, j.remote)].Declared
	d := j.references.latest[key]
	if d == nil || d.seed != j.seed {
		fresh := &declared{seed: j.seed}
		if d != nil {
			fresh.Reference = d.Reference
		} else if fresh.Reference, err = j.Reference(ctx, j.chapter); err != nil {
			return err
		}
		if fresh.records, err = fresh.Fresh(ctx, j.seed); err != nil {
			return err
		}
		d, j.references.latest[key] = fresh, fresh
	}
	j.declared = d
	return os.WriteFile(filepath.Join(j.dir, "serve.a"), d.Serve, 0o600)
}
