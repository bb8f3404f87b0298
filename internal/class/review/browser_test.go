package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/testkit/browser"
)

type tab struct{ *browser.Page }

func open(t *testing.T, address string) tab {
	p := tab{browser.New(t)}
	p.Open(address)
	p.shows("#answer mjx-container", "")
	return p
}

// press types as a keyboard does. chromedp.KeyEvent would type a character even if the page took its key.
func (p tab) press(keys string) {
	for _, r := range keys {
		down := kb.Encode(r)[0]
		down.Text = string(r)
		must(chromedp.Call(p.Context, input.DispatchKeyEvent, *down))
	}
}

// enter presses keys, and waits for them to be saved.
func (p tab) enter(keys string) {
	p.press(keys)
	p.shows("#saving", "All saved")
}

func (p tab) shows(selector, words string) {
	p.Wait(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && e.textContent.includes(%s))`, selector, words)
}

func (p tab) click(label string) {
	browser.Eval[bool](p.Page, `![...document.querySelectorAll("button")].find(b => b.textContent.includes(%s)).click()`, label)
}

// offline cuts the tab off from the server, or joins it again. It waits
// for the second answer to be fetched, since the page marks none that it cannot show.
func (p tab) offline(off bool) {
	p.Wait(`performance.getEntriesByType("resource").some(e => e.name.includes("answer?student=student-002"))`)
	browser.Eval[bool](p.Page, `{ window.online ??= fetch; window.fetch = %s ? () => Promise.reject(new Error("offline")) : online; true }`, off)
}

// loseReplies lets saves reach the server, and no reply of any kind come back.
func (p tab) loseReplies() {
	browser.Eval[bool](p.Page, `{ window.online ??= fetch; window.fetch = async (...a) => { await online(...a); throw new Error("lost"); }; true }`)
}

// another opens an address in a new tab of the same browser.
func (p tab) another(address string) (q tab, shut func()) {
	q.Page, shut = p.NewTab()
	q.Open(address)
	q.shows("#answer .math.done", "")
	return q, shut
}

// holds waits for a file to hold some words.
func (f folder) holds(name, words string) {
	f.t.Helper()
	for end := time.Now().Add(browser.Patience(f.t)); ; time.Sleep(50 * time.Millisecond) {
		if data, _ := os.ReadFile(filepath.Join(f.Dir, name)); strings.Contains(string(data), words) {
			return
		} else if time.Now().After(end) {
			f.t.Fatalf("%q is missing from %s:\n%.2000s", words, name, data)
		}
	}
}

func TestMarkingAClassFromTheKeyboard(t *testing.T) {
	f := newFolder(t, 5)
	flagged := must(f.Entry(key(5)))
	flagged.Flags = []gradebook.Flag{{Kind: gradebook.Elsewhere, Answers: []string{"01-q1a-ii", "01-q1b"}, Text: "no answer cell was found"}}
	if err := f.Put(flagged); err != nil {
		t.Fatal(err)
	}
	address, _ := f.serve()
	p := open(t, address)

	p.press("123" + "2" + "cSay why: f0.\r\r" + "1r1\r" + "m31\r")
	p.shows("#toast", "from 0 to 30")
	p.enter("12,5\r\r" + "fu0" + "f" + "0") // the last key finds no student in view
	p.shows("#answer", "Every answer to this question is marked")
	f.expect(question, "20 Say why: f0.", "10 Say why: f0.", "12.5", "0", "30")

	p.enter("b")
	p.shows("#toast", "Gave 0 to 18 blank answers")
	f.expect("01-q1b", "0", "0", "0", "0", "")
	f.holds(gradebook.TableFile, "student-003,"+chapter+",marked,0,60,12.5,100,12.5")
	f.holds(gradebook.FeedbackPath("student-002"), "Say why: f0.")
	p.enter("u")
	f.expect("01-q1b", "", "", "", "", "")

	p.press("b]]]]]m9\r\r")
	p.shows("#saving", "1 change not saved")
	p.shows("#comment-label", "Not saved")
	f.expect(exercise, "")
	p.enter("cA slip.\rjfRight after all.\rjfFair.\rx")
	f.expect(exercise, "9 A slip.", "10 Right after all.", "")

	p.press("h")
	if text := browser.Eval[string](p.Page, `document.body.innerHTML`); strings.Contains(text, "student-00") {
		t.Errorf("a name shows while names are hidden:\n%s", text)
	}

	// Late work changes an answer that has its mark.
	p.press("h")
	f.put(3, gradebook.Answer{Text: "Second thoughts"})
	p.Do(chromedp.Reload())
	p.shows("#answer", "Second thoughts")
	p.shows("#changed", "has changed")
	if err := os.WriteFile(filepath.Join(f.Dir, gradebook.TableFile), []byte("my own sums"), 0o666); err != nil {
		t.Fatal(err)
	}
	p.enter("y")
	if row := must(f.Rows())[2]; row.Answers[question].Changed() || *row.Total != 12.5 {
		t.Errorf("keeping the mark left %+v", row)
	}
	p.shows("#alerts", "marks.csv had been edited")
	f.holds(filepath.Base(must(filepath.Glob(filepath.Join(f.Dir, "marks.edited-*")))[0]), "my own sums")
}

func TestKeysFasterThanTheServer(t *testing.T) {
	const rounds = 20
	f := newFolder(t, 3*rounds)
	address, _ := f.serve()
	p := open(t, address)
	// No reply can arrive between these keys.
	browser.Eval[bool](p.Page, `[...%s].every(key => !document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true})))`,
		strings.Repeat("f0"+"1232n", rounds))
	p.shows("#saving", "All saved")
	f.expect(question, slices.Repeat([]string{"30", "0", "20"}, rounds)...)
}

func TestTwoTabsAndAKill(t *testing.T) {
	f := newFolder(t, 4)
	address, kill := f.serve()
	first, second := open(t, address), open(t, address)
	second.offline(true)
	first.enter("ff")
	second.press("00")
	second.offline(false)
	second.shows("#alerts", "student-002, "+question+": another tab saved 30. Yours, 0, is not saved")
	f.expect(question, "30", "30")
	second.click("Take theirs")
	second.click("Keep mine")
	second.shows("#saving", "All saved")
	f.expect(question, "30", "0")

	first.press("j")
	first.shows("#answer", "Answer number 4")
	first.enter("k1")
	kill()
	f.expect(question, "30", "0", "10")
	first.press("2j3")
	first.shows("#alerts", "Crib is not answering")
	first.shows("#saving", "2 changes not saved")
	if err := os.RemoveAll(filepath.Join(f.Dir, gradebook.FeedbackDir)); err != nil {
		t.Fatal(err)
	}
	if again, _ := f.serve(); again != address {
		t.Fatalf("the address changed from %s to %s", address, again)
	}
	first.shows("#saving", "All saved")
	first.Wait(`document.getElementById("alerts").textContent == ""`)
	f.expect(question, "30", "0", "20", "10")
	f.holds(gradebook.FeedbackPath("student-001"), "30 / 30")

	// The server saves a change, and its reply is lost.
	browser.Eval[bool](first.Page, `{ const real = fetch; window.fetch = async (path, options) => {
		const response = await real(path, options);
		if (options.body) { window.fetch = real; throw new Error("lost"); }
		return response; }; true }`)
	first.enter("12")
	f.expect(question, "30", "0", "20", "30")
}

func TestAnAnswerStaysInert(t *testing.T) {
	const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	f := newFolder(t, 0)
	f.put(1, gradebook.Answer{
		Text: `$\mathbb{E} x \in \mathbb{R}$ $\frac{1}$ <script>window.ran = 1</script> <img src=x onerror="window.ran = 1"> [a](javascript:ran=1) ` +
			`![b](https://outside.invalid/b.png) $\href{https://outside.invalid}{c}$ ![d](attachment:d.png)`,
		Attachments: markup.Attachments{"d.png": {"image/png": pixel}},
	})
	address, _ := f.serve()
	p := open(t, address)
	inspect := func(within string) {
		t.Helper()
		p.shows(within+" .broken", `$\frac{1}$`)
		p.shows(within, "<script>")
		p.Wait(`document.querySelector(%s).naturalWidth == 1`, within+" img")
		if browser.Eval[bool](p.Page, `Boolean(window.ran || document.querySelector(%s))`, within+" :is(a, script, [onerror], [href])") {
			t.Errorf("something in %s is live", within)
		}
	}
	inspect("#answer")
	p.press("]]]]]")
	p.shows("#answer pre", "<script>")
	p.shows("#answer .message", "<script>")
	f.holds(gradebook.FeedbackPath("student-001"), "frac")
	p.Open("file://" + filepath.Join(f.Dir, gradebook.FeedbackPath("student-001")))
	inspect(".answer")
	p.shows(".answer mjx-c.mjx-c1D53C", "") // 𝔼
	if outside := p.OutsideRequests(); len(outside) > 0 {
		t.Errorf("the pages asked for %q", outside)
	}
}
