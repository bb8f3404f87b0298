package gradebook

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/whole"
	"github.com/cribbook/crib/internal/written"
)

// keptDir holds what was handed in, each file under the hash of its contents.
const keptDir = "files"

// The types of File that can be shown, besides pictures.
const (
	PDF          = "application/pdf"
	PlainText    = "text/plain"
	NotebookType = "application/x-ipynb+json"
)

// A File is one that a student handed in.
type File struct {
	Name    string `json:"name"`           // its path within their work
	ID      string `json:"id,omitempty"`   // empty if it could not be kept
	MIME    string `json:"mime,omitempty"` // by its contents; empty if it cannot be shown
	Size    int64  `json:"size"`
	Problem string `json:"problem,omitempty"` // why it could not be kept
	Linked  bool   `json:"linked,omitempty"`  // a cell shows it
	Earlier bool   `json:"earlier,omitempty"` // it came with an earlier submission
}

// IsPicture reports whether an <img> can show the file.
func (f File) IsPicture() bool { return strings.HasPrefix(f.MIME, "image/") }

// Keep copies a file into the folder. If the file cannot be read, the result says
// why. The error is for a folder that cannot be written.
func (b *Book) Keep(name string, open func() (io.ReadCloser, error)) (File, error) {
	f, err := identify(name, open)
	if err != nil {
		return File{Name: name, Problem: err.Error()}, nil
	}
	target := filepath.Join(b.Dir, keptDir, f.ID)
	if info, err := os.Stat(target); err == nil && info.Size() == f.Size {
		return f, nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return f, err
	}
	r, err := open()
	if err != nil {
		return f, err
	}
	defer r.Close()
	return f, whole.Write(target, 0o644, func(w io.Writer) error {
		sum := sha256.New()
		if _, err := io.Copy(io.MultiWriter(w, sum), r); err != nil {
			return err
		}
		if hex.EncodeToString(sum.Sum(nil)) != f.ID {
			return fmt.Errorf("%s changed while it was being read", name)
		}
		return nil
	})
}

// KeepBytes is Keep for a file that is in memory.
func (b *Book) KeepBytes(name string, data []byte) (File, error) {
	return b.Keep(name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil })
}

func identify(name string, open func() (io.ReadCloser, error)) (File, error) {
	r, err := open()
	if err != nil {
		return File{}, err
	}
	defer r.Close()
	buffered, sum := bufio.NewReader(r), sha256.New()
	start, err := buffered.Peek(buffered.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return File{}, err
	}
	f := File{Name: name, MIME: typeOf(name, start)}
	if f.Size, err = io.Copy(sum, buffered); err == nil && f.Size == 0 {
		err = errors.New("it is empty")
	}
	f.ID = hex.EncodeToString(sum.Sum(nil))
	return f, err
}

func typeOf(name string, start []byte) string {
	sniffed := http.DetectContentType(start)
	switch picture := markup.PictureType(start); {
	case picture != "":
		return picture
	case bytes.HasPrefix(bytes.TrimLeft(start, "\uFEFF \t\r\n"), []byte("%PDF-")):
		return PDF
	case !strings.HasPrefix(sniffed, "text/") || strings.Contains(sniffed, "utf-16"):
		return ""
	case strings.EqualFold(path.Ext(name), ".ipynb"):
		return NotebookType
	}
	return PlainText
}

var fileID = regexp.MustCompile(`^[0-9a-f]{64}$`)

// ErrNotKept is the error for a file that the folder does not hold.
var ErrNotKept = errors.New("the marking folder does not hold this file: run crib mark again")

// ReadFile returns the contents of a file that was kept.
func (b *Book) ReadFile(f File) ([]byte, error) {
	if !fileID.MatchString(f.ID) {
		return nil, ErrNotKept
	}
	data, err := os.ReadFile(filepath.Join(b.Dir, keptDir, f.ID))
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotKept
	}
	return data, err
}

// KeepWork stores the cells of an entry's written answers.
func (b *Book) KeepWork(e *Entry, work *written.Work) error {
	data, err := json.Marshal(work)
	if err != nil {
		return err
	}
	f, err := b.KeepBytes("", data)
	e.Work = f.ID
	return err
}

// Work returns what KeepWork stored. For an entry of format 1, or one whose
// files have been lost, it makes what it can of the answers' text.
func (b *Book) Work(e *Entry) (*written.Work, error) {
	work := new(written.Work)
	data, err := b.ReadFile(File{ID: e.Work})
	if err != nil && !errors.Is(err, ErrNotKept) {
		return nil, err
	}
	if err == nil && json.Unmarshal(data, work) == nil {
		return work, nil
	}
	work = new(written.Work)
	if chapter := b.Chapter(e.Chapter); chapter != nil {
		for _, q := range chapter.Questions {
			given := e.Answers[q.ID]
			a := written.Answer{ID: q.ID, Text: given.Text, Attachments: given.Attachments}
			if strings.TrimSpace(a.Text) != "" || len(a.Attachments) > 0 {
				a.Parts = []written.Part{{Text: a.Text, Attachments: a.Attachments}}
			}
			work.Answers = append(work.Answers, a)
		}
	}
	return work, nil
}
