package review_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

func TestEachStateOfThePagePassesAxe(t *testing.T) {
	const id = "01-q1a-ii"
	f := newFolder(t, 0)
	slip := "$$\\nabla \\mathrm{Dev} = 2I^2 (C w - 1)$$\n\nSo $w = -C^{-1} 1$."
	for i := range 2 {
		f.put(i+1, gradebook.Answer{Text: "func Wide() { /* " + strings.Repeat("wide ", 80) + "*/ }\n\n$x^2$"})
		e := must(f.Entry(key(i + 1)))
		e.Answers[id] = gradebook.Answer{Text: slip + strings.Repeat("\n\nA long answer.", 40)}
		e.Notebook = must(f.KeepBytes("a.ipynb", must(f.Chapter(chapter).Notebook(course.Sheet).Bytes())))
		f.Read(e, must(f.Work(e)))
		must(0, f.Put(e))
	}
	must(0, f.Put(&gradebook.Entry{Key: key(3), Unreadable: "it is cut short"}))
	address, kill := f.serve()
	p := open(t, address)
	check := func(state, scheme string) {
		must(chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		}))
		for _, fault := range p.Axe() {
			t.Errorf("%s, %s: %s", state, scheme, fault)
		}
	}
	p.press("]")
	p.shows("#checker", "Item 1")
	p.enter("2cMind the sign of $w$.\r")
	p.shows("#preview", "Mind the sign")
	check("an answer with suggestions", "dark")
	check("an answer with suggestions", "light")
	p.press("w")
	p.shows("#files", "Cell 2")
	check("the whole notebook", "light")
	p.press("?")
	check("the keys", "light")
	p.press(kb.Escape)
	p.click("the relative variance")
	p.shows("#answer", "Wide")
	kill()
	p.shows("#alerts", "new address")
	check("code, with the server gone", "dark")

	must(f.Publish())
	p.Open("file://" + filepath.Join(f.Dir, gradebook.FeedbackPath(key(1).Student)))
	p.shows("mjx-container", "")
	check("the feedback", "light")
}
