package gotool_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/gotool"
)

// Each setting, whether in the environment or in Go's file, leaves the compiled packages the same, and a program can be built on them.
func TestTheUsersSettingsChangeNothing(t *testing.T) {
	theirs := []string{
		"GOAMD64=v3", "GOARM64=v9.0", "GOEXPERIMENT=nogreenteagc", "GOFLAGS=-mod=vendor -race -trimpath", "GOFIPS140=latest",
		"GOOS=windows", "GOARCH=386", "CGO_ENABLED=1", "GO111MODULE=off", "GOTOOLCHAIN=go1.21.0", "GOWORK=/no/go.work", "GO_EXTLINK_ENABLED=1",
	}
	build := func(t *testing.T) (runtime string) {
		tools, err := gotool.Find(t.Context(), "../..")
		if err != nil {
			t.Fatal(err)
		}
		exports, err := tools.Export(t.Context(), "../..", nil, "math")
		if err != nil {
			t.Fatal(err)
		}
		base, err := tools.Export(t.Context(), "../..", nil, "runtime")
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		write(t, filepath.Join(dir, "config"), string(exports.Config())+string(base.Config()))
		write(t, filepath.Join(dir, "a.go"), "package main\nimport \"math\"\nfunc main() { println(int(math.Hypot(3, 4))) }")
		var out []byte
		for _, call := range []gotool.Call{tools.Compile("config", "main", "a.a", "a.go"), tools.Link("config", "a", "a.a"), {Path: "./a"}} {
			cmd := exec.Command(call.Path, call.Args...)
			cmd.Dir, cmd.Env = dir, call.Env
			if out, err = cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", call.Path, err, out)
			}
		}
		if string(out) != "5\n" {
			t.Errorf("the program printed %q", out)
		}
		return base["runtime"]
	}
	want := build(t)
	for name, apply := range map[string]func(*testing.T){
		"environment": func(t *testing.T) {
			for _, setting := range append(theirs, "GOROOT=/no/go") {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
		},
		"file": func(t *testing.T) {
			own, _ := exec.Command("go", "env", "GOENV").Output()
			kept, _ := os.ReadFile(strings.TrimSpace(string(own))) // it may say where the caches are
			file := filepath.Join(t.TempDir(), "env")
			write(t, file, string(kept)+"\n"+strings.Join(theirs, "\n")+"\n")
			t.Setenv("GOENV", file)
		},
	} {
		t.Run(name, func(t *testing.T) {
			apply(t)
			if got := build(t); got != want {
				t.Errorf("the runtime was compiled again, as %s", got)
			}
		})
	}
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
