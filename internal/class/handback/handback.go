// Package handback packs each student's feedback in the zip that Canvas or Moodle takes back in bulk.
package handback

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// Options says what to return, and how.
type Options struct {
	Chapter    string // a label, or empty for all that count
	Unfinished bool   // also return work that is unreadable or not all marked
	Notebooks  bool   // give Moodle notebooks, as Canvas needs, and not pages
	MaxBytes   int64  // of one zip, or 0 for no limit
}

// A Plan says whose feedback goes under which name.
type Plan struct {
	Service Service
	Files   []File
	LeftOut []LeftOut

	book *gradebook.Book
	Options
}

// A File is made from one student's rows alone.
type File struct {
	Path string // in the zip
	Rows []gradebook.Row
}

// A LeftOut is work whose feedback is not in the zip.
type LeftOut struct {
	gradebook.Row
	Why string
	// Unfinished is true if Options.Unfinished would change that.
	Unfinished bool
}

// ErrNoService is the error for a class that came from neither service.
var ErrNoService = errors.New("none of this work is named as Canvas or Moodle names it, so neither could take the feedback back")

// NewPlan reads the marking folder.
func NewPlan(book *gradebook.Book, o Options) (*Plan, error) {
	rows, err := book.Rows()
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r gradebook.Row) bool { return o.Chapter != "" && r.Chapter != "" && r.Chapter != o.Chapter })
	p := &Plan{Service: serviceOf(rows), book: book, Options: o}
	if p.Service == "" {
		return nil, ErrNoService
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].Student == rows[0].Student {
			n++
		}
		p.add(rows[:n:n])
		rows = rows[n:]
	}
	return p, nil
}

// add plans one student's feedback. It all goes in one file, which for Canvas stands for their latest upload.
func (p *Plan) add(rows []gradebook.Row) {
	for _, r := range rows {
		if why := unfinished(r); why != "" && !p.Unfinished {
			if len(rows) > 1 && r.Chapter != "" {
				why = r.Chapter + ": " + why
			}
			p.LeftOut = append(p.LeftOut, LeftOut{r, why, true})
			return
		}
	}
	if name, why := p.pathFor(rows); why != "" {
		p.LeftOut = append(p.LeftOut, LeftOut{Row: rows[0], Why: why})
	} else {
		p.Files = append(p.Files, File{name, rows})
	}
}

func unfinished(r gradebook.Row) string {
	switch {
	case r.Missing:
		return ""
	case r.Status == gradebook.Unreadable:
		return "unreadable: " + r.Cause
	case slices.ContainsFunc(r.Flags, func(f gradebook.Flag) bool { return f.Kind == gradebook.Changed }):
		return "an answer has changed since it was marked"
	case r.Status != gradebook.Marked:
		return "some answers wait for a mark"
	}
	return ""
}

func (p *Plan) pathFor(rows []gradebook.Row) (name, whyNot string) {
	if p.Service == Moodle {
		for _, r := range rows {
			name = cmp.Or(moodleFolder(r), name, toldFolder(r))
		}
		switch {
		case name == "":
			return "", "Moodle's download gives no number for this work"
		case p.Notebooks:
			return name + "/feedback.ipynb", ""
		}
		return name + "/feedback.html", ""
	}
	whyNot = "this work was not in Canvas's download, and Canvas takes feedback only on a file that it holds"
	for _, r := range slices.SortedStableFunc(slices.Values(rows), func(a, b gradebook.Row) int { return cmp.Compare(b.Upload, a.Upload) }) {
		switch name = canvasFile(r); strings.ToLower(path.Ext(name)) {
		case ".ipynb", ".json", ".txt", ".zip":
			return name, ""
		}
		if name != "" {
			whyNot = "Canvas would show the feedback under the name of the upload, which is no notebook or zip"
		}
	}
	return "", whyNot
}

// contents returns a file's feedback, in the form that its name promises.
func (p *Plan) contents(f File) ([]byte, error) {
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".html":
		return p.book.Feedback(f.Rows)
	case ".zip":
		page, err := p.book.Feedback(f.Rows)
		if err != nil {
			return nil, err
		}
		return zipOf("feedback.html", page)
	}
	return feedbackNotebook(p.book, f.Rows)
}

// zipOf returns a zip of one file. Its date is fixed, so that the same feedback gives the same bytes.
func zipOf(name string, data []byte) ([]byte, error) {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	w, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err == nil {
		_, err = w.Write(data)
	}
	err = errors.Join(err, z.Close())
	return b.Bytes(), err
}

// Pack makes the zips, each as full as MaxBytes allows, and hands them to done in turn.
// Last is true for the final one. A file that fits in no zip moves to LeftOut.
func (p *Plan) Pack(done func(data []byte, last bool) error) error {
	var (
		b      bytes.Buffer
		z      = zip.NewWriter(&b)
		size   int64
		packed []File
	)
	finish := func(last bool) error {
		if err := z.Close(); err != nil {
			return err
		}
		return done(b.Bytes(), last)
	}
	for _, f := range p.Files {
		data, err := p.contents(f)
		if err != nil {
			return err
		}
		// A zip of the file alone is a little larger than what the file adds to another.
		if data, err = zipOf(f.Path, data); err != nil {
			return err
		}
		adds := int64(len(data))
		if p.MaxBytes > 0 && adds > p.MaxBytes {
			p.LeftOut = append(p.LeftOut, LeftOut{Row: f.Rows[0], Why: fmt.Sprintf("the feedback alone is %.2f MB, which is over the limit", float64(adds)/1e6)})
			continue
		}
		if p.MaxBytes > 0 && size+adds > p.MaxBytes {
			if err := finish(false); err != nil {
				return err
			}
			b.Reset()
			z, size = zip.NewWriter(&b), 0
		}
		alone, err := zip.NewReader(bytes.NewReader(data), adds)
		if err != nil {
			return err
		}
		if err := z.Copy(alone.File[0]); err != nil {
			return err
		}
		size, packed = size+adds, append(packed, f)
	}
	if p.Files = packed; len(packed) == 0 {
		return nil
	}
	return finish(true)
}
