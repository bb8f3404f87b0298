package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/testkit/need"
)

// TestMain lets the test program stand in for the one that is confined.
func TestMain(m *testing.M) {
	var err error
	switch target := os.Getenv("TARGET"); os.Getenv("ACTION") {
	case "":
		os.Exit(m.Run())
	case "read":
		_, err = os.ReadFile(target)
	case "write":
		err = os.WriteFile(target, nil, 0o600)
	case "remove":
		err = os.Remove(target)
	case "tcp", "udp", "unix":
		_, err = net.Dial(os.Getenv("ACTION"), target)
	case "sleep":
		time.Sleep(time.Hour)
	case "spin":
		for n := 0; n >= 0; {
			n++
		}
	}
	fmt.Fprint(os.NewFile(3, "reply"), err)
}

func command(t *testing.T, action, target string) sandbox.Command {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return sandbox.Command{
		Path: self, Env: []string{"ACTION=" + action, "TARGET=" + target},
		Read:   []string{"/lib", "/lib64", "/usr/lib", "/etc/ld.so.cache"},
		Limits: sandbox.Limits{CPU: time.Minute, Clock: time.Minute, Memory: 1 << 30, Threads: 500, Output: 1 << 20},
	}
}

func run(t *testing.T, c sandbox.Command) *sandbox.Result {
	t.Helper()
	result, err := sandbox.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func needConfinement(t *testing.T) {
	if err := sandbox.Available(); err != nil {
		need.Missing(t, err.Error())
	}
}

// Each action fails when confined, and then works when not. So the action is
// sound, and confining a child has left this process free.
func TestConfinement(t *testing.T) {
	needConfinement(t)
	dir := t.TempDir()
	marks := filepath.Join(dir, "marks.csv")
	if err := os.WriteFile(marks, []byte("marks"), 0o600); err != nil {
		t.Fatal(err)
	}
	listen := func(network, address string) string {
		l, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { l.Close() })
		return l.Addr().String()
	}
	packets, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer packets.Close()
	for _, step := range [][2]string{
		{"read", marks}, {"write", marks}, {"write", marks + ".new"}, {"remove", marks},
		{"tcp", listen("tcp", "127.0.0.1:0")}, {"udp", packets.LocalAddr().String()}, {"unix", listen("unix", filepath.Join(dir, "s"))},
	} {
		c := command(t, step[0], step[1])
		c.Confine = true
		if r := run(t, c); !strings.Contains(r.Reply, "permi") {
			t.Errorf("%s, confined: got %+v", step[0], r)
		}
		c.Confine = false
		if r := run(t, c); r.Reply != "<nil>" {
			t.Errorf("%s, not confined: got %+v", step[0], r)
		}
	}
}

func TestGrantedFolders(t *testing.T) {
	needConfinement(t)
	dir := t.TempDir()
	c := command(t, "write", filepath.Join(dir, "file"))
	c.Confine, c.Read = true, append(c.Read, dir)
	if r := run(t, c); !strings.Contains(r.Reply, "permission denied") {
		t.Errorf("with leave to read: got %+v", r)
	}
	c.Write = []string{dir}
	if r := run(t, c); r.Reply != "<nil>" {
		t.Errorf("with leave to write: got %+v", r)
	}
}

func TestTimeLimits(t *testing.T) {
	sleeper, spinner := command(t, "sleep", ""), command(t, "spin", "")
	sleeper.Limits.Clock, spinner.Limits.CPU = 50*time.Millisecond, 50*time.Millisecond
	for _, c := range []sandbox.Command{sleeper, spinner} {
		if r := run(t, c); r.Exceeded != sandbox.Time || r.State.Success() {
			t.Errorf("%v: got %+v", c.Env, r)
		}
	}
}

func TestAnInterruptionIsNotAResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := command(t, "sleep", "")
	c.Input = func(int) ([]byte, error) { cancel(); return nil, nil }
	if r, err := sandbox.Run(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTheMachinesDoingIsToldFromTheProgramsOwn(t *testing.T) {
	signalled := func(action string, signal syscall.Signal) *sandbox.Result {
		c := command(t, action, "")
		c.Limits.Clock = 1500 * time.Millisecond
		c.Input = func(pid int) ([]byte, error) { return nil, syscall.Kill(pid, signal) }
		return run(t, c)
	}
	if r := signalled("sleep", syscall.SIGKILL); !r.Killed {
		t.Errorf("killed: got %+v", r)
	}
	if r := signalled("sleep", 0); r.Killed || r.Starved || r.Exceeded != sandbox.Time {
		t.Errorf("asleep: got %+v", r)
	}
	if r := signalled("spin", syscall.SIGSTOP); r.Killed || r.Starved != (runtime.GOOS == "linux") || r.Exceeded != sandbox.Time {
		t.Errorf("kept from the processor: got %+v", r)
	}
}
