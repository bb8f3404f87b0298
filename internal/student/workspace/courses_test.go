package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sheetSaying(words string) string {
	return `{"nbformat": 4, "cells": [{"source": "` + words + `"}], "metadata": {"crib": {"course": "stats"}}}`
}

// released returns a release, made in the given year, of one chapter and the assignment that sets it.
func released(year int, number, words string) map[string][]byte {
	return map[string][]byte{
		"course.json": fmt.Appendf(nil, `{"format": 1, "id": "stats", "title": "S", "released": {"at": "%d-01-01T00:00:00Z", "partial": true},
			"assignments": [{"id": "ps%s", "items": ["%[2]s-why"]}]}`, year, number),
		"solutions/src/" + number + "-a.md":  []byte("# " + words + "\n::: written " + number + "-why 5\n:::\n"),
		"exercises/" + number + "-a.ipynb":   []byte(sheetSaying(words)),
		"pkg/check/ch" + number + "/code.go": []byte(words),
		"data/rain.csv":                      []byte(words),
	}
}

func TestReleasesCombineAndKeepTheStudentsWork(t *testing.T) {
	w := must(At(t.TempDir()))
	builtIn := edition("one", "")
	text := func(name string) string { return string(must(os.ReadFile(filepath.Join(w.Dir, name)))) }
	state := func() (s string) {
		c := must(w.Courses(builtIn))[0]
		for _, ch := range c.Chapters {
			s += ch.Title + " "
		}
		for _, a := range c.Assignments {
			s += a.ID + " "
		}
		return s + fmt.Sprint(len(must(os.ReadDir(filepath.Join(w.Dir, ".crib/courses/stats")))))
	}
	must(w.Update(builtIn))
	theirs := text("exercises/01-a.ipynb")
	must(w.Add(builtIn, released(2030, "01", "first")))
	if err := os.WriteFile(filepath.Join(w.Dir, "stats/exercises/01-a.ipynb"), []byte("my work"), 0o666); err != nil {
		t.Fatal(err)
	}
	must(w.Add(builtIn, released(2031, "02", "second")))
	if got := state(); got != "first second ps01 ps02 2" {
		t.Errorf("after the second sheet: %s", got)
	}
	for range 2 {
		must(w.Add(builtIn, released(2032, "01", "mended")))
		if !must(w.Add(builtIn, released(2030, "01", "first"))).Superseded {
			t.Error("an old release was taken for new")
		}
	}
	if got := state(); got != "mended second ps02 ps01 2" {
		t.Errorf("after the mended sheet: %s", got)
	}
	got := []string{text("stats/exercises/01-a.ipynb"), text("stats/exercises/01-a.new.ipynb"), text("stats/data/rain.csv"), text("exercises/01-a.ipynb")}
	if strings.Join(got, "|") != "my work|"+sheetSaying("mended")+"|mended|"+theirs || len(must(os.ReadDir(filepath.Join(w.Dir, "stats/exercises")))) != 3 {
		t.Errorf("the files hold %q", got)
	}
	backup := must(w.Reset(must(w.Courses(builtIn))[0].Chapters[0]))
	if !strings.HasPrefix(backup, "backups/stats/") || text(backup) != "my work" || text("stats/exercises/01-a.ipynb") != sheetSaying("mended") {
		t.Errorf("reset kept the work in %s", backup)
	}
}

func TestADamagedReleaseIsNamedAndCanBeAddedAgain(t *testing.T) {
	w, builtIn := must(At(t.TempDir())), edition("one", "")
	must(w.Add(builtIn, released(2030, "01", "first")))
	if err := os.Truncate(must(filepath.Glob(filepath.Join(w.Dir, ".crib/courses/stats/*")))[0], 10); err != nil {
		t.Fatal(err)
	}
	if _, err := w.Courses(builtIn); err == nil || !strings.Contains(err.Error(), "add its release again") {
		t.Errorf("got %v", err)
	}
	must(w.Update(builtIn))
	must(w.Add(builtIn, released(2030, "01", "first")))
	if len(must(w.Courses(builtIn))) != 1 {
		t.Error("the course is not back")
	}
}
