package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/browser"
)

func TestThePageCountsAnAssignmentAlone(t *testing.T) {
	dir, second := t.TempDir(), must(theCourse.Find("2"))
	other := second.Questions[0]
	must(0, os.WriteFile(filepath.Join(dir, course.DescriptionFile), []byte(`{"format": 1, "id": "ours", "title": "Ours", "assignments": [
		{"id": "ps1", "title": "Sheet 1", "items": [{"id": "crib/`+question+`", "weight": 0.5}, "crib/`+exercise+`", "crib/`+other.ID+`"]}]}`), 0o600))
	c := must(course.Open(dir, theCourse.Files))
	f := folder{must(gradebook.Syllabus{Course: c, Assignment: c.Assignments[0]}.Create(t.TempDir())), t}
	f.put(1, gradebook.Answer{Text: "$x^2$"})
	f.put(2, gradebook.Answer{Text: "$y^2$"})
	there := gradebook.Key{Student: key(1).Student, Chapter: second.Name}
	must(0, f.Put(&gradebook.Entry{Key: there}))
	must(f.SetMark(there, other.ID, gradebook.Mark{Points: new(1.0), Answer: gradebook.Answer{}.Digest()}))

	address, _ := f.serve("CRIB_TEST_COURSE=" + dir)
	p := open(t, address)
	p.shows("#assignment", "Sheet 1")
	p.shows("#weight", "weight 0.5")
	if n := browser.Eval[int](p.Page, `document.querySelectorAll("#questions button").length`); n != 2 {
		t.Errorf("the page lists %d items", n)
	}
	p.enter("12")
	p.shows("#total", "This chapter 10 / 25; in all 11 / "+gradebook.Number(new(float64(25+other.Marks()))))
	f.holds(gradebook.TableFile, ",ps1,11,")
	browser.Eval[bool](p.Page, `!!(location.search = "chapter=" + %s)`, second.Name)
	p.shows("#unreadable", "1 missing notebook")
}
