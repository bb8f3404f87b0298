package solutions_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/formula"
)

// asReleased returns the course, and what it would be without its secrets. No lecturer's course is as varied as this one.
func asReleased(t *testing.T) (whole, released *course.Course) {
	t.Helper()
	whole, _ = load(t)
	files, err := whole.Public(whole.Chapters, nil, time.Now())
	if err == nil {
		released, err = course.Load(course.InMemory(files))
	}
	if err != nil {
		t.Fatal(err)
	}
	return whole, released
}

func TestAReleaseLaysOutTheSameSheets(t *testing.T) {
	whole, released := asReleased(t)
	for i, ch := range whole.Chapters {
		if !reflect.DeepEqual(ch.Notebook(course.Sheet), released.Chapters[i].Notebook(course.Sheet)) {
			t.Errorf("%s is laid out otherwise from its released source", ch.Name)
		}
	}
}

// A release lacks the hidden items of let blocks. That may leave a line unchecked, but must never cross a true one.
func TestAReleaseCrossesNoRightAnswer(t *testing.T) {
	need.Time(t)
	_, released := asReleased(t)
	held := 0
	for _, ch := range released.Chapters[1:4] {
		for _, a := range readWrittenAnswers(t, ch) {
			if a.Kind != "right" {
				continue
			}
			report := ch.Question(a.Question).Check(a.Text, nil)
			held += report.Count(formula.Holds)
			if i := slices.IndexFunc(report.Relations, func(r formula.Relation) bool { return r.Verdict == formula.Fails }); i >= 0 {
				t.Errorf("%s has a cross on line %d: %s", a.ID, report.Relations[i].Line, report.Relations[i].Why)
			}
		}
	}
	if held == 0 {
		t.Error("nothing was checked")
	}
}
