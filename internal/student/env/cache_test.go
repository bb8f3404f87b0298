package env

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := ensureFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestUnpack(t *testing.T) {
	t.Setenv("CRIB_CACHE", t.TempDir())
	files := fstest.MapFS{"go.mod": {}, "go.sum": {}, "pkg/a/a.go": {Data: []byte("one")}, "pkg/a/a_test.go": {}}
	dir := must(Unpack(files))
	if holds(dir, "pkg/a/a_test.go") || !holds(dir, "go.mod", "go.sum") {
		t.Error("the module should hold its go.mod and go.sum, and no tests")
	}
	source := filepath.Join(dir, "pkg/a/a.go")
	put(t, source, "spoilt")
	files["notebooks/00.ipynb"] = &fstest.MapFile{}
	if must(Unpack(files)) != dir {
		t.Error("a new lesson moved the module, which loses its compiled packages")
	}
	files["pkg/a/a.go"].Data = []byte("two")
	if must(Unpack(files)) == dir {
		t.Error("two releases share a folder")
	}
	if got := string(must(os.ReadFile(source))); got != "one" {
		t.Errorf("the spoilt file now holds %q", got)
	}
}

func TestOnceRecoversAndInstallsOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tool")
	err := once(t.Context(), dir, io.Discard, func() error {
		put(t, filepath.Join(dir, "half"), "")
		return context.Canceled
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted install gave %v", err)
	}
	var installs atomic.Int32
	together := func() {
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				err := once(t.Context(), dir, io.Discard, func() error {
					installs.Add(1)
					return ensureFile(filepath.Join(dir, "program"), nil)
				}, "program")
				if err != nil || !holds(dir, "program") || holds(dir, "half") {
					t.Errorf("the install is not whole and clean: %v", err)
				}
			})
		}
		all.Wait()
	}
	together()
	if err := os.Remove(filepath.Join(dir, "program")); err != nil {
		t.Fatal(err)
	}
	together()
	if n := installs.Load(); n != 2 {
		t.Errorf("it installed %d times, not once at first and once after the loss", n)
	}
}

func TestWaitingForTheLockCanBeInterrupted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	defer must(lock(t.Context(), path, io.Discard))()
	ctx, cancel := context.WithCancel(t.Context())
	var said strings.Builder
	_, err := lock(ctx, path, writerFunc(func(p []byte) {
		said.Write(p)
		cancel()
	}))
	if !errors.Is(err, context.Canceled) || !strings.Contains(said.String(), "Waiting for another crib") {
		t.Errorf("got %v after %q", err, said.String())
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}
