package gradebook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
)

func TestTheTableOfQuestions(t *testing.T) {
	b := newBook(t)
	ada, bo := put(t, b, "ada", "x"), put(t, b, "bo", "x")
	give := func(e *gradebook.Entry, id string, m gradebook.Mark) {
		m.Answer = e.Answers[id].Digest()
		must(b.SetMark(e.Key, id, m))
	}
	give(ada, "01-q1a-i", gradebook.Mark{Points: new(20.0), Ticks: []bool{true, false, true}, Comment: "=1, \"not\" 0\nSee above."})
	give(ada, "01-dev", gradebook.Mark{Points: new(9.5), Comment: "a typo"})
	give(bo, "01-q1b", gradebook.Mark{Points: new(4.0)})
	put(t, b, "bo", "late")
	must(b.Publish())
	got := string(must(os.ReadFile(filepath.Join(b.Dir, gradebook.QuestionsFile))))
	for _, want := range []string{
		"student,chapter,question,kind,status,mark,max,items_met,comment,name",
		"ada," + chapter + `,01-q1a-i,written,marked,20,30,1 3,"'=1, ""not"" 0` + "\n" + `See above.",`,
		"ada," + chapter + ",01-q1b,written,waiting,,40,,,",
		"ada," + chapter + ",01-dev,code,overridden,9.5,10,,a typo,",
		"bo," + chapter + ",01-q1b,written,answer changed,,40,,,",
		"bo," + chapter + ",01-dev,code,checked,3,10,,,",
	} {
		if !strings.Contains(got, want+"\n") {
			t.Errorf("%s is missing from\n%s", want, got)
		}
	}
}
