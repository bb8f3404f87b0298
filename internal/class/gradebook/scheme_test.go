package gradebook_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

const edited = "01-q1a-i"

func TestAMarkKeepsItsMeaningUnderAnyEdit(t *testing.T) {
	b := newBook(t)
	k := put(t, b, "ada", "x").Key
	q := b.Chapter(chapter).Question(edited)
	rng := rand.New(rand.NewPCG(1, 2))
	someScheme := func() (s []course.Item) {
		for _, i := range rng.Perm(3)[:2+rng.IntN(2)] {
			s = append(s, course.Item{Marks: 5 + 5*(rng.IntN(6)/5), Text: string(rune('a' + i))})
		}
		return s
	}
	stood := 0
	for revision := range 200 {
		before := someScheme()
		given, met := gradebook.Mark{Points: new(0.0), Revision: revision}, map[course.Item]bool{}
		for _, item := range before {
			met[item] = rng.IntN(2) == 0
			if given.Ticks = append(given.Ticks, met[item]); met[item] {
				*given.Points += float64(item.Marks)
			}
		}
		q.Scheme = before
		must(b.SetMark(k, edited, given))

		q.Scheme = someScheme()
		got := must(b.Marks(k))[edited]
		reordered := len(q.Scheme) == len(before) && !slices.ContainsFunc(q.Scheme, func(i course.Item) bool { return !slices.Contains(before, i) })
		if !reordered {
			if got.Points != nil || got.Ticks != nil || got.Outdated.Points != *given.Points {
				t.Fatalf("from %v to %v, the mark is %+v", before, q.Scheme, got)
			}
			continue
		}
		stood++
		for i, item := range q.Scheme {
			if *got.Points != *given.Points || got.Ticks[i] != met[item] {
				t.Fatalf("from %v to %v, the ticks %v became %v", before, q.Scheme, given.Ticks, got.Ticks)
			}
		}
	}
	if stood < 10 || stood > 190 {
		t.Errorf("%d of 200 edits only reordered, which leaves one kind all but untried", stood)
	}
}

func TestAnOutdatedMarkIsKeptAndNotCounted(t *testing.T) {
	b := newBook(t)
	k := put(t, b, "ada", "x").Key
	q := b.Chapter(chapter).Question(edited)
	original := q.Scheme
	must(b.SetMark(k, edited, gradebook.Mark{Points: new(12.0)}))
	q.Scheme = []course.Item{{Marks: 30, Text: "all in one"}}
	if m := must(b.Marks(k))[edited]; m.Points == nil {
		t.Error("a typed mark should stand while the maximum does")
	}
	q.Scheme = original[:2]
	m := must(b.Marks(k))[edited]
	m.Comment = "Added later."
	if m = must(b.SetMark(k, edited, m)); m.Points != nil {
		t.Errorf("12 of 30 was taken for %g of 20", *m.Points)
	}
	q.Scheme = original
	if m = must(b.Marks(k))[edited]; gradebook.Number(m.Points) != "12" || m.Comment != "Added later." {
		t.Errorf("with the edit undone, the mark is %+v", m)
	}
}

func TestMarksWithNoRecordOfTheirScheme(t *testing.T) {
	b := newBook(t)
	k := put(t, b, "ada", "x").Key
	must(b.SetMark(k, edited, gradebook.Mark{}))
	for stored, want := range map[string]string{
		`"points": 20, "ticks": [true, false, true]`: "20",
		`"points": 12.5`: "12.5",
		`"points": 37.5`: "",
		`"points": 25, "ticks": [true, false, true]`: "",
		`"points": 20, "ticks": [true, true]`:        "",
	} {
		if err := os.WriteFile(filepath.Join(b.Dir, "marked", "ada+"+chapter+".json"), []byte(`{"`+edited+`": {`+stored+`}}`), 0o644); err != nil {
			t.Fatal(err)
		}
		if m := must(b.Marks(k))[edited]; gradebook.Number(m.Points) != want || (m.Outdated == nil) != (want != "") {
			t.Errorf("%s was read as %+v", stored, m)
		}
	}
}

func TestASaveIsKnownByItsID(t *testing.T) {
	b := newBook(t)
	k := put(t, b, "ada", "x").Key
	for _, c := range []struct {
		save     string
		follows  []string
		conflict bool
		stored   string
		revision int
	}{
		{save: "a1", stored: "a1", revision: 1},
		{save: "a1", stored: "a1", revision: 1},                 // sent again
		{save: "b1", conflict: true, stored: "a1", revision: 1}, // the same mark, from another tab
		{save: "a2", follows: []string{"a1"}, stored: "a2", revision: 2},
		{save: "a1", follows: []string{"a1"}, conflict: true, stored: "a2", revision: 2}, // delayed on its way
	} {
		m, err := b.SetMark(k, edited, gradebook.Mark{Points: new(10.0), Save: c.save}, c.follows...)
		if errors.Is(err, gradebook.ErrConflict) != c.conflict || m.Save != c.stored || m.Revision != c.revision {
			t.Errorf("%+v gave %+v, %v", c, m, err)
		}
	}
}
