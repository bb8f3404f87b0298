package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/sample"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

const markChapter = "01"

// Each side reports 1 or 0 for each student's each code answer, since nbgrader gives no part marks.
var markRow = row{
	name: "mark", peerName: "nbgrader", size: 30, unit: "notebooks", warmUps: 1, runs: 3, slowPeer: true,
	ours: func(b *bench, students int) (side, error) {
		crib, c, ch, err := b.marking()
		return func(turn int) (outcome, error) {
			dir := filepath.Join(b.scratch, fmt.Sprint("class-", turn))
			ids, err := b.submit(dir, ch, students, turn)
			if err != nil {
				return outcome{}, err
			}
			out := filepath.Join(dir, "marks")
			_, seconds, err := timed(b.command(crib, "mark", filepath.Join(dir, "submitted"), "--out", out))
			if err != nil {
				return outcome{}, err
			}
			passed, err := verdicts(out, c, ch, ids)
			return outcome{seconds, passed}, err
		}, err
	},
	peer: func(b *bench, students int) (side, error) {
		crib, _, ch, err := b.marking()
		if err != nil {
			return nil, err
		}
		dir := filepath.Join(b.scratch, "nbgrader")
		if _, _, err := timed(b.command(crib, "nbgrader", dir, "--chapter", ch.Name)); err != nil {
			return nil, err
		}
		ids, err := b.submit(dir, ch, students, 0)
		if err != nil {
			return nil, err
		}
		peers, err := b.peers()
		if err != nil {
			return nil, err
		}
		var checks []string
		for _, e := range ch.Exercises {
			checks = append(checks, e.ID+"-check")
		}
		return b.python("autograde.py", map[string]any{"folder": dir, "chapter": ch.Name, "students": ids, "checks": checks},
			"PATH="+filepath.Dir(crib)+":"+filepath.Join(peers, "bin")+":"+os.Getenv("PATH"))
	},
	agree: func(ours, peer []float64) (string, error) {
		passed := 0.0
		for i := range ours {
			if ours[i] != peer[i] {
				return "", fmt.Errorf("answer %d of the class has %v from us and %v from nbgrader", i+1, ours[i], peer[i])
			}
			passed += ours[i]
		}
		return fmt.Sprintf("the same %.0f of %d answers pass", passed, len(ours)), nil
	},
}

func (b *bench) marking() (crib string, c *course.Course, ch *course.Chapter, err error) {
	if c, err = course.Load(os.DirFS(b.root)); err != nil {
		return "", nil, nil, err
	}
	if ch, err = c.Find(markChapter); err != nil {
		return "", nil, nil, err
	}
	crib, err = b.crib()
	return crib, c, ch, err
}

// submit writes a class into dir, as nbgrader lays it out, and returns the students' ids.
func (b *bench) submit(dir string, ch *course.Chapter, students, turn int) (ids []string, err error) {
	for i := range students {
		id := fmt.Sprintf("student-%03d", i+1)
		data, err := sample.Undamaged(ch, i, fmt.Sprint(b.salt, turn)).Bytes()
		if err != nil {
			return nil, err
		}
		folder := filepath.Join(dir, "submitted", id, ch.Name)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(folder, ch.Name+".ipynb"), data, 0o666); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func verdicts(dir string, c *course.Course, ch *course.Chapter, ids []string) (passed []float64, err error) {
	book, err := gradebook.Open(dir, c)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		entry, err := book.Entry(gradebook.Key{Student: id, Chapter: ch.Name})
		if err != nil {
			return nil, err
		}
		for _, result := range entry.Code {
			verdict := 0.0
			if result.Status == check.Passed {
				verdict = 1
			}
			passed = append(passed, verdict)
		}
	}
	return passed, nil
}
