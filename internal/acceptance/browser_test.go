package acceptance

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// exposeApp lets a test call JupyterLab's commands.
const exposeApp = "--LabApp.expose_app_in_browser=True"

// A lab is JupyterLab in a browser. In its scripts, nb is the open notebook's panel.
type lab struct {
	*browser.Page
	t *testing.T
}

func (l lab) do(script string, args ...any) {
	l.t.Helper()
	browser.Eval[bool](l.Page, "(async () => {"+script+"; return true})()", args...)
}

// open opens a notebook and waits for its kernel.
func (l lab) open(path string) {
	l.t.Helper()
	l.Wait(`window.jupyterapp`)
	l.do(`await jupyterapp.restored;
		window.nb = await jupyterapp.commands.execute('docmanager:open', {path: %s});
		await nb.context.ready;
		window.cell = id => nb.content.widgets.find(c => c.model.id == id);
		window.showing = text => nb.content.widgets.find(c =>
			c.model.type == 'code' && JSON.stringify(c.model.outputs.toJSON()).includes(text));`, path)
	l.Wait(`nb.sessionContext.session.kernel.connectionStatus == 'connected'`)
	l.do(`await nb.sessionContext.session.kernel.info; jupyterapp.shell.activateById(nb.id)`)
	l.Wait(`jupyterapp.shell.currentWidget == nb`)
}

// runAll clears the outputs, runs every cell, and fails the test if any has an error.
func (l lab) runAll() {
	l.t.Helper()
	l.do(`await jupyterapp.commands.execute('notebook:clear-all-cell-outputs');
		await jupyterapp.commands.execute('notebook:run-all-cells')`)
	bad := browser.Eval[[]string](l.Page, `nb.model.toJSON().cells.filter(c => c.cell_type == 'code' &&
		(!c.execution_count || c.outputs.some(o => o.output_type == 'error'))).map(c => JSON.stringify(c))`)
	if len(bad) > 0 {
		l.t.Fatalf("%d cells failed or did not run. The first is %.2000s", len(bad), bad[0])
	}
}

// see scrolls to the first cell whose output holds text, and waits for an element of it to be drawn.
func (l lab) see(text, selector string) {
	l.t.Helper()
	l.do(`window.seen = showing(%s); await nb.content.scrollToCell(seen, 'end')`, text)
	l.Wait(`[...seen.node.querySelectorAll(%s)].some(e => e.offsetWidth > 0 && e.naturalWidth !== 0)`, selector)
}

// moveSlider presses the right arrow on the first slider, and checks that the next frame shows.
func (l lab) moveSlider() {
	l.t.Helper()
	l.see("crib-slider", ".crib-frame img")
	if !browser.Eval[bool](l.Page, `!!seen.node.querySelector('.crib-slider input[oninput]')`) {
		l.t.Fatal("the slider has lost its script: the notebook is not trusted")
	}
	const shown = `[...seen.node.querySelectorAll('.crib-frame')].map((f, i) => f.offsetWidth ? i : '').join('')`
	l.Wait(shown + ` === '0'`)
	l.do(`seen.node.querySelector('.crib-slider input').focus()`)
	l.Do(chromedp.KeyEvent(kb.ArrowRight))
	l.Wait(shown + ` === '1'`)
}

// run runs one cell, and returns its outputs as JSON.
func (l lab) run(id string) string {
	l.t.Helper()
	l.do(`nb.content.deselectAll(); nb.content.activeCellIndex = nb.content.widgets.indexOf(cell(%s));
		await jupyterapp.commands.execute('notebook:run-cell')`, id)
	return browser.Eval[string](l.Page, `JSON.stringify(cell(%s).model.outputs.toJSON())`, id)
}

// answer writes code in an exercise's cell and runs it, and returns the outputs of the check below.
func (l lab) answer(id, code string) string {
	l.t.Helper()
	l.do(`cell(%s).model.sharedModel.setSource(%s)`, id, code)
	l.run(id)
	return l.run(id + "-check")
}

// wrongThenRight answers the chapter's first exercise wrongly and then rightly, and returns that exercise.
func (l lab) wrongThenRight() *course.Exercise {
	l.t.Helper()
	exercise := must(must(course.Load(os.DirFS(repository))).Find(chapter)).Exercises[0]
	l.run("setup")
	for _, sample := range exercise.Samples {
		if !sample.Right {
			contains(l.t, l.answer(exercise.ID, sample.Code), "crib-failed", sample.Diagnosis)
			break
		}
	}
	l.see("crib-failed", ".crib-failed")
	if out := l.answer(exercise.ID, exercise.Solution); !strings.Contains(out, "crib-passed") {
		l.t.Fatalf("the solution did not pass: %s", out)
	}
	l.see("crib-passed", ".crib-passed")
	return exercise
}
