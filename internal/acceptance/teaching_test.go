package acceptance

import (
	"bufio"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/testkit/browser"
)

// TestFromZipToGradebook follows the teaching page.
func TestFromZipToGradebook(t *testing.T) {
	browser.Need(t)
	s := newStudent(t)
	s.run("sample-class", "demo", "--students", "2")
	s.run("mark", "demo/submissions.zip", "--out", "demo/marks")
	downloaded := read(s.dir, "demo", "gradebook.csv")
	if out, status := s.try("export", "demo/marks", "demo/gradebook.csv"); status != 1 || !strings.Contains(out, "still wait") {
		t.Errorf("exporting unfinished marks gave status %d:\n%s", status, out)
	}

	server := s.command(s.crib, "review", "demo/marks")
	printed := must(server.StdoutPipe())
	succeed(t, server.Start())
	t.Cleanup(func() { _ = server.Process.Kill() }) // unless it has ended
	address := strings.Fields(must(bufio.NewReader(printed).ReadString('\n')))[2]
	p := browser.New(t)
	p.Open(address)
	p.Wait(`!document.querySelector("main").hidden`)
	p.Do(chromedp.KeyEvent(strings.Repeat("f0n", len(courseChapter().Questions))))
	p.Wait(`document.getElementById("saving").textContent == "All saved"`)
	succeed(t, server.Process.Signal(os.Interrupt))
	succeed(t, server.Wait())

	contains(t, s.run("export", "demo/marks", "demo/gradebook.csv"), "2 filled in", "gradebook-marked.csv")
	table := func(name string) [][]string {
		return must(csv.NewReader(strings.NewReader(read(s.dir, "demo", name))).ReadAll())
	}
	marks, uploaded := table(filepath.Join("marks", "marks.csv"))[1:], table("gradebook-marked.csv")[2:]
	for i, written := range []string{"100", "0"} {
		if marks[i][5] != written || uploaded[i][5] != marks[i][7] {
			t.Errorf("marks.csv has %q, and the gradebook %q; want %s for the writing", marks[i], uploaded[i], written)
		}
	}
	if out, status := s.try("export", "demo/marks", "demo/gradebook.csv", "--out", "demo/gradebook.csv"); status != 1 || read(s.dir, "demo", "gradebook.csv") != downloaded {
		t.Errorf("the downloaded file was not protected:\n%s", out)
	}
}
