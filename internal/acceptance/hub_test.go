package acceptance

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/browser"
	"github.com/cribbook/crib/internal/testkit/need"
)

// installHub returns the bin folder of a JupyterHub, which it keeps in Crib's cache for the next run.
func installHub(t *testing.T) string {
	if _, err := exec.LookPath("micromamba"); err != nil {
		need.Missing(t, "the test installs JupyterHub with micromamba, which is not on the PATH")
	}
	packages := []string{"python=3.13", "jupyterhub-base=5", "configurable-http-proxy", "jupyterlab=4", "nbconvert-core=7"}
	dir, err := env.Conda(t.Context(), "hub-packages", packages, t.Output())
	succeed(t, err)
	return filepath.Join(dir, "bin")
}

func TestHubWithTwoUsers(t *testing.T) {
	browser.Need(t)
	bin, s, port := installHub(t), newStudent(t), freePort()
	// As in the image, the hub's usual command is Crib's script.
	s.shell(`mkdir bin; cp "$1" "$2/deploy/jupyterhub-singleuser" bin/`, s.crib, repository)
	s.set("PATH", strings.Join([]string{filepath.Join(s.home, "bin"), bin, os.Getenv("PATH")}, ":"))
	s.set("CRIB_JUPYTER", filepath.Join(bin, "jupyter"))
	s.run("jupyter", "--version") // the image is set up before any user comes
	var inherited []string
	for _, variable := range s.variables {
		name, _, _ := strings.Cut(variable, "=")
		inherited = append(inherited, name)
	}
	users, homes := []string{"student-001", "student-002"}, t.TempDir()
	for _, user := range users {
		s.shell(`mkdir "$1"; HOME="$1" go telemetry off`, filepath.Join(homes, user))
	}
	const password = "for this test alone"
	hub := "http://127.0.0.1:" + port + "/statistics/"
	type section = map[string]any
	succeed(t, os.WriteFile(filepath.Join(s.dir, "hub.json"), must(json.Marshal(section{
		"JupyterHub": section{
			"bind_url": hub, "hub_bind_url": "http://127.0.0.1:" + freePort(),
			"authenticator_class": "dummy", "spawner_class": "simple",
		},
		"ConfigurableHTTPProxy":     section{"api_url": "http://127.0.0.1:" + freePort()},
		"DummyAuthenticator":        section{"allowed_users": users, "password": password},
		"SimpleLocalProcessSpawner": section{"home_dir_template": homes + "/{username}"},
		"Spawner": section{
			"args": []string{exposeApp}, "env_keep": inherited,
			"http_timeout": 600, "start_timeout": 600,
		},
	})), 0o666))
	t.Cleanup(func() { eventually(t, "the hub's processes to end", func() bool { return len(s.processes()) == 0 }) })
	s.start(filepath.Join(bin, "jupyterhub"), "--config=hub.json").await("JupyterHub is now running")

	for _, user := range users {
		t.Run(user, func(t *testing.T) {
			memory := func() int { return residentMB(processesWith("JUPYTERHUB_USER", user)) }
			peak, stop := make(chan int), make(chan bool)
			go func() {
				for most := 0; ; {
					select {
					case <-time.After(200 * time.Millisecond):
						most = max(most, memory())
					case <-stop:
						peak <- most
						return
					}
				}
			}()
			defer func() {
				close(stop)
				t.Logf("memory at its peak: %d MB", <-peak)
			}()

			l := lab{browser.New(t), t}
			l.Open(hub)
			l.Do(chromedp.SendKeys(chromedp.CSS("[name=username]"), user), chromedp.SendKeys(chromedp.CSS("[name=password]"), password+"\n"))
			l.Wait(`location.pathname.startsWith(%s)`, "/statistics/user/"+user+"/lab")
			l.Wait(`jupyterapp.shell.currentWidget.context.path == 'notebooks/00-start.ipynb'`)
			l.Wait(`document.querySelector('.crib-next').textContent.includes('exercises 00')`)
			l.open(lesson)
			l.moveSlider()
			l.runAll()
			l.moveSlider()

			if path := filepath.Join(homes, user, "crib-work", sheet); read(path) != read(repository, sheet) {
				t.Errorf("%s is not a fresh copy", path)
			}
			l.open(sheet)
			l.wrongThenRight()
			contains(t, l.checkWritten(slipped), "crib-written crib-fails", opening)
			l.do(`await nb.context.save()`)
			contains(t, read(homes, user, "crib-work", sheet), "crib-passed")
			t.Logf("memory with three notebooks open: %d MB", memory())
			if outside := l.OutsideRequests(); len(outside) > 0 {
				t.Errorf("the browser asked for %q", outside)
			}
		})
	}
}
