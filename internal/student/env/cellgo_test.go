package env

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/internal/testkit/need"
)

func TestTheKernelsGoMatchesTheRealOne(t *testing.T) {
	need.Time(t)
	module := must(filepath.Abs("../../.."))
	goTool := must(gotool.Find(t.Context(), module))
	cellgo, bin := must(kernelTools(t.TempDir(), goTool, module))[0], t.TempDir()
	if err := cellgo.build(t.Context(), bin); err != nil {
		t.Fatal(err)
	}
	standIn := filepath.Join(bin, "go")
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// shell runs a script in which $1 is a go command.
	shell := func(goCommand, script string) string {
		cmd := exec.Command("sh", "-c", script, "sh", goCommand)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), must(kernelGo(goTool, module))...)
		out, err := cmd.CombinedOutput()
		return fmt.Sprint(string(out), err)
	}
	write("main.go", "package main\nimport _ \"no.such/module\"")
	got := shell(standIn, `"$1" mod init cell 2>log && "$1" work init && "$1" work use . && "$1" get && "$1" get -t && cat go.work`)
	if !strings.Contains(got, module) || !strings.HasSuffix(got, "<nil>") {
		t.Fatalf("the course should join the workspace, and go get should do nothing:\n%s", got)
	}

	for _, c := range []struct {
		name, before, imports, body, says string
		quick                             bool
	}{
		{"the course", "", `"github.com/cribbook/crib/pkg/target"`, "println(target.NewStudentT(4).Variance() == 2)", "true", true},
		{"a panic", "", "", `panic("here")`, "/main.go:3", true},
		{"a mistake", "", "", "unused := 1", "declared and not used", false},
		{"another import", "", `"index/suffixarray"`, "println(len(suffixarray.New(make([]byte, 42)).Bytes()))", "42", false},
		{"an internal import", "", `_ "gonum.org/v1/gonum/internal/asm/f64"`, "", "not allowed", false},
		{"other flags", "export GOFLAGS=-ldflags=-X=main.s=set", "", "println(s) }\nvar s string\nfunc _() {", "set", false},
		{"another file", "echo 'package main; func init() { println(7) }' >other.go", "", "", "7", false},
	} {
		write("main.go", fmt.Sprintf("package main\nimport (%s)\nfunc main() { %s }\n", c.imports, c.body))
		script := c.before + "\n" + `"$1" build -o "$PWD/cell" && ./cell`
		got := shell(standIn, script)
		quick := os.Remove(filepath.Join(dir, ".main.a")) == nil
		if want := shell(goTool.Go(), script); got != want || !strings.Contains(got, c.says) {
			t.Errorf("%s: the kernel's go gave\n%s\nand the real one\n%s", c.name, got, want)
		}
		if want := c.quick && runtime.GOOS == "linux"; quick != want {
			t.Errorf("%s: built quickly is %v, want %v", c.name, quick, want)
		}
	}
}
