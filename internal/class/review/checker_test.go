package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
)

func TestSuggestionsWaitForAPersonAndOneCommentServesASlip(t *testing.T) {
	const id = "01-q1a-ii" // the gradient, and the weights, for 5 each
	f := newFolder(t, 0)
	for i, text := range []string{
		"$$\\nabla \\mathrm{Dev} = 2I^2 (C w - 1)$$\n\nSo $w = -C^{-1} 1$.",
		`We have $w^T 1 = 1^T w$, which is true but idle.`,
		`The minimum is at $\mathbf w = -\mathbf C^{-1} \mathbf 1$.`,
	} {
		e := &gradebook.Entry{Key: key(i + 1), Answers: map[string]gradebook.Answer{id: {Text: text}, question: {Text: "$x^2$"}}}
		f.Read(e, must(f.Work(e)))
		if err := f.Put(e); err != nil {
			t.Fatal(err)
		}
	}
	address, _ := f.serve()
	p := open(t, address)
	p.press("]")
	p.shows("#checker", "Item 1, on line 1")
	p.shows("#checker", "The same slip is in 1 other answer")
	p.shows("#answer .verdicts", "1 holds, 1 fails")
	f.expect(id, "", "", "")

	p.enter("acMind the sign.\r")
	p.enter("d")
	f.expect(id, "5 Mind the sign.", "", "Mind the sign.")
	p.enter("g")
	p.shows("#place", "3 of 3")
	p.press("k")
	p.shows("#answer", "true but idle")
	p.enter("a")
	p.shows("#toast", "Nothing is suggested")
	p.enter("u")
	f.expect(id, "5 Mind the sign.", "", "")

	must(f.Publish())
	if page := string(must(os.ReadFile(filepath.Join(f.Dir, gradebook.FeedbackPath(key(1).Student))))); !strings.Contains(page, `\checkmark`) || !strings.Contains(page, "left side is") {
		t.Error("the feedback lacks the tick, or the counterexample")
	}
}
