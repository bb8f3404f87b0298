package gradebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/markup"
)

// A feedback page ends with a stamp: its own path, and a hash of all that it was
// made from. So a page that is cut short, or out of step with its entries
// after a backup is restored, is known whatever the files' times.
func stampStart(page string) string { return "<!-- " + page + " was made from " }

// stampRoom is more than the length of any stamp.
const stampRoom = 256

// writePages brings the feedback up to date, and removes the pages of students who have no entry.
func (b *Book) writePages(rows []Row, trust bool) error {
	byPage := map[string][]Row{}
	for _, r := range rows {
		byPage[FeedbackPath(r.Student)] = append(byPage[FeedbackPath(r.Student)], r)
	}
	common := b.commonSources()
	for page, rows := range byPage {
		sum, err := b.sources(common, rows)
		if err != nil {
			return err
		}
		path, stamp := filepath.Join(b.Dir, page), fmt.Appendf(nil, "%s%x -->\n", stampStart(page), sum)
		if trust && bytes.HasSuffix(tail(path), stamp) {
			continue
		}
		data, err := b.Feedback(rows)
		if err != nil {
			return err
		}
		data = append(data, stamp...)
		if old, _ := os.ReadFile(path); !bytes.Equal(old, data) {
			if err := writeFile(path, data); err != nil {
				return err
			}
		}
	}
	present, _ := os.ReadDir(filepath.Join(b.Dir, FeedbackDir)) // an empty class has no such folder
	for _, f := range present {
		page := FeedbackDir + "/" + f.Name()
		if path := filepath.Join(b.Dir, page); byPage[page] == nil && bytes.Contains(tail(path), []byte(stampStart(page))) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// commonSources hashes what every page is made from: the template, the script and the course's words.
func (b *Book) commonSources() []byte {
	sum := sha256.New()
	words := json.NewEncoder(sum)
	_ = words.Encode([]string{feedbackSource, markup.ScriptSource()}) // all of this is text and numbers
	if a := b.Assignment; a != nil {
		_ = words.Encode(a.Title)
		for _, t := range a.Items {
			_ = words.Encode([]any{t.Chapter.Key(), t.ID, t.Weight})
		}
	}
	for _, c := range b.Chapters() {
		_ = words.Encode([]any{c.Title, c.Questions})
		for _, e := range c.Exercises {
			_ = words.Encode([]any{e.ID, e.Title, e.Marks()})
		}
	}
	return sum.Sum(nil)
}

// sources hashes all that one student's page is made from.
func (b *Book) sources(common []byte, rows []Row) ([]byte, error) {
	sum := sha256.New()
	sum.Write(common)
	for _, r := range rows {
		for _, dir := range []string{checkedDir, markedDir} {
			data, err := os.ReadFile(b.path(dir, r.Key))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			fmt.Fprintln(sum, len(data))
			sum.Write(data)
		}
	}
	return sum.Sum(nil), nil
}

// tail returns the end of a file, or nothing if it cannot be read.
func tail(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	if _, err := f.Seek(-stampRoom, io.SeekEnd); err != nil {
		return nil
	}
	end, _ := io.ReadAll(f)
	return end
}
