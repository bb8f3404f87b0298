package env

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAQuickBuildMatchesGoBuild(t *testing.T) {
	module, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	goTool, err := findGo(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// The script builds with the command in its arguments, then runs the program.
	build := func(goCommand ...string) string {
		cmd := exec.Command("sh", append([]string{"-c", `"$@" build -o "$PWD/cell" && ./cell`, "sh"}, goCommand...)...)
		cmd.Dir = dir
		cmd.Env = append(append(cmd.Environ(), goSettings...), "GOWORK=auto", "GOPROXY=off")
		out, err := cmd.CombinedOutput()
		return fmt.Sprint(string(out), err)
	}
	write("go.mod", "module cell\n\ngo 1.26.0\n")
	write("go.work", fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", module))
	write("shim", fmt.Sprintf(goShim, shellQuote(goTool.path), shellQuote(module), quickBuild(goTool)))

	for _, c := range []struct {
		name, imports, body, says string
		quick                     bool
	}{
		{"the course", `"github.com/cribbook/crib/pkg/target"`, "println(target.NewStudentT(4).Variance() == 2)", "true", true},
		{"a panic", "", `panic("here")`, "/main.go:3", true},
		{"a mistake", "", "unused := 1", "declared and not used", false},
		{"another import", `"container/ring"`, "println(ring.New(42).Len())", "42", false},
		{"an internal import", `_ "gonum.org/v1/gonum/internal/asm/f64"`, "", "not allowed", false},
	} {
		write("main.go", fmt.Sprintf("package main\nimport (%s)\nfunc main() { %s }\n", c.imports, c.body))
		got := build("sh", "shim")
		quick := os.Remove(filepath.Join(dir, ".main.a")) == nil
		if want := build(goTool.path); got != want || !strings.Contains(got, c.says) {
			t.Errorf("%s: the kernel's go gave\n%s\nand the real one\n%s", c.name, got, want)
		}
		if want := c.quick && runtime.GOOS == "linux"; quick != want {
			t.Errorf("%s: built quickly is %v, want %v", c.name, quick, want)
		}
	}
}
