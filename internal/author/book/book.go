// Package book makes a static site of the built lessons and exercise sheets.
// Every address in it is relative, so it works from a file or under any prefix.
package book

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/notebook"
)

//go:embed assets templates
var embedded embed.FS

var templates = template.Must(template.ParseFS(embedded, "templates/*.html"))

// A Site maps the path of each of the book's files to its contents.
type Site map[string][]byte

// A page is a notebook, the contents or the search.
type page struct {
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
	Lessons        []*page // for the contents
}

// Build makes the book from files, which are laid out as the repository is.
func Build(files fs.FS) (Site, error) {
	site := Site{}
	lessons, _ := fs.Glob(files, course.Lesson.Path("*")) // the pattern is well formed
	if len(lessons) == 0 {
		return nil, errors.New("there are no built lessons to make a book of")
	}
	contents := &page{Path: "index.html", Title: "Contents"}
	var pages []*page
	for _, file := range lessons {
		chapter := strings.TrimSuffix(path.Base(file), ".ipynb")
		lesson, err := site.addNotebook(files, course.Lesson, chapter)
		if err != nil {
			return nil, err
		}
		sheet, err := site.addNotebook(files, course.Sheet, chapter)
		if err != nil {
			return nil, err
		}
		sheet.Title, sheet.Subtitle = lesson.Title, ""
		lesson.Partner, sheet.Partner = sheet, lesson
		contents.Lessons = append(contents.Lessons, lesson)
		pages = append(pages, lesson, sheet)
	}
	previous := contents
	for _, p := range pages {
		p.Previous, previous.Next, previous = previous, p, p
	}
	errs := []error{
		site.addPage("contents.html", contents),
		site.addPage("search.html", &page{Path: "search.html", Title: "Search"}),
		site.addIndex(pages),
		site.addFiles(embedded, "assets", ""),
		site.addFiles(markup.Assets, ".", "assets"),
	}
	for _, p := range pages {
		errs = append(errs, site.addPage("chapter.html", p))
	}
	notice, err := fs.ReadFile(files, "NOTICE")
	site["notice.txt"] = append([]byte("\uFEFF"), notice...) // the mark tells a browser that it is UTF-8
	return site, errors.Join(append(errs, err)...)
}

// addNotebook adds a notebook and its figures to the site, and returns its page.
func (s Site) addNotebook(files fs.FS, kind course.Kind, chapter string) (*page, error) {
	file := kind.Path(chapter)
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return nil, err
	}
	s[file] = data
	number, _, _ := strings.Cut(chapter, "-")
	p := &page{Path: pageFor(file), Root: "../", Label: "Chapter " + number, Notebook: path.Base(file)}
	if kind == course.Sheet {
		p.Label, p.IsSheet = "Exercises "+number, true
	}
	nb, err := notebook.Read(bytes.NewReader(data))
	if err == nil && p.IsSheet {
		err = borrowOutputs(files, chapter, nb)
	}
	if err == nil {
		err = p.fill(nb, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return p, nil
}

// pageFor returns the address of a notebook's page.
func pageFor(file string) string { return strings.TrimSuffix(file, ".ipynb") + ".html" }

func (s Site) addPage(layout string, p *page) error {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, layout, p)
	s[p.Path] = out.Bytes()
	return err
}

// addIndex stores the text for searching. It is a script because a page opened from a file may not fetch.
func (s Site) addIndex(pages []*page) error {
	type entry struct {
		Address  string   `json:"address"`
		Page     string   `json:"page"`
		Heading  string   `json:"heading"`
		Passages []string `json:"passages"`
		Code     []string `json:"code"`
	}
	var entries []entry
	for _, p := range pages {
		for _, sec := range p.Sections {
			entries = append(entries, entry{
				p.Path + "#" + sec.ID, p.Label + " · " + p.Title, sec.text,
				append([]string{}, sec.passages...), append([]string{}, sec.code...),
			})
		}
	}
	data, err := json.Marshal(entries)
	s["assets/sections.js"] = fmt.Appendf(nil, "const sections = %s;\n", data)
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
