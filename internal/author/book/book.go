// Package book makes a static site of the built lessons and exercise sheets.
// Every address in it is relative, so it works from a file or under any prefix.
package book

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
)

//go:generate ./minisearch.sh

//go:embed assets templates
var embedded embed.FS

var templates = template.Must(template.ParseFS(embedded, "templates/*.html"))

// A Site maps the path of each of the book's files to its contents.
type Site map[string][]byte

// A page is a notebook, the contents or the search.
type page struct {
	Course   *course.Course
	Path     string // within the site
	Root     string // the way back to the top of the site
	Label    string // such as "Chapter 01"
	Title    string
	Subtitle string
	Opening  template.HTML // the first paragraph
	Body     template.HTML
	Sections []*section
	Notebook string // the file to download, which lies beside the page
	IsSheet  bool

	Partner        *page // a lesson's exercises, or their lesson
	Previous, Next *page
	Chapters       []*page // for the contents: the first page of each
	References     []*page // the notation and the index of results

	results []course.Result
	divided bool // its source has had a heading of level 2
}

// IsCrib reports whether the book is that of the built-in course.
func (p *page) IsCrib() bool { return p.Course.ID == course.BuiltInID }

// Name returns what heads every page.
func (p *page) Name() string {
	if p.IsCrib() {
		return "Crib"
	}
	return p.Course.Title
}

// published lists the notebooks of a chapter that the book has.
var published = []course.Kind{course.Lesson, course.Sheet}

// Build makes the book of a course's own chapters.
func Build(c *course.Course) (Site, error) {
	if len(c.Chapters) == 0 {
		return nil, errors.New("the course has no chapters of its own to make a book of")
	}
	site := Site{}
	contents := &page{Course: c, Path: "index.html", Title: "Contents"}
	var pages []*page
	for _, ch := range c.Chapters {
		first := len(pages)
		for _, kind := range published {
			if !ch.Has(kind) {
				continue
			}
			p, err := site.addChapter(c, ch, kind)
			if err != nil {
				return nil, err
			}
			if len(pages) > first {
				lesson := pages[first]
				p.Title, p.Subtitle, p.Partner, lesson.Partner = lesson.Title, "", lesson, p
			}
			pages = append(pages, p)
		}
		contents.Chapters = append(contents.Chapters, pages[first])
	}
	for _, r := range c.References() {
		p := &page{Course: c, Path: pageFor(r.Path), Root: "../", Label: "Reference"}
		if err := p.fill(r.Notebook.Cells, site); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Path, err)
		}
		contents.References = append(contents.References, p)
	}
	previous := contents
	for _, p := range pages {
		p.Previous, previous.Next, previous = previous, p, p
	}
	errs := []error{
		site.addPage("contents.html", contents),
		site.addPage("search.html", &page{Course: c, Path: "search.html", Title: "Search", References: contents.References}),
		site.addIndex(pages),
		site.addFiles(embedded, "assets", ""),
		site.addFiles(markup.Assets, ".", "assets"),
	}
	for _, p := range slices.Concat(pages, contents.References) {
		p.References = contents.References
		errs = append(errs, site.addPage("chapter.html", p))
	}
	notice, err := fs.ReadFile(c.BuiltIn, "NOTICE")
	site["notice.txt"] = append([]byte("\uFEFF"), notice...) // the mark tells a browser that it is UTF-8
	return site, errors.Join(append(errs, err)...)
}

func (s Site) addPage(layout string, p *page) error {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, layout, p)
	s[p.Path] = out.Bytes()
	return err
}

// addFiles copies a folder of files, putting under before each path.
func (s Site) addFiles(files fs.FS, folder, under string) error {
	return fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			s[path.Join(under, name)], err = fs.ReadFile(files, name)
		}
		return err
	})
}
