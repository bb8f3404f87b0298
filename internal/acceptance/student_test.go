package acceptance

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/testkit/browser"
)

const (
	chapter = "01-monte-carlo-weights"
	lesson  = "notebooks/" + chapter + ".ipynb"
	sheet   = "exercises/" + chapter + ".ipynb"

	awkward = "Zoë's work, 2026" // a folder's name
)

var (
	repository = must(filepath.Abs("../.."))
	builtCrib  string
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return // each test here runs the whole product
	}
	dir := must(os.MkdirTemp("", "crib-test-"))
	defer os.RemoveAll(dir)
	builtCrib = filepath.Join(dir, "crib")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", builtCrib, repository).CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("%q is missing from:\n%s", words, text)
		}
	}
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

// A student has an empty home folder. To keep the tests quick, they share
// Go's caches and Crib's, unless a test says otherwise.
type student struct {
	t         *testing.T
	crib      string
	home, dir string
	variables []string
}

func newStudent(t *testing.T) *student {
	home := filepath.Join(t.TempDir(), "Zoë, at home")
	succeed(t, os.Mkdir(home, 0o777))
	s := &student{t: t, crib: builtCrib, home: home, dir: home}
	goNames := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB"}
	goValues := strings.Split(string(must(exec.Command("go", append([]string{"env"}, goNames...)...).Output())), "\n")
	for i, name := range goNames {
		s.set(name, goValues[i])
	}
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CRIB_WORKSPACE", "JUPYTER_TOKEN"} {
		s.set(name, "")
	}
	s.set("HOME", home)
	s.set("CRIB_CACHE", must(env.CacheDir()))
	s.set("CRIB_JUPYTER_HOME", t.TempDir())
	s.set("CRIB_TEST_STUDENT", home) // marks every process that the student starts
	// Otherwise Go's telemetry may still be writing in the home folder as the test removes it.
	s.shell("go telemetry off")
	return s
}

func (s *student) set(name, value string) { s.variables = append(s.variables, name+"="+value) }

func (s *student) workspace() string { return filepath.Join(s.home, "crib-work") }

func (s *student) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.variables...)
	return cmd
}

// try runs crib, and returns what it printed and its exit status.
func (s *student) try(args ...string) (string, int) {
	cmd := s.command(s.crib, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// run is try for a command that must succeed.
func (s *student) run(args ...string) string {
	s.t.Helper()
	out, status := s.try(args...)
	if status != 0 {
		s.t.Fatalf("crib %q ended with status %d:\n%s", args, status, out)
	}
	return out
}

// shell runs a script that must succeed, with crib on the PATH.
func (s *student) shell(script string, args ...string) string {
	s.t.Helper()
	cmd := s.command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(s.crib)+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// runCell runs Go in the real kernel through "crib jupyter", and returns the notebook as Markdown, without its code.
func (s *student) runCell(source string) string {
	s.t.Helper()
	path := filepath.Join(s.home, "cell.ipynb")
	succeed(s.t, os.WriteFile(path, fmt.Appendf(nil, `{"nbformat": 4, "nbformat_minor": 5,
		"metadata": {"kernelspec": {"name": "crib", "display_name": "Go"}},
		"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": %q}]}`, source), 0o666))
	return s.run("jupyter", "nbconvert", "--execute", "--to=markdown", "--no-input", "--stdout", "--log-level=ERROR", path)
}

// A job is a program that runs in the background, in a process group of its own, as a shell would start it.
type job struct {
	t    *testing.T
	cmd  *exec.Cmd
	done context.Context
	mu   sync.Mutex
	said []byte
}

func (s *student) start(program string, args ...string) *job {
	done, finish := context.WithCancel(context.Background())
	j := &job{t: s.t, cmd: s.command(program, args...), done: done}
	j.cmd.Stdout, j.cmd.Stderr, j.cmd.WaitDelay = j, j, time.Second
	j.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	succeed(s.t, j.cmd.Start())
	go func() {
		_ = j.cmd.Wait() // wait reads the status
		finish()
	}()
	s.t.Cleanup(func() {
		j.signal(syscall.SIGTERM)
		if s.t.Failed() {
			s.t.Logf("%s said:\n%s", filepath.Base(program), j.output())
		}
	})
	return j
}

func (j *job) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.said = append(j.said, p...)
	return len(p), nil
}

func (j *job) output() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return string(j.said)
}

// await returns the first match of pattern in what the job prints.
func (j *job) await(pattern string) (match string) {
	j.t.Helper()
	eventually(j.t, pattern, func() bool {
		ended := j.done.Err() != nil
		match = regexp.MustCompile(pattern).FindString(j.output())
		if match == "" && ended {
			j.t.Fatalf("the program ended without printing %s", pattern)
		}
		return match != ""
	})
	return match
}

// signal signals the job's process group, as a terminal does, and returns the exit status.
func (j *job) signal(signal syscall.Signal) int {
	if j.done.Err() == nil {
		_ = syscall.Kill(-j.cmd.Process.Pid, signal) // it may have ended just now
	}
	return j.wait()
}

func (j *job) wait() int {
	<-j.done.Done()
	return j.cmd.ProcessState.ExitCode()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(browser.Patience(t)); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
