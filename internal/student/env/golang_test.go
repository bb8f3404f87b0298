package env

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/internal/testkit/need"
)

// This machine's module cache stands in for the network. Listing packages downloads just what building them would.
func TestAFirstStartDownloadsNothingThatOnlyTestsUse(t *testing.T) {
	need.Time(t)
	root := must(filepath.Abs("../../.."))
	goTool := must(gotool.Find(t.Context(), root))
	goIn := func(dir string, variables []string, args ...string) []string {
		cmd := goTool.Command(t.Context(), dir, args...)
		cmd.Env = append(cmd.Env, variables...)
		return strings.Fields(string(must(output(cmd))))
	}
	t.Setenv("CRIB_CACHE", t.TempDir())
	module, work := must(Unpack(os.DirFS(root))), t.TempDir()
	modules := []string{"list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}"}
	start := func(variables ...string) (used []string) {
		inWorkspace := append(slices.Clone(variables), "GOWORK="+filepath.Join(work, "go.work"))
		return slices.Concat(
			goIn(root, variables, append(modules, ".")...),                             // go run .
			goIn(module, variables, append(modules, "tool", "./pkg/...")...),           // the kernel; crib check and Gradescope
			goIn(work, inWorkspace, append(slices.Clone(modules), warmPackages...)...), // the cells
		)
	}
	goIn(work, []string{"GOWORK=" + filepath.Join(work, "go.work")}, "work", "init", module)
	used := start()
	var spare []string
	for _, m := range goIn(root, nil, append(modules, "-test", "./...")...) {
		if !slices.Contains(used, m) && !slices.Contains(spare, m) {
			spare = append(spare, m)
		}
	}
	if !slices.Contains(spare, "github.com/chromedp/chromedp") {
		t.Errorf("more than the tests import chromedp: only tests use %q", spare)
	}

	downloads := t.TempDir()
	start("GOPROXY=file://"+goIn(root, nil, "env", "GOMODCACHE")[0]+"/cache/download", "GOSUMDB=off", "GOMODCACHE="+downloads, "GOFLAGS=-modcacherw -buildvcs=false")
	if !holds(downloads, "cache/download/gonum.org") {
		t.Fatal("nothing was downloaded")
	}
	for _, m := range spare {
		// The image downloads all that this go.mod requires.
		if holds(downloads, "cache/download/"+m) || strings.Contains(string(must(os.ReadFile(filepath.Join(module, "go.mod")))), m+" ") {
			t.Errorf("a first start downloads %s, which only tests use: add it to test-only.txt", m)
		}
	}
}
