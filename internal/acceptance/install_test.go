package acceptance

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/cribbook/crib/internal/testkit/need"
)

const weightsCell = `import "github.com/cribbook/crib/pkg/montecarlo"
%%
fmt.Println(montecarlo.OptimalWeights(1, 3))`

// TestInstalledCommand follows one student from nothing: the set-up is real, and is not shared.
func TestInstalledCommand(t *testing.T) {
	if exec.Command("git", "-C", repository, "rev-parse", "HEAD").Run() != nil {
		need.Missing(t, "this copy of Crib is not a git repository")
	}
	s := newStudent(t)
	bin := t.TempDir()
	s.shell(`git clone --quiet "file://$1" clone; (cd clone; GOBIN="$2" go install .); rm -rf clone`, repository, bin)
	s.crib, s.dir = filepath.Join(bin, "crib"), t.TempDir()
	s.set("CRIB_CACHE", "")
	s.set("CRIB_JUPYTER_HOME", "")

	out, status := s.try("doctor")
	if contains(t, out, "MEND", "crib init"); status != 1 {
		t.Errorf("before set-up, doctor ended with status %d", status)
	}

	t.Log("The first set-up is interrupted, the second is killed, and two more start at once.")
	first := s.start(s.crib, "init")
	first.await(`(Installing|Building) .*\.\.\.`)
	if status := first.signal(syscall.SIGINT); status != 130 {
		t.Errorf("an interrupted set-up ended with status %d", status)
	}
	eventually(t, "the installer to end", func() bool { return len(s.processes()) == 0 })
	second := s.start(s.crib, "init")
	second.await(`Building .*\.\.\.`)
	second.signal(syscall.SIGKILL)
	for _, twin := range []*job{s.start(s.crib, "init"), s.start(s.crib, "init")} {
		if twin.wait() != 0 {
			t.Fatal("a set-up failed")
		}
	}

	t.Log("From here on, every request goes to a proxy that refuses it.")
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a second start asked for %s", r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	for _, name := range []string{"GOPROXY", "https_proxy", "http_proxy", "HTTPS_PROXY", "HTTP_PROXY"} {
		s.set(name, proxy.URL)
	}
	if out := s.run("init"); regexp.MustCompile("Installing|Building|Copied").MatchString(out) {
		t.Errorf("a second start set something up again:\n%s", out)
	}
	contains(t, s.runCell(weightsCell), "[0.25 0.25 0.25]")
	contains(t, s.run("doctor"), "ran a cell", s.workspace())
	s.run("solution", "1")
	s.run("check", filepath.Join(s.workspace(), "solutions", chapter+".ipynb"))

	for _, theirs := range []string{".jupyter", ".ipython", ".local/share/jupyter", "Library/Jupyter"} {
		if _, err := os.Stat(filepath.Join(s.home, theirs)); err == nil {
			t.Errorf("crib wrote ~/%s", theirs)
		}
	}
}

func TestCopiedBinaryWithTheUsersJupyter(t *testing.T) {
	prepared := newStudent(t)
	prepared.run("init")
	jupyter := regexp.MustCompile(`Jupyter +(.*)`).FindStringSubmatch(prepared.run("doctor"))[1]

	s := newStudent(t)
	s.shell(`mkdir bin "Zoë's cache"; cp "$1" bin/; ln -s "$CRIB_CACHE/tools" "Zoë's cache/"`, builtCrib)
	s.crib = filepath.Join(s.home, "bin", "crib")
	s.set("CRIB_CACHE", filepath.Join(s.home, "Zoë's cache"))
	s.set("PATH", filepath.Dir(jupyter)+":"+os.Getenv("PATH"))
	s.run("init", awkward)
	s.dir = filepath.Join(s.home, awkward, "exercises")
	contains(t, s.run("doctor"), jupyter, filepath.Dir(s.dir))
	contains(t, s.runCell(weightsCell), "[0.25 0.25 0.25]")
}

func TestNewerCribUpdatesAWorkspace(t *testing.T) {
	s := newStudent(t)
	s.run("init")
	mine := strings.Replace(read(s.workspace(), sheet), "YOUR ANSWER HERE", "My own words.", 1)
	succeed(t, os.WriteFile(filepath.Join(s.workspace(), sheet), []byte(mine), 0o666))
	oldVersion := s.run("version")

	newer := map[string]string{
		lesson:             strings.Replace(read(repository, lesson), `"# `, `"# Revised: `, 1),
		sheet:              strings.Replace(read(repository, sheet), `"# `, `"# Revised: `, 1),
		"pkg/novel/new.go": "package novel\n\nconst Word = \"from the new pkg\"\n",
	}
	dir, replace := t.TempDir(), map[string]string{}
	for name, text := range newer {
		file := filepath.Join(dir, strings.ReplaceAll(name, "/", "-"))
		succeed(t, os.WriteFile(file, []byte(text), 0o666))
		replace[filepath.Join(repository, name)] = file
	}
	succeed(t, os.WriteFile(filepath.Join(dir, "overlay.json"), must(json.Marshal(map[string]any{"Replace": replace})), 0o666))
	s.shell(`go build -C "$1" -overlay "$2/overlay.json" -ldflags='-s -w' -o "$2/crib" .`, repository, dir)
	s.crib = filepath.Join(dir, "crib")

	beside := "exercises/" + chapter + ".new.ipynb"
	contains(t, s.run("init"), "Updated "+lesson, "Kept "+sheet, beside)
	for name, want := range map[string]string{lesson: newer[lesson], sheet: mine, beside: newer[sheet]} {
		if read(s.workspace(), name) != want {
			t.Errorf("%s is not as it should be", name)
		}
	}
	contains(t, s.runCell("import \"github.com/cribbook/crib/pkg/novel\"\n%%\nfmt.Println(novel.Word)"), "from the new pkg")
	if s.run("version") == oldVersion {
		t.Errorf("both releases are called %s", oldVersion)
	}
}

// TestOwnProgram does what the manual says, from the manual's own text.
func TestOwnProgram(t *testing.T) {
	_, section, _ := strings.Cut(read(repository, "docs/library.md"), "## Your own programs")
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(section)[1]
	}
	s := newStudent(t)
	succeed(t, os.WriteFile(filepath.Join(s.dir, "main.go"), []byte(block("go")), 0o666))
	contains(t, s.shell(block("sh")), block("text"))
}
