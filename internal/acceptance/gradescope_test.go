package acceptance

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/class/gradescope"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

// answered returns the notebook with each code answer replaced.
func answered(nb *notebook.Notebook, ch *course.Chapter, answer func(*course.Exercise) string) []byte {
	for i, c := range nb.Cells {
		if e := ch.Exercise(c.ID); e != nil {
			nb.Cells[i].Source = notebook.Text(answer(e))
		}
	}
	return must(nb.Bytes())
}

func rightAnswer(e *course.Exercise) string { return e.Solution }

func wrongAnswer(e *course.Exercise) string {
	for _, sample := range e.Samples {
		if !sample.Right {
			return sample.Code
		}
	}
	panic(e.ID + " has no known wrong answer")
}

func courseChapter() *course.Chapter {
	return must(must(course.Load(os.DirFS(repository))).Find(chapter))
}

func codeMarks(ch *course.Chapter) (marks int) {
	for _, e := range ch.Exercises {
		marks += e.Marks()
	}
	return marks
}

// setUpGradescope runs a zip's setup.sh in a copy of Gradescope's layout, and returns its top.
// The download of Go is stood in for by this machine's Go, with its caches.
func setUpGradescope(t *testing.T, s *student, name string) string {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		need.Missing(t, "Gradescope's machines run Linux on x86-64")
	}
	root := t.TempDir()
	archive := must(zip.OpenReader(filepath.Join(s.dir, name)))
	defer archive.Close()
	succeed(t, os.CopyFS(filepath.Join(root, "source"), archive))
	s.set("AUTOGRADER", root)
	s.shell(`cd "$AUTOGRADER"
		mkdir results cache bin download
		cp source/run_autograder .
		ln -s "$(go env GOROOT)" download/go
		ln -s "$GOCACHE" cache/go-build
		ln -s "$GOMODCACHE" cache/go-mod
		printf '#!/bin/sh\nexec tar -cz -C "$AUTOGRADER/download" go\n' >bin/curl
		chmod +x bin/curl
		PATH=$AUTOGRADER/bin:/usr/bin:/bin bash source/setup.sh`)
	return root
}

func TestGradescope(t *testing.T) {
	s, ch := newStudent(t), courseChapter()
	s.run("gradescope", "1", "--out", "autograder.zip")
	root := setUpGradescope(t, s, "autograder.zip")

	right := answered(ch.Notebook(course.Sheet), ch, rightAnswer)
	runaway := answered(ch.Notebook(course.Sheet), ch, func(e *course.Exercise) string {
		body := map[*course.Exercise]string{
			ch.Exercises[0]: "for {}",
			ch.Exercises[1]: "var all [][]byte\nfor { all = append(all, bytes.Repeat([]byte{1}, 1<<20)) }",
		}[e]
		if body == "" {
			return e.Solution
		}
		return string(bytes.Replace([]byte(e.Starter), []byte("// YOUR CODE HERE"), []byte(body), 1))
	})
	full := codeMarks(ch)
	for _, c := range []struct {
		name        string
		files       map[string][]byte
		least, most int
		words       string
	}{
		{"right, with the lesson", map[string][]byte{"ps1 (1).ipynb": right, "lesson.ipynb": []byte(read(repository, lesson))}, full, full, "ps1 (1).ipynb"},
		{"wrong", map[string][]byte{"a.ipynb": answered(ch.Notebook(course.Sheet), ch, wrongAnswer)}, 0, full - len(ch.Exercises), "✗"},
		{"blank", map[string][]byte{chapter + ".ipynb": []byte(read(repository, sheet))}, 0, 0, "Not attempted"},
		{"runaway", map[string][]byte{"a.ipynb": runaway}, full - ch.Exercises[0].Marks() - ch.Exercises[1].Marks(), full - 2, "memory"},
		{"cut short", map[string][]byte{"a.ipynb": right[:len(right)/2]}, 0, 0, "Nothing was marked"},
		{"another chapter", map[string][]byte{"a.ipynb": []byte(read(repository, "exercises/02-metropolis-hastings.ipynb"))}, 0, 0, "is for chapter 02"},
		{"no notebook", map[string][]byte{"a.pdf": []byte("%PDF")}, 0, 0, "Nothing was marked"},
	} {
		s.shell(`cd "$AUTOGRADER"; rm -rf submission results/*; mkdir submission`)
		for name, data := range c.files {
			succeed(t, os.WriteFile(filepath.Join(root, "submission", name), data, 0o666))
		}
		var output bytes.Buffer
		cmd := s.command(filepath.Join(root, "run_autograder"))
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = root, []string{"PATH=/usr/bin:/bin", "AUTOGRADER=" + root}, &output, &output
		succeed(t, cmd.Start())
		done, peak := make(chan error), 0
		go func() { done <- cmd.Wait() }()
		for running := true; running; {
			select {
			case err := <-done:
				if running = false; err != nil {
					t.Fatalf("%s: %v\n%s", c.name, err, &output)
				}
			case <-time.After(10 * time.Millisecond):
				peak = max(peak, residentMB(family(cmd.Process.Pid)))
			}
		}
		text := read(root, "results", "results.json")
		var results gradescope.Results
		succeed(t, json.Unmarshal([]byte(text), &results))
		t.Logf("%s: %g marks, %.1f s of processor time, %d MB", c.name, results.Score, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak)
		if results.Score < float64(c.least) || results.Score > float64(c.most) || peak > 768 {
			t.Errorf("%s: want %d to %d marks within 768 MB:\n%s", c.name, c.least, c.most, text)
		}
		contains(t, text, c.words)
	}
}

// family returns the /proc folders of a process and its descendants.
func family(pid int) []string {
	found := []string{"/proc/" + strconv.Itoa(pid)}
	for _, path := range must(filepath.Glob(found[0] + "/task/*/children")) {
		children, _ := os.ReadFile(path) // the thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			found = append(found, family(must(strconv.Atoi(child)))...)
		}
	}
	return found
}
