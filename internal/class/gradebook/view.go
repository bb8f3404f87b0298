package gradebook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/written"
)

// A viewer renders one entry's work.
type viewer struct {
	*markup.Inert
	entry *Entry
	work  *written.Work
}

func (b *Book) viewer(e *Entry, in *markup.Inert) (viewer, error) {
	in.Linked = b.linked(e)
	work, err := b.Work(e)
	if err == nil && e.Readings == nil {
		unstored := *e
		e = &unstored
		b.Read(e, work)
	}
	return viewer{in, e, work}, err
}

func (b *Book) linked(e *Entry) func(address string) string {
	return func(address string) string {
		data, _ := b.ReadFile(File{ID: e.Links[address]}) // without it, the page says that the picture cannot be shown
		return markup.DataURI(data)
	}
}

// maxPictures bounds the pictures in one view, since a cell can link to one photograph many times over.
const maxPictures = 200 << 20

// AnswerHTML renders, inert, all that a marker should see of a written answer. It is empty for a blank one.
func (b *Book) AnswerHTML(e *Entry, id string) (template.HTML, error) {
	v, err := b.viewer(e, &markup.Inert{MaxPictures: maxPictures})
	if err != nil {
		return "", err
	}
	page, strays := v.answer(id), v.work.Strays
	empty := page == ""
	if empty {
		strays = slices.Concat(v.work.Front, strays)
	}
	for _, p := range strays {
		page += markup.Scope(p.Macros, place("Cell %d, under no question", p.Cell)+v.Cell(p.AsCell()))
	}
	if n := len(e.Loose()); n == 1 {
		page += markup.Scope(nil, place("Another file was handed in, and may hold more."))
	} else if n > 1 {
		page += markup.Scope(nil, place("%d other files were handed in, and may hold more.", n))
	}
	if _, err := b.ReadFile(File{ID: e.Work}); e.Work != "" && err != nil {
		page += markup.Scope(nil, place("There may be more to see, but %v.", err))
	}
	if empty && page != "" {
		page = "<p><em>There is nothing under the question itself.</em></p>" + page
	}
	return page, nil
}

// answer renders what is under the question, in the notebook's order.
func (v viewer) answer(id string) template.HTML {
	i := slices.IndexFunc(v.work.Answers, func(a written.Answer) bool { return a.ID == id })
	if i < 0 || v.work.Answers[i].Blank() {
		return ""
	}
	a := v.work.Answers[i]
	parts, reading := slices.Concat(a.Parts, a.Beside), v.entry.Readings[id]
	if len(reading.Parts) == len(a.Parts) {
		for i, marked := range reading.Parts {
			// Ticks must not tip a long answer into being shown unformatted.
			if len(marked) <= markup.MaxFormatted {
				parts[i].Text = marked
			}
		}
	}
	slices.SortStableFunc(parts, func(p, q written.Part) int { return cmp.Compare(p.Cell, q.Cell) })
	var page strings.Builder
	for _, p := range parts {
		if len(parts) > 1 {
			page.WriteString(string(place("Cell %d", p.Cell)))
		}
		page.WriteString(string(v.Cell(p.AsCell())))
	}
	for _, p := range a.Reworded {
		page.WriteString(string(place("Cell %d is the course's, but these lines are not in today's version of it", p.Cell) + v.Cell(p.AsCell())))
	}
	if reading.Summary != "" {
		page.WriteString(`<div class="verdicts">` + string(v.Markdown(reading.Summary, nil)) + "</div>")
	}
	return markup.Scope(a.Macros, template.HTML(page.String()))
}

// place is a line of Crib's own among the student's.
func place(format string, args ...any) template.HTML {
	return template.HTML(`<p class="place">` + html.EscapeString(fmt.Sprintf(format, args...)) + "</p>")
}

// NotebookHTML renders, inert, the entry's whole notebook. It is empty if that was not kept.
func (b *Book) NotebookHTML(e *Entry) (template.HTML, error) {
	page, err := b.FileHTML(e, e.Notebook)
	if errors.Is(err, ErrNotKept) {
		return "", nil
	}
	return page, err
}

// FileHTML renders, inert, one of the entry's files that is a notebook.
func (b *Book) FileHTML(e *Entry, f File) (template.HTML, error) {
	data, err := b.ReadFile(f)
	if err != nil {
		return "", err
	}
	nb, err := notebook.ReadWork(bytes.NewReader(data))
	if err != nil {
		return markup.Scope(nil, place("This cannot be shown: %v.", err)), nil
	}
	in := &markup.Inert{Linked: b.linked(e), MaxPictures: maxPictures}
	var page strings.Builder
	for i, c := range nb.Cells {
		page.WriteString(string(place("Cell %d", i+1) + in.Cell(c)))
	}
	return markup.Scope(nil, template.HTML(page.String())), nil
}
