package acceptance

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/testkit/browser"
)

const (
	shermanMorrison = "01-q1b"

	opening    = "Splitting off the diagonal"
	derivation = opening + ` gives $\mathbf C = \epsilon \mathbf I + \mathbf 1 \mathbf 1^\top$, so by Sherman–Morrison

$$\begin{aligned}
\mathbf C^{-1} &= \frac{\mathbf I}{\epsilon} - \frac{\mathbf 1 \mathbf 1^\top / \epsilon^2}{1 + N/\epsilon} \\
&= \frac{1}{\epsilon} \left( \mathbf I - \frac{\mathbf 1 \mathbf 1^\top}{\epsilon + N} \right)
\end{aligned}$$

The best weights are $\mathbf w = \mathbf C^{-1} \mathbf 1 = \frac{1}{\epsilon + N} \mathbf 1$, and so $\hat I = \frac{1}{\epsilon + N} \sum_{n=1}^N f(x_n)$.`
)

// slipped has one wrong sign, on its fifth line.
var slipped = strings.Replace(derivation, `\left( \mathbf I -`, `\left( \mathbf I +`, 1)

// checkWritten answers the question on Sherman–Morrison, and returns the outputs of its check.
func (l lab) checkWritten(text string) string {
	l.t.Helper()
	l.write(shermanMorrison, text)
	return l.run(shermanMorrison + "-check")
}

// elsewhere runs a cell in the notebook's kernel as another editor would, without
// Crib's extension, and returns what it displayed.
func (l lab) elsewhere(id, editorsID string) string {
	l.t.Helper()
	return browser.Eval[string](l.Page, `(async () => {
		const kernel = nb.sessionContext.session.kernel.clone(), shown = [];
		await kernel.info;
		const future = kernel.requestExecute({code: cell(%s).model.sharedModel.getSource()}, true, {cellId: %s});
		future.onIOPub = m => shown.push(m.content.data?.['text/plain'] ?? '');
		await future.done;
		kernel.dispose();
		return shown.join('\n');
	})()`, id, editorsID)
}

func TestAWrittenAnswerIsChecked(t *testing.T) {
	l, s := lab{browser.New(t), t}, newStudent(t)
	s.run("init", awkward)
	s.set("GOPROXY", "off")
	_, address := s.startLab(freePort())
	l.Open(address)
	l.open(sheet)
	const check = shermanMorrison + "-check"
	contains(t, l.run(check), "Not attempted yet")

	t.Log("The line with the wrong sign gets the one cross, though nothing has been saved.")
	l.do(`await jupyterapp.commands.execute('docmanager:toggle-autosave')`)
	out := l.checkWritten(slipped)
	contains(t, out, "crib-written crib-fails", opening, "1 fails", "**✗ 1** (line 5)", "The left side is")
	if strings.Contains(read(s.dir, awkward, sheet), opening) {
		t.Error("the notebook was saved, so this does not show that the check sees the screen")
	}
	l.see("crib-fails", ".crib-written mjx-container")
	if browser.Eval[bool](l.Page, `!!seen.node.querySelector('mjx-merror')`) {
		t.Error("the marked formulas are not valid LaTeX")
	}
	if path := os.Getenv("CRIB_SCREENSHOT"); path != "" {
		l.screenshot(path)
	}

	t.Log("Mended, it is ticked.")
	l.write(shermanMorrison, derivation)
	l.Wait(`cell(%s).node.classList.contains('crib-outdated')`, check)
	l.picture("outdated")
	ticked := func(out string) {
		t.Helper()
		if contains(t, out, opening, "✓ Reached"); strings.Contains(out, "✗") || strings.Contains(out, "Not found") {
			t.Errorf("a right answer was shown as %s", out)
		}
	}
	ticked(l.run(check))
	l.Wait(`!cell(%s).node.classList.contains('crib-outdated')`, check)
	l.picture("ticked")

	t.Log("Run All, in a notebook that has been renamed, gives each question its own text.")
	const renamed = "exercises/my answers, été.ipynb"
	l.do(`await nb.context.rename(%s)`, filepath.Base(renamed))
	l.write("01-q1c-i", `Another answer: $N + N = 3N$.`)
	l.runAll()
	outputs := func(id string) string {
		return browser.Eval[string](l.Page, `JSON.stringify(cell(%s).model.outputs.toJSON())`, id)
	}
	ticked(outputs(check))
	contains(t, outputs("01-q1c-i-check"), "Another answer", "crib-fails")
	contains(t, outputs("01-q1c-ii-check"), "Not attempted yet")

	t.Log("An editor that has only the saved file gets ticks just after a save, and not otherwise.")
	path := filepath.Join(s.dir, awkward, renamed)
	vsCode := (&url.URL{Scheme: "vscode-notebook-cell", Path: path, Fragment: "W1"}).String()
	for _, id := range []string{"a-cell", vsCode} {
		l.do(`await nb.context.save()`)
		out := l.elsewhere(check, id)
		ticked(out)
		contains(t, out, filepath.Base(renamed), "as saved at")
	}
	out, _ = s.try("check", path)
	contains(t, out, "Reached on line")

	t.Log("There, code that was saved but not run gets no verdict.")
	exercise := courseChapter().Exercises[0]
	l.answer(exercise.ID, exercise.Solution)
	contains(t, l.elsewhere(exercise.ID+"-check", vsCode), "passed", "the code that you last ran")
	l.write(exercise.ID, strings.Replace(exercise.Solution, "return ", "return 1 + ", 1))
	l.do(`await nb.context.save()`)
	contains(t, l.elsewhere(exercise.ID+"-check", vsCode), "not checked", "has changed in "+filepath.Base(renamed))

	earlier := time.Now().Add(-time.Minute)
	succeed(t, os.Chtimes(path, earlier, earlier))
	for _, id := range []string{"a-cell", vsCode} {
		out := l.elsewhere(check, id)
		if contains(t, out, "Not checked", "straight away"); strings.ContainsAny(out, "✓✗") || strings.Contains(out, "checkmark") {
			t.Errorf("text that may be stale was shown as %s", out)
		}
	}

	if _, err := os.Stat(filepath.Join(s.dir, awkward, "solutions")); err == nil {
		t.Error("the solutions were copied in")
	}
	if outside := l.OutsideRequests(); len(outside) > 0 {
		t.Errorf("JupyterLab asked for %q", outside)
	}
}

// screenshot saves the README's picture: the answer's source, and its check.
func (l lab) screenshot(path string) {
	l.Do(chromedp.EmulateViewport(1200, 960, chromedp.EmulateScale(1.5)))
	l.do(`jupyterapp.shell.collapseLeft();
		const answer = cell(%s);
		answer.rendered = false;
		await nb.content.scrollToCell(answer, 'start');
		await new Promise(drawn => setTimeout(drawn, 3000));
		answer.node.scrollIntoView();
		await new Promise(drawn => setTimeout(drawn, 1000))`, shermanMorrison)
	l.Screenshot(path)
}
