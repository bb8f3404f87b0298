package review_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// key presses one key such as kb.Backspace, which types no character.
func (p tab) key(name string, times int) {
	p.Do(chromedp.KeyEvent(strings.Repeat(name, times)))
}

// holdDown presses a key, and lets it repeat.
func (p tab) holdDown(r rune) {
	for i := range 4 {
		down := kb.Encode(r)[0]
		down.Text, down.AutoRepeat = string(r), new(i > 0)
		must(chromedp.Call(p.Context, input.DispatchKeyEvent, *down))
	}
}

// mouse clicks some times in one place, as the system reports a double or triple click.
func (p tab) mouse(selector string, times int64) {
	at := browser.Eval[[2]float64](p.Page, `{ const e = document.querySelector(%s); e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2] }`, selector)
	for i := range times {
		p.Do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(int(i+1))))
	}
}

func TestWhatIsTypedOutlivesThePage(t *testing.T) {
	f := newFolder(t, 4)
	address, kill := f.serve()
	blank := tab{browser.New(t)} // keeps the browser open

	p, shut := blank.another(address)
	p.press("m17") // and no Enter
	shut()
	f.await(question, "17")

	// With no server: a mark and a comment, something that is no mark, and an override with no reason.
	p, shut = blank.another(address)
	p.shows("#answer", "Answer number 2")
	p.shows("#saving", "All saved")
	p.press("]]]]]")
	p.shows("#answer pre", "Answer number 1")
	p.press("m9\r\r[[[[[")
	kill()
	p.press("1cKept.\rjm31")
	p.shows("#saving", "3 changes not saved")
	shut()
	_, kill = f.serve()
	p, _ = blank.another(address)
	p.shows("#alerts", "Recovered 3 changes")
	p.shows("#saving", "2 changes not saved")
	f.expect(question, "17", "10 Kept.", "")
	p.shows("#comment-label", "“31” is not a mark")
	p.shows("#alerts", "student-001, "+exercise+" is not saved: an override needs a reason")
	p.press("x")
	p.click("Show")
	p.enter("cAt last.\r")
	f.expect(exercise, "9 At last.")

	// Another program takes the port, so the next server has a new address.
	p.press("[[[[[")
	p.shows("#answer", "Answer number 3")
	kill()
	p.press("3")
	hold(t, must(url.Parse(address)).Port())
	moved, _ := f.serve()
	p.shows("#alerts", "Crib is not answering")
	browser.Eval[bool](p.Page, `Boolean(window.prompt = () => %s)`, "Mark at "+moved)
	p.click("It has a new address")
	f.await(question, "17", "10 Kept.", "10")
	p.Wait(`location.href == %s`, strings.Replace(moved, "#", "?chapter="+chapter+"#", 1))
}

func TestEditingLosesNothing(t *testing.T) {
	f := newFolder(t, 3)
	address, _ := f.serve()
	p := open(t, address)

	// No part of a mistyped or cancelled mark stays, and moving on does not hide it.
	p.enter("12")
	p.press("m31")
	p.mouse(`[data-key="j"]`, 1)
	p.shows("#alerts", "student-001, "+question+" is not saved: “31”")
	p.click("Discard")
	p.press("km5")
	p.key(kb.Escape, 1)
	p.shows("#saving", "All saved")
	if m := must(f.Marks(key(1)))[question]; *m.Points != 20 || len(m.Ticks) != 3 {
		t.Errorf("the mark became %+v", m)
	}

	p.enter("cUse $\\sum_n w_n$, *twice*.\r")
	p.shows("#preview em", "twice")
	p.shows("#preview .math.done:not(.broken)", "")
	p.shows("#total", "Total 20 / 160, with 4 answers to mark")

	// The same mark, given again, settles an answer that has changed. Looking in the box does not.
	for i, keys := range []string{"m20\r", "m\r"} {
		f.put(1, gradebook.Answer{Text: "Version " + keys[1:]})
		p.shows("#changed", "A new version")
		p.press("sm")
		p.key(kb.Escape, 1)
		p.shows("#changed", "has changed")
		p.enter(keys)
		if s := must(f.Rows())[0].Answers[question]; s.Changed() || len(s.Mark.Ticks) != 3 {
			t.Errorf("way %d left %+v", i, s)
		}
	}

	p.enter("]]]]]m10\rA slip.\r")
	p.press("m")
	p.key(kb.End, 1)
	p.key(kb.Backspace, 2)
	p.key(kb.Tab, 1)
	p.shows("#comment-label", "this reason needs a mark")
	p.enter("m8\r\r")
	f.expect(exercise, "8 A slip.")
	p.press("c")
	p.key(kb.End, 1)
	p.key(kb.Backspace, len("A slip."))
	p.press("\rj")
	p.shows("#alerts", "an override needs a reason")
	p.click("Discard")
	p.shows("#saving", "All saved")
	f.expect(exercise, "8 A slip.")
}

func TestAGestureCountsOnce(t *testing.T) {
	f := newFolder(t, 8)
	address, _ := f.serve()
	p := open(t, address)
	p.mouse(`[data-key="f"]`, 2)
	p.mouse(`[data-key="0"]`, 3)
	p.mouse(`#scheme button`, 2)
	p.mouse(`[data-key="j"]`, 2) // moving may be quick
	p.holdDown('f')
	p.holdDown('c')
	p.press("Once.")
	p.holdDown('\r')
	p.holdDown('m')
	p.press("4\rj")
	p.Do(chromedp.Focus(`[data-key="f"]`))
	p.holdDown('\r')
	p.shows("#saving", "All saved")
	f.expect(question, "30", "0", "10", "", "30", "4 Once.", "30", "")

	// A comment begun after the last student has gone is not a string of commands.
	p.press("00" + "cjust fix 10\r")
	p.shows("#toast", "was not saved")
	p.shows("#saving", "All saved")
	f.expect(question, "30", "0", "10", "0", "30", "4 Once.", "30", "0")
}
