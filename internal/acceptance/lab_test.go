package acceptance

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/cribbook/crib/internal/testkit/browser"
	"github.com/cribbook/crib/internal/testkit/need"
)

// startLab runs "crib lab" on a port, and returns the address that it prints.
func (s *student) startLab(port string) (*job, string) {
	server := s.start(s.crib, "lab", awkward, "--", "--no-browser", "--port="+port, exposeApp)
	address := server.await(`http://127\.0\.0\.1:\d+/\S*\?token=\w+`)
	eventually(s.t, "the server to listen", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return server, address
}

func TestLabInABrowser(t *testing.T) {
	l := lab{browser.New(t), t}
	s := newStudent(t)
	_, address := s.startLab(freePort())
	l.Open(address)
	l.Wait(`jupyterapp.shell.currentWidget.context.path == 'notebooks/00-start.ipynb'`)

	t.Log("The saved lesson's slider works before anything is run.")
	l.open(lesson)
	l.moveSlider()

	t.Log("Run All draws the figures and the equations again.")
	l.runAll()
	l.see("<img", "img[alt]")
	l.see("crib-holds", ".crib-holds mjx-container")
	l.moveSlider()

	t.Log("Untouched exercises survive Run All.")
	l.open(sheet)
	l.runAll()
	l.see("not attempted yet", ".crib-blank")
	if browser.Eval[bool](l.Page, `!!(showing('crib-passed') || showing('crib-failed'))`) {
		t.Error("an untouched exercise was given a verdict")
	}
	exercise := l.wrongThenRight()

	t.Log("When new code does not compile, the old code's pass is not shown.")
	broken := strings.Replace(exercise.Solution, "return ", "return undeclared + ", 1)
	if out := l.answer(exercise.ID, broken); strings.Contains(out, "crib-passed") || !strings.Contains(out, "compile") {
		t.Errorf("after a failed compile, the check showed %s", out)
	}
	contains(t, l.answer(exercise.ID, exercise.Solution), "crib-passed")

	t.Log("The command agrees with the check cell.")
	l.do(`await nb.context.save()`)
	out, _ := s.try("check", filepath.Join(awkward, sheet))
	contains(t, out, exercise.Func+": 10/10", "not attempted")

	if outside := l.OutsideRequests(); len(outside) > 0 {
		t.Errorf("JupyterLab asked for %q", outside)
	}
}

func TestServerIsPrivateAndLeavesNothingRunning(t *testing.T) {
	if runtime.GOOS != "linux" {
		need.Missing(t, "the test finds processes through /proc")
	}
	for name, signal := range map[string]syscall.Signal{"Ctrl-C": syscall.SIGINT, "closed terminal": syscall.SIGHUP, "killed": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			s, port := newStudent(t), freePort()
			scratch := must(os.MkdirTemp("", "")) // short, for it will hold a socket
			defer os.RemoveAll(scratch)
			s.set("TMPDIR", scratch)
			server, address := s.startLab(port)
			_, token, _ := strings.Cut(address, "?")
			startKernel := func(query string) int {
				response, err := http.Post("http://127.0.0.1:"+port+"/api/kernels?"+query, "application/json", nil)
				if err != nil {
					t.Fatal(err)
				}
				defer response.Body.Close()
				return response.StatusCode
			}
			if without, with := startKernel(""), startKernel(token); without != http.StatusForbidden || with != http.StatusCreated {
				t.Fatalf("starting a kernel gave %d without the token and %d with it", without, with)
			}
			if addresses := listening(port); len(addresses) != 1 || addresses[0] != "0100007F" {
				t.Errorf("the server listens on %q, not on loopback alone", addresses)
			}
			eventually(t, "gopls to start", func() bool { return strings.Contains(strings.Join(s.programs(), " "), "gopls") })

			status := server.signal(signal)
			if signal == syscall.SIGINT {
				if left := s.programs(); status != 0 || len(left) > 0 {
					t.Errorf("crib ended with status %d, and left %q running", status, left)
				}
			}
			eventually(t, "every process to end", func() bool { return len(s.processes()) == 0 })
			if left := must(os.ReadDir(scratch)); len(left) > 0 {
				t.Errorf("temporary files are left: %v", left)
			}
		})
	}
}
