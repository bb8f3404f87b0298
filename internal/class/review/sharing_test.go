package review_test

import (
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/testkit/browser"
)

func TestAnEqualMarkIsStillTheOtherTabs(t *testing.T) {
	f := newFolder(t, 3)
	address, _ := f.serve()
	first := open(t, address)
	second, _ := first.another(address)

	// The second tab passes through the first one's mark on the way to its own.
	second.offline(true)
	first.enter("1")
	second.press("1")
	second.offline(false)
	second.shows("#saving", "All saved")
	second.press("2")
	second.shows("#alerts", "another tab saved 10 for item 1. Yours, 20 for items 1 and 2, is not saved")
	f.expect(question, "10")
	second.click("Take theirs")
	second.enter("u") // brings its own back, knowingly
	f.expect(question, "20")

	// It agrees by chance, and then thinks better of it.
	second.offline(true)
	first.enter("jf")
	second.press("jf")
	second.offline(false)
	second.shows("#saving", "All saved")
	second.press("u")
	second.shows("#toast", "Not undone")
	f.expect(question, "20", "30")
}

func TestLostRepliesAreToldFromOtherTabs(t *testing.T) {
	f := newFolder(t, 2)
	address, _ := f.serve()
	first := open(t, address)
	second, _ := first.another(address)

	first.loseReplies()
	first.press("1")
	f.await(question, "10")
	first.shows("#saving", "1 change not saved")
	first.press("2")
	first.offline(false)
	first.shows("#saving", "All saved")
	f.expect(question, "20")

	// Its save arrives, and is replaced before it hears so.
	first.loseReplies()
	first.press("cMine.\r")
	f.await(question, "20 Mine.")
	first.offline(true)
	second.shows("#changed", "Mine.")
	second.enter("s3")
	first.offline(false)
	first.shows("#alerts", "another tab saved 30")
	f.expect(question, "30 Mine.")
}

func TestAnotherMarkersWorkShowsAsItComes(t *testing.T) {
	f := newFolder(t, 4)
	address, _ := f.serve()
	p := open(t, address)
	elsewhere := func(student int, points float64, comment string) {
		e := must(f.Entry(key(student)))
		must(f.SetMark(e.Key, question, gradebook.Mark{Points: &points, Comment: comment, Answer: e.Answers[question].Digest()}))
	}
	elsewhere(2, 5, "")
	elsewhere(1, 7, "Theirs.")
	p.shows("#questions small", "2/4")
	p.shows("#changed", "Another tab has just saved 7 (“Theirs.”)")

	// A key that was already on its way down does not replace it.
	p.press("cMine.\rf")
	p.shows("#alerts", "Yours, 30 (“Mine.”), is not saved")
	p.shows("#answer", "Answer number 3")
	f.expect(question, "7 Theirs.", "5")
	p.click("Mine, with their comment")
	p.shows("#saving", "All saved")
	f.expect(question, "30 Theirs.\nMine.", "5")

	// Late work, and a late student, arrive while an answer is being read.
	f.put(3, gradebook.Answer{Text: "Second thoughts"})
	f.put(0, gradebook.Answer{Text: "Late"})
	p.shows("#changed", "A new version")
	p.shows("#place", "4 of 5")
	p.shows("#answer", "Answer number 3")
	p.enter("1")
	if s := must(f.Rows())[3].Answers[question]; !s.Changed() || *s.Mark.Points != 10 {
		t.Errorf("a mark for the old answer was taken for the new one: %+v", s)
	}
	p.press("s")
	p.shows("#answer", "Second thoughts")
	p.shows("#changed", "has changed since it was marked")

	// The work is found to be someone else's.
	if err := f.Remove(key(3)); err != nil {
		t.Fatal(err)
	}
	p.press("2")
	p.shows("#alerts", "could not be saved")
	p.click("Discard")
	p.enter("j")
	p.shows("#place", "4 of 4")
	p.shows("#answer", "Answer number 4")
}

func TestAnEditedSchemeReachesAnOpenPage(t *testing.T) {
	f := newFolder(t, 3)
	address, kill := f.serve()
	p := open(t, address)
	ticked := func(want string) {
		t.Helper()
		p.Wait(`[...document.querySelectorAll("#scheme button")].map(b => b.ariaChecked == "true" ? "x" : "-").join("") == %s`, want)
	}
	p.enter("1j12j")
	kill()
	p.press("1") // is held, and reaches a server that has another scheme
	_, kill = f.serve("CRIB_TEST_SCHEME=reversed")
	p.shows("#alerts", "The course has been edited")
	p.shows("#saving", "All saved")
	ticked("--x")
	p.press("k")
	ticked("-xx")

	kill()
	_, kill = f.serve("CRIB_TEST_SCHEME=reworded")
	p.shows("#changed", "given 20 of 30 before the scheme was edited")
	p.shows("#questions small", "0/3")
	p.enter("cGood.\r")
	p.click("Keep every mark")
	p.shows("#questions small", "3/3")
	p.shows("#saving", "All saved")
	ticked("xx-")

	kill()
	f.serve("CRIB_TEST_SCHEME=shortened")
	p.shows("#most", "/ 15")
	p.enter("y")
	p.shows("#questions small", "0/3")
	p.enter("ky")
	p.shows("#questions small", "1/3")
	f.holds(gradebook.TableFile, "student-002,"+chapter+",partial")
	if got := browser.Eval[string](p.Page, `document.getElementById("comment").value`); got != "Good." {
		t.Errorf("the comment became %q", got)
	}
}
