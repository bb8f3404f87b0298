package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/testkit/need"
)

func TestOnWindowsACommandWorksOrPointsElsewhere(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "CRIB_CACHE", "CRIB_WORKSPACE"} {
		t.Setenv(variable, dir)
	}
	files := os.DirFS("../..")
	run := func(args ...string) error {
		root := forSystem("windows", rootCommand(files))
		root.SetArgs(args)
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		return root.ExecuteContext(t.Context())
	}
	for _, cmd := range rootCommand(files).Commands() {
		if slices.Contains(onWindows, cmd.Name()) {
			continue
		}
		for _, args := range [][]string{{cmd.Name()}, {cmd.Name(), dir, "--unheard-of"}} {
			if err := run(args...); err == nil || !strings.Contains(err.Error(), "WSL") || !strings.Contains(err.Error(), "Docker") {
				t.Errorf("%v: %v", args, err)
			}
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a command wrote %v before it refused", left)
	}
	for name, text := range map[string]string{"a [1].md": "$1 + 1 = 2$\r\n", "b.md": "$1 + 1 = 3$\r\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]error{"a [1].md": nil, "a [1].*": nil, "*.md": exitStatus(1), "*.tex": exitStatus(2)} {
		if err := run("verify", filepath.Join(dir, pattern)); !errors.Is(err, want) {
			t.Errorf("verify %s gave %v, want %v", pattern, err, want)
		}
	}
}

// An editor on Windows, or a clone older than .gitattributes, gives the course's own files CRLF.
func TestCRLFChangesNeitherTheBookNorAVerdict(t *testing.T) {
	need.Time(t)
	made := map[string]map[string]string{}
	for _, ending := range []string{"\n", "\r\n"} {
		files, top := fstest.MapFS{}, os.DirFS("../..")
		for _, pattern := range []string{"course.json", "go.*", "NOTICE", "*/*.ipynb", "*/src/*.md", "*/samples/*.md", "pkg/check/*/*.json"} {
			names, _ := fs.Glob(top, pattern)
			for _, name := range names {
				files[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(contents(t, "../..", name), "\n", ending))}
			}
		}
		site, said := t.TempDir(), new(strings.Builder)
		for _, args := range [][]string{{"book", "--out", site}, {"verify", "--all", "../../solutions/01-monte-carlo-weights.ipynb"}} {
			root := forSystem("windows", rootCommand(files))
			root.SetArgs(args)
			said.Reset()
			root.SetOut(said)
			if err := root.ExecuteContext(t.Context()); err != nil {
				t.Fatalf("with %q, %s: %v", ending, args[0], err)
			}
		}
		made[ending] = map[string]string{"the verdicts": said.String()}
		pages, _ := fs.Glob(os.DirFS(site), "*/*.html")
		more, _ := fs.Glob(os.DirFS(site), "*.html")
		for _, page := range append(pages, more...) {
			made[ending][page] = contents(t, site, page)
		}
	}
	for name, want := range made["\n"] {
		if want == "" || made["\r\n"][name] != want {
			t.Errorf("CRLF changes %s", name)
		}
	}
}
