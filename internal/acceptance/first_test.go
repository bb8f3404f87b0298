package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// withoutGoNB gives the student a cache that has Jupyter and every tool but GoNB.
// A set-up stops at GoNB, as if it were slow to build, until release lets it go on with or without one.
func (s *student) withoutGoNB() (release func(built bool)) {
	shared, cache := must(env.CacheDir()), s.t.TempDir()
	s.run("init", awkward)
	s.set("CRIB_CACHE", cache)
	succeed(s.t, os.Mkdir(filepath.Join(cache, "tools"), 0o777))
	link := func(path string) {
		succeed(s.t, os.Symlink(path, filepath.Join(cache, must(filepath.Rel(shared, path)))))
	}
	locks := map[string]*flock.Flock{}
	for _, pattern := range []string{"jupyter-*", "tools/*"} {
		for _, path := range must(filepath.Glob(filepath.Join(shared, pattern))) {
			switch name := filepath.Base(path); {
			case strings.HasSuffix(name, ".lock"):
			case strings.HasPrefix(name, "gonb-"):
				locks[path] = flock.New(filepath.Join(cache, "tools", name+".lock"))
				succeed(s.t, locks[path].Lock())
			default:
				link(path)
			}
		}
	}
	return func(built bool) {
		for path, lock := range locks {
			if built {
				link(path)
			}
			succeed(s.t, lock.Unlock())
		}
	}
}

// launch adds a cell to the open notebook, and runs it without waiting.
func (l lab) launch(id, code string) {
	l.t.Helper()
	l.do(`nb.model.sharedModel.insertCell(0, {cell_type: 'code', id: %s, source: %s});
		nb.content.deselectAll(); nb.content.activeCellIndex = 0;
		void jupyterapp.commands.execute('notebook:run-cell')`, id, code)
}

// shows waits for a cell to show some text, and returns its outputs as JSON.
func (l lab) shows(id, text string) string {
	l.t.Helper()
	const outputs = `JSON.stringify(cell(%s).model.outputs.toJSON())`
	l.Wait(outputs+`.includes(%s)`, id, text)
	return browser.Eval[string](l.Page, outputs, id)
}

func TestAFirstStartOpensBeforeTheKernelIsBuilt(t *testing.T) {
	l := lab{browser.New(t), t}
	s := newStudent(t)
	usual := s.variables
	release := s.withoutGoNB()
	const waiting = "this cell will run by itself"
	visit := func() *job {
		server, address := s.startLab(freePort())
		l.Open(address)
		l.Wait(`jupyterapp.shell.currentWidget.context.path == %s`, startPage)
		l.open(startPage)
		return server
	}
	stop := func(server *job) {
		l.do(`await nb.context.revert()`)
		if status, left := server.signal(syscall.SIGINT), s.programs(); status != 0 || len(left) > 0 {
			t.Errorf("crib ended with status %d, and left %q running", status, left)
		}
	}

	t.Log("The lesson can be read, and a cell waits. It can be interrupted, and its kernel restarted.")
	server := visit()
	l.see("<img", "img[alt]")
	l.launch("first", "%%\nfmt.Print(6 * 7)")
	l.shows("first", waiting)
	l.shows("first", "Waiting for another crib")
	l.picture("waiting")
	l.do(`await nb.sessionContext.session.kernel.interrupt()`)
	l.shows("first", "Interrupted")
	l.do(`await nb.sessionContext.restartKernel()`)
	l.launch("again", "%%\nfmt.Print(6 * 7)")
	l.shows("again", waiting)
	stop(server)

	t.Log("Without a network the set-up fails, and the cell and the terminal say so.")
	s.set("GOPROXY", "off")
	s.set("GOMODCACHE", t.TempDir())
	server = visit()
	l.launch("first", "%%\nfmt.Print(6 * 7)")
	l.shows("first", waiting)
	release(false)
	contains(t, l.shows("first", "the set-up failed"), "needs a network", "crib lab")
	l.picture("failed")
	server.await("the set-up failed.*needs a network")
	stop(server)

	t.Log("The next start goes on. Cells that waited run in order, and keep no trace of it.")
	s.variables = usual
	release = s.withoutGoNB()
	s.shell(`mkdir -p "$1/my data/deep"; cd "$1/my data"; printf 'n\n1\n2\n' > above.csv; printf 'n\n3\n' > deep/beside.csv
		cp ../exercises/00-start.ipynb deep/mine.ipynb`, awkward)
	visit()
	l.launch("first", "func answer() int { return 6 * 7 }\n%%\nfmt.Print(\"declared\")")
	l.shows("first", waiting)
	l.launch("second", "%%\nfmt.Print(\"it is \", answer())")
	release(true)
	l.shows("second", "it is 42")
	if out := l.shows("first", "declared"); strings.Contains(out, waiting) {
		t.Errorf("the note is still there: %s", out)
	}

	t.Log("A relative path starts from the notebook's folder.")
	l.open("my data/deep/mine.ipynb")
	l.launch("files", `import ("github.com/cribbook/crib/pkg/dataset"; "github.com/cribbook/crib/pkg/show")
%%
for _, name := range []string{"beside.csv", "../above.csv"} {
	fmt.Print(show.Must(show.Must(dataset.ReadCSV(name, "n")).Numbers("n")))
}`)
	l.shows("files", "[3][1 2]")
}
