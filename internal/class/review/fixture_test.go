package review_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/review"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/browser"
	"github.com/cribbook/crib/pkg/check"
)

const (
	chapter  = "01-monte-carlo-weights"
	question = "01-q1a-i" // three items of 10
	exercise = "01-epsilon"
)

var theCourse = must(course.Load(os.DirFS("../../..")))

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// editScheme has the edits to the first question's scheme that a server can be started with.
var editScheme = map[string]func([]course.Item) []course.Item{
	"reversed": func(s []course.Item) []course.Item { return []course.Item{s[2], s[1], s[0]} },
	"reworded": func(s []course.Item) []course.Item {
		return []course.Item{s[0], s[1], {Marks: 10, Text: "the diagonal"}}
	},
	"shortened": func(s []course.Item) []course.Item { return []course.Item{s[0], {Marks: 5, Text: "the rest"}} },
}

// TestMain lets the test program be the server, so that a test can kill it.
func TestMain(m *testing.M) {
	if dir := os.Getenv("CRIB_TEST_SERVE"); dir != "" {
		port, _ := strconv.Atoi(os.Getenv("CRIB_TEST_PORT")) // 0 if there is none
		if scheme := os.Getenv("CRIB_TEST_SCHEME"); scheme != "" {
			q := must(gradebook.Open(dir, theCourse)).Chapter(chapter).Question(question)
			q.Scheme = editScheme[scheme](q.Scheme)
		}
		if own := os.Getenv("CRIB_TEST_COURSE"); own != "" {
			theCourse = must(course.Open(own, theCourse.Files))
		}
		server := must(review.Listen(must(gradebook.Open(dir, theCourse)), "127.0.0.1", port, os.Stderr))
		fmt.Println(server.URL())
		log.Fatal(server.Serve(context.Background()))
	}
	m.Run()
}

type folder struct {
	*gradebook.Book
	t *testing.T
}

func key(student int) gradebook.Key {
	return gradebook.Key{Student: fmt.Sprintf("student-%03d", student), Chapter: chapter}
}

// newFolder makes a class that has answered the first question, and left the others blank.
func newFolder(t *testing.T, students int) folder {
	f := folder{must(gradebook.Create(t.TempDir(), theCourse)), t}
	for i := 1; i <= students; i++ {
		f.put(i, gradebook.Answer{Text: fmt.Sprintf("Answer number %d, with $x^2$.", i)})
	}
	return f
}

func (f folder) put(student int, answer gradebook.Answer) {
	e := &gradebook.Entry{
		Key: key(student), Flags: []gradebook.Flag{{Kind: gradebook.Replaced, Text: "replaces " + key(student).Student + ".ipynb"}},
		Answers: map[string]gradebook.Answer{question: answer, exercise: answer},
	}
	for _, x := range f.Chapter(chapter).Exercises {
		e.Code = append(e.Code, x.Unchecked(check.Failed, answer.Text))
	}
	if err := f.Put(e); err != nil {
		f.t.Fatal(err)
	}
}

// serve starts a server in its own process. A setting is CRIB_TEST_PORT=N, CRIB_TEST_COURSE=folder or CRIB_TEST_SCHEME=edit.
func (f folder) serve(settings ...string) (address string, kill func()) {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env, cmd.Stderr = slices.Concat(os.Environ(), []string{"CRIB_TEST_SERVE=" + f.Dir}, settings), os.Stderr
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		f.t.Fatal(err)
	}
	kill = func() {
		_ = cmd.Process.Kill() // it may have been killed already
		_ = cmd.Wait()
	}
	f.t.Cleanup(kill)
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n'))), kill
}

// expect compares what is on disk for one answer, from the first student on, with "mark" or "mark comment".
func (f folder) expect(id string, want ...string) {
	f.t.Helper()
	if got := f.onDisk(id, len(want)); !slices.Equal(got, want) {
		f.t.Errorf("the marks for %s are %q, want %q", id, got, want)
	}
}

// await is expect for saves that nothing on the page will report.
func (f folder) await(id string, want ...string) {
	f.t.Helper()
	for end := time.Now().Add(browser.Patience(f.t)); time.Now().Before(end) && !slices.Equal(f.onDisk(id, len(want)), want); {
		time.Sleep(50 * time.Millisecond)
	}
	f.expect(id, want...)
}

func (f folder) onDisk(id string, students int) (marks []string) {
	for i := range students {
		m := must(f.Marks(key(i + 1)))[id]
		marks = append(marks, strings.TrimSpace(gradebook.Number(m.Points)+" "+m.Comment))
	}
	return marks
}
