// Cellgo stands in for the go command inside the kernel, and changes three of GoNB's calls.
//
//   - GoNB runs a bare "go get" before each cell, which costs as much as the build and has no flag to stop it.
//   - Its -go_work flag splits a path at commas, so the course joins the Go workspace here.
//   - "go build" spends two fifths of a cell's time in finding that the course has not changed.
//     So this asks where the packages are once for each kernel, and calls the compiler and linker itself.
//
// Package env builds this file with package gotool alone, and describes the kernel in CRIB_GO.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/cribbook/crib/internal/gotool"
)

// kernel mirrors what package env puts in CRIB_GO.
var kernel struct {
	gotool.Toolchain
	Module   string   // the course's folder
	Packages []string // those that are compiled already
}

func main() {
	if err := json.Unmarshal([]byte(os.Getenv("CRIB_GO")), &kernel); err != nil {
		log.Fatal("this go command works only inside Crib's kernel, which sets CRIB_GO: ", err)
	}
	args := os.Args[1:]
	switch {
	case slices.Equal(args, []string{"get"}), slices.Equal(args, []string{"get", "-t"}):
		return
	case slices.Equal(args, []string{"work", "use", "."}):
		args = append(append(args, kernel.Module), courses()...)
	case len(args) == 3 && args[0] == "build" && args[1] == "-o" && ordinary() && build(args[2]):
		return
	}
	log.Fatal(syscall.Exec(kernel.Go(), append([]string{kernel.Go()}, args...), os.Environ()))
}

// courses asks crib for the modules of the lecturers' courses that this kernel's notebook may import.
// So a course that is added while Jupyter runs is there for the next kernel.
func courses() []string {
	cmd := exec.Command(os.Getenv("CRIB_PROGRAM"), "kernel-modules")
	cmd.Dir, cmd.Stderr = os.Getenv("GONB_DIR"), os.Stderr
	out, _ := cmd.Output() // the built-in course works without them
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// ordinary reports whether "go build" would do no more than compile and link main.go.
func ordinary() bool {
	for _, setting := range kernel.Settings() { // a cell can change them with %env
		if name, value, _ := strings.Cut(setting, "="); os.Getenv(name) != value {
			return false
		}
	}
	files, _ := filepath.Glob("*.go") // the pattern is sound
	source, err := os.ReadFile("main.go")
	return runtime.GOOS == "linux" && // elsewhere "go build" passes flags of its own
		len(files) == 1 && err == nil && !regexp.MustCompile(`//go:|["/]internal["/]`).Match(source)
}

// build builds main.go, and says nothing if it cannot, as for another import or a mistake.
// Then "go build" runs, and the messages are its own.
func build(program string) bool {
	const config, archive = ".packages", ".main.a"
	if !newer(config, "go.mod") || !newer(config, "go.work") {
		exports, err := kernel.Export(context.Background(), ".", []string{"GOWORK=" + os.Getenv("GOWORK")}, append(kernel.Packages, "course/...")...)
		if err != nil || os.WriteFile(".listed", exports.Config(), 0o666) != nil || os.Rename(".listed", config) != nil {
			return false
		}
	}
	for _, call := range []gotool.Call{kernel.Compile(config, "main", archive, "./main.go"), kernel.Link(config, program, archive)} {
		if exec.Command(call.Path, call.Args...).Run() != nil {
			return false
		}
	}
	return true
}

func newer(file, than string) bool {
	a, err := os.Stat(file)
	b, missing := os.Stat(than)
	return err == nil && (missing != nil || a.ModTime().After(b.ModTime()))
}
