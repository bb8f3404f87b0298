package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

func TestTwoCoursesWithAChapterOne(t *testing.T) {
	t.Setenv("CRIB_WORKSPACE", t.TempDir())
	builtIn, err := course.Load(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	own, err := course.Load(course.InMemory(map[string][]byte{
		"course.json":             []byte(`{"format": 1, "id": "stats", "title": "S"}`),
		"solutions/src/01-own.md": []byte("# Own\n::: written 01-why\nSo.\n:::\n::: scheme\n- 1: it\n:::\n"),
	}))
	if err != nil {
		t.Fatal(err)
	}
	courses := library{builtIn, own}
	for name, want := range map[string]string{
		"1":                            "say crib/01-monte-carlo-weights or stats/01-own",
		"2":                            "02-metropolis-hastings",
		"own":                          "stats/01-own",
		"Stats/1":                      "stats/01-own",
		"crib/01":                      "01-monte-carlo-weights",
		"stats/2":                      "the chapters are stats/01-own",
		"other/1":                      "crib add",
		"stats/exercises/01-own.ipynb": "stats/01-own",
		"exercises/01-own.ipynb":       "there is no chapter",
	} {
		if ch, err := courses.chapter(name); err != nil && (!strings.Contains(want, " ") || !strings.Contains(err.Error(), want)) || err == nil && ch.Key() != want {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	for want, ch := range map[*course.Course]*course.Chapter{own: own.Chapters[0], builtIn: builtIn.Chapters[1]} {
		nb := ch.Notebook(course.Sheet)
		for _, nb.Metadata.Crib = range []*notebook.Stamp{nb.Metadata.Crib, nil} {
			if got, err := courses.recognise(nb); got != want {
				t.Errorf("%s with the stamp %v was not recognised: %v", ch.Key(), nb.Metadata.Crib, err)
			}
		}
	}
	if got, _ := courses.recognise(&notebook.Notebook{Metadata: notebook.Metadata{Crib: &notebook.Stamp{Chapter: "01-own"}}}); got != builtIn {
		t.Error("a stamp that names no course is the built-in one's")
	}
}
