package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/cribbook/crib/pkg/rkhs"
)

const startUpName = "start-up"

// startUp times a new user's first commands, with Crib's cache and Go's build
// cache empty. Go's downloaded modules are kept.
func (b *bench) startUp() error {
	dir := filepath.Join(b.scratch, "start-up")
	crib, work := filepath.Join(dir, "crib"), filepath.Join(dir, "work")
	for _, step := range []struct {
		title string
		cmd   *exec.Cmd
	}{
		{"go build", b.command("go", "build", "-C", b.root, "-o", crib)},
		{"first crib init", b.command(crib, "init", work)},
		{"second crib init", b.command(crib, "init", work)},
	} {
		step.cmd.Env = append(os.Environ(), "CRIB_CACHE="+filepath.Join(dir, "cache"), "GOCACHE="+filepath.Join(dir, "go-build"),
			"CRIB_JUPYTER=", "CRIB_JUPYTER_HOME=", "CRIB_TOOLS=")
		_, seconds, err := timed(step.cmd)
		if err != nil {
			return err
		}
		printCost(startUpName, step.title, seconds, step.cmd)
	}
	return nil
}

// scale times our side of a row at its size and at ten times that, each in a process of its own.
func (b *bench) scale(r row) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	crib, err := b.crib() // built here, so that the compiler's memory is not counted
	if err != nil {
		return err
	}
	for _, size := range []int{r.size, 10 * r.size} {
		if r.name == "poisson-dense" {
			size = min(size, rkhs.MaxDense)
		}
		cmd := b.command(self, "-alone", "-crib", crib, "-size", strconv.Itoa(size), r.name)
		out, _, err := timed(cmd)
		if err != nil {
			return err
		}
		seconds, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
		if err != nil {
			return err
		}
		printCost(r.name, fmt.Sprint(size, " ", r.unit), seconds, cmd)
	}
	return nil
}

// printCost gives a time, and the peak memory of the largest among a finished command and its children.
func printCost(name, work string, seconds float64, cmd *exec.Cmd) {
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak *= 1024
	}
	fmt.Printf("%-15s  %-17s %8s  %5.0f MB\n", name, work, duration(seconds), peak/1e6)
}
