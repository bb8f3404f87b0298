package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/browser"
)

const startPage = "notebooks/00-start.ipynb"

// scratch runs code in a new cell at the notebook's end, and returns what it showed, as text.
func (l lab) scratch(code string) string {
	l.t.Helper()
	l.begin(code)
	return l.finish()
}

// begin starts to run code in a new cell, which scripts know as last.
func (l lab) begin(code string) {
	l.t.Helper()
	l.do(`nb.model.sharedModel.addCell({cell_type: 'code', source: %s, metadata: {trusted: true}});
		nb.content.deselectAll(); nb.content.activeCellIndex = nb.content.widgets.length - 1;
		window.last = nb.content.activeCell;
		window.running = jupyterapp.commands.execute('notebook:run-cell')`, code)
}

func (l lab) finish() string {
	l.t.Helper()
	l.do(`await running`)
	return browser.Eval[string](l.Page, `last.model.outputs.toJSON().map(o =>
		[o.text ?? o.traceback?.join('\n') ?? o.data['text/plain']].flat().join('')).join('\n')`)
}

// write changes a cell's text without running it.
func (l lab) write(id, text string) {
	l.t.Helper()
	l.do(`cell(%s).model.sharedModel.setSource(%s)`, id, text)
}

// picture saves the screen, for a person to look at, in the folder that CRIB_PICTURES names.
func (l lab) picture(name string) {
	if dir := os.Getenv("CRIB_PICTURES"); dir != "" {
		l.do(`await new Promise(done => setTimeout(done, 1000))`)
		l.Screenshot(filepath.Join(dir, name+".png"))
	}
}

// saveDuringASave starts a second save when the first has written the file, but has not yet heard so.
func (l lab) saveDuringASave(id string) {
	l.t.Helper()
	l.write(id, "// changed")
	l.do(`const contents = jupyterapp.serviceManager.contents, save = contents.save;
		contents.save = async (...args) => {
			contents.save = save;
			const written = await save.apply(contents, args);
			nb.context.save().then(() => window.bothSaved = true);
			await new Promise(later => setTimeout(later, 1500));
			return written;
		};
		void nb.context.save()`)
	l.Wait(`window.bothSaved || document.querySelector('.jp-Dialog')`)
	if !browser.Eval[bool](l.Page, `!!window.bothSaved`) {
		l.t.Fatal("JupyterLab took its own save for another program's")
	}
}

// The steps share one server and one kernel, since each takes seconds to start.
func TestFaultsOfANewStudent(t *testing.T) {
	l, s := lab{browser.New(t), t}, newStudent(t)
	// The program has another name, and the login shell forgets the PATH, as Debian's does.
	s.shell(`cp "$1" crib-linux; echo PATH=/usr/bin:/bin >.profile`, s.crib)
	s.crib = filepath.Join(s.dir, "crib-linux")
	s.set("SHELL", "/bin/sh")
	_, address := s.startLab(freePort())
	l.Open(address)
	work, exercise := filepath.Join(s.dir, awkward), courseChapter().Exercises[0]

	t.Log("The start page says what to open first.")
	const next = `document.querySelector('.crib-next').textContent`
	l.Wait(next + `.includes('read this page, and then open exercises 00')`)
	l.open(sheet)
	l.run("setup")

	t.Log("A check gives no verdict on code that has not been run.")
	const helper = "\nfunc one() float64 { return 1 }"
	helped := strings.Replace(exercise.Solution, "return ", "return one() * 0 + ", 1)
	contains(t, l.answer(exercise.ID, helped+helper), "crib-passed")
	for edited, want := range map[string]string{
		strings.Replace(helped, "* 0", "* 2", 1) + helper: exercise.Func + " has changed in the notebook since you ran it",
		helped + strings.Replace(helper, "1", "2", 1):     "one has changed",
		helped:                                   "no cell of the notebook defines it now",
		strings.TrimSuffix(helped, "}") + helper: "not checked",
		"// A comment changes nothing.\n" + helped + "\n" + helper: "crib-passed",
	} {
		l.write(exercise.ID, edited)
		l.Wait(`cell(%s).node.classList.contains('crib-outdated')`, exercise.ID+"-check")
		contains(t, l.run(exercise.ID+"-check"), want)
	}

	t.Log("Printing is cut short, and the verdict still shows.")
	out := l.answer(exercise.ID, strings.Replace(exercise.Solution, "return ", "for i := range 500 { fmt.Println(i) }\nreturn ", 1))
	if contains(t, out, "Output cut short", "crib-passed", "The output ended with"); len(out) > 50_000 {
		t.Errorf("the check's outputs take %d bytes", len(out))
	}
	// The last loop stops displaying just past the limit: GoNB can panic if a program dies in the middle of a display.
	for _, statement := range []string{`fmt.Println(i)`, `fmt.Fprint(os.Stderr, ".")`, `if i < 303 { show.Text("%d", i) }`} {
		l.begin("%%\nfor i := 0; ; i++ { " + statement + " }")
		l.Wait(`JSON.stringify(last.model.outputs.toJSON()).includes('Output cut short')`)
		l.do(`await jupyterapp.commands.execute('notebook:interrupt-kernel')`)
		if out := l.finish(); !strings.Contains(out, "interrupt") || len(out) > 60_000 {
			t.Errorf("an endless %s showed %d bytes, ending %s", statement, len(out), out[max(0, len(out)-300):])
		}
	}

	t.Log("Mistakes get advice, and the kernel lives through them.")
	for _, step := range []struct{ code, want string }{
		{"func f(x float64) float64 { return x }", ""},
		{"%%\nx := 1\n%%\nfmt.Println(x)", "Line 3: A cell may have only one %% line"},
		{"%%\nfmt.Println(1)\n%exec f", "only one %% line"},
		{"% \n%%\nfmt.Println(1)", "expected declaration"},
		{"%%\nx := 2.0\nfmt.Println(x**2)", "math.Pow(x, 2)"},
		{"%%\nxs := []float64{1}\nfmt.Println(len(xs) * xs[0])", "float64(len(xs))"},
		{"%%\nxs := []float64{1}\nfor x in xs {\n}", "for _, x := range xs"},
		{"import numpy as np", "use gonum"},
		{"%%\nfmt.Println(mat.NewDense(1, 2, []float64{1, 2}))", `show.Matrix("A", A)`},
		{"%%\nshow.Figure(\"far\", show.NewPlot(\"\", \"\", \"\").Line(\"\", nil, []float64{0, 9, 0.5, -4, 0.3}).YRange(0, 1))", "Cut off"},
		{"func g() float64 { return f(1) }", ""},
		{"func g() float64 { return f(1, 2) }", "run its cell first"},
		{"func f(x, y float64) float64 { return x + y }", "Restart Kernel, and run the cells from the top.\n" + `Or run a cell that holds only "%rm g"`},
		{"%rm g", ""},
		{"func f(x, y float64) float64 { return x + y }", ""},
		{"func g() float64 { return f(1, 2) }\n%%\nfmt.Println(\"sum\", g())", "sum 3"},
	} {
		contains(t, l.scratch(step.code), step.want)
		if strings.Contains(step.want, "Restart") || step.want == "Cut off" {
			l.do(`await nb.content.scrollToCell(last, 'end')`)
			l.picture(step.want[:3])
		}
	}

	t.Log("The footer's command runs in the terminal.")
	l.do(`window.terminal = await jupyterapp.commands.execute('terminal:create-new'); await terminal.content.ready;
		window.said = ''; terminal.content.session.messageReceived.connect((_, m) => said += m.content.join(''));
		terminal.content.session.send({type: 'stdin', content: [%s]})`, "crib solution "+chapter+"; echo status=$?\r")
	l.Wait(`/status=\d/.test(said)`)
	contains(t, browser.Eval[string](l.Page, `said`), "The worked answers are in", "status=0")
	l.do(`await terminal.content.session.shutdown()`)

	t.Log("A chapter's three tabs differ.")
	for path, label := range map[string]string{lesson: "Lesson", course.Solution.Path(chapter): "Solution", sheet: "Exercises"} {
		l.do(`await jupyterapp.commands.execute('docmanager:open', {path: %s, options: {}, kernelPreference: {shouldStart: false}})`, path)
		l.Wait(`getComputedStyle(document.querySelector('#jp-main-dock-panel .lm-mod-current .lm-TabBar-tabLabel'), '::before').content.includes(%s)`, label)
	}
	contains(t, string(courseChapter().Notebook(course.Solution).Cells[0].Source), "# Solutions 01")

	t.Log("The start page follows the work, and crib check finds it from elsewhere.")
	l.do(`await jupyterapp.commands.execute('docmanager:open', {path: %s})`, startPage)
	l.Wait(next + `.includes('go on with exercises 01') && document.querySelectorAll('.crib-sign-passed').length == 1`)
	l.picture("start")
	out, _ = s.try("check", "1")
	contains(t, out, filepath.Join(work, sheet), exercise.Func+": 10/10")

	t.Log("A save by hand waits for one that is under way.")
	l.saveDuringASave(exercise.ID)

	t.Log("What is typed during a save is saved too.")
	l.do(`const type = (_, state) => state == 'started' && queueMicrotask(() => cell(%s).model.sharedModel.setSource(%s));
		nb.context.saveState.connect(type); await nb.context.save(); nb.context.saveState.disconnect(type)`,
		exercise.ID, strings.Replace(exercise.Solution, "return ", "// meanwhile\nreturn probs[0]**2 + ", 1))
	eventually(t, "the next save", func() bool { return strings.Contains(read(work, sheet), "// meanwhile") })
	out, _ = s.try("check", "1")
	contains(t, out, "math.Pow(probs[0], 2)")

	t.Log("A reset keeps typing that was never saved by hand, with autosave on and off.")
	for i, typing := range []string{"first thoughts", "second thoughts"} {
		l.open(sheet)
		l.do(`nb.content.activeCellIndex = nb.content.widgets.indexOf(cell(%s)); await nb.content.scrollToCell(nb.content.activeCell);
			nb.content.mode = 'edit'`, exercise.ID)
		l.Wait(`cell(%s).editor.hasFocus()`, exercise.ID)
		l.Do(chromedp.KeyEvent("// " + typing))
		l.do(`document.activeElement.blur()`) // on the way to a terminal
		l.Wait(`nb.model.dirty == %s`, i == 1)
		s.run("reset", "1")
		l.do(`cell(%s).editor.focus()`, exercise.ID)
		eventually(t, "a backup of "+typing, func() bool {
			backups := must(filepath.Glob(filepath.Join(work, "backups", "*.ipynb")))
			return len(backups) > 0 && strings.Contains(s.shell(`cat "$@"`, backups...), typing)
		})
		l.Wait(`cell(%s).model.sharedModel.getSource() == %s`, exercise.ID, exercise.Starter)
		l.do(`await jupyterapp.commands.execute('docmanager:toggle-autosave')`)
	}
	l.picture("reset")
	if browser.Eval[bool](l.Page, `!!document.querySelector('.jp-Dialog')`) {
		t.Error("a dialog is open")
	}
	if outside := l.OutsideRequests(); len(outside) > 0 {
		t.Errorf("JupyterLab asked for %q", outside)
	}
}
