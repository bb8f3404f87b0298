package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The frozen class has 1001 with 40 for the first four exercises, an override on the last, and 20 and 7.5 for two questions.
func TestAReleasedFolderTakesAnAssignmentAndRemembersIt(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "term")
	at := func(name string) string { return filepath.Join(dir, name) }
	do := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	says := func(words string, args ...string) {
		t.Helper()
		out, err := runOnSources(t, args...)
		if err != nil {
			out += err.Error()
		}
		if !strings.Contains(out, words) {
			t.Fatalf("%q does not say %q:\n%s", args, words, out)
		}
	}
	do(os.CopyFS(dir, os.DirFS(filepath.Join(released, "format-2"))))
	do(os.Mkdir(at("set"), 0o700))
	do(os.WriteFile(at("set/course.json"), []byte(`{"format": 1, "id": "stats101", "title": "Statistics", "assignments": [
		{"id": "ps1", "items": ["crib/01-epsilon", {"id": "crib/01-dev", "weight": 1.5}]},
		{"id": "ps2", "items": ["crib/01-shrunk", "crib/01-q1a-ii"]}]}`), 0o600))
	grades := filepath.Join(top, "grades.csv")
	do(os.WriteFile(grades, []byte("Student,ID,Section,PS1 (8),PS2 (9)\nPoints Possible,,,15,15\nstudenta,1001,A,,\nstudentc,1003,A,,\n"), 0o600))

	mark := []string{"mark", at("submissions.zip"), "--out", at("marks"), "--unconfined"}
	says("--assignment and one of ps1, ps2", append(mark, "--course", at("set"))...)
	says("Assignment ps1: 2 items, for 25 marks", append(mark, "--course", at("set"), "--assignment", "ps1")...)
	says("2 unchanged", mark...)
	says("holds the marks for the assignment ps1", append(mark, "--assignment", "ps2")...)
	if table := contents(t, at("marks/marks.csv")); !strings.Contains(table, "1001,01-monte-carlo-weights,marked,25,25,0,0,25,") {
		t.Errorf("the table is\n%s", table)
	}

	do(os.Rename(dir, dir+" 1"))
	dir += " 1"
	says("1 filled in", "export", at("marks"), grades)
	if filled := contents(t, top, "grades-marked.csv"); !strings.HasSuffix(filled, "studenta,1001,A,15,\nstudentc,1003,A,,\n") {
		t.Errorf("the export is\n%s", filled)
	}
	do(os.Rename(at("set"), at("moved")))
	says("is no longer in "+at("set"), "export", at("marks"), grades)
	says("holds marks for the course stats101, not for crib", "export", at("marks"), grades, "--course", "../..")
	says("1 filled in", "export", at("marks"), grades, "--course", at("moved"))
	says("1 filled in", "export", at("marks"), grades)
}

func TestAReleasedCoursesMarksOpenWhole(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(released, "format-3"))); err != nil {
		t.Fatal(err)
	}
	marks := filepath.Join(dir, "ps1")
	before := contents(t, marks, "marks.csv")
	book, err := openBook(os.DirFS("../.."), marks)
	if err == nil {
		_, err = book.Publish()
	}
	if after := contents(t, marks, "marks.csv"); err != nil || after != before || !strings.Contains(after, "1001,01-less-variance,partial,10,10,,10,") {
		t.Errorf("got %v, and the table\n%s", err, after)
	}
}
