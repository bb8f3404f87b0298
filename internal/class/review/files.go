package review

import (
	"embed"
	"errors"
	"net/http"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// assets holds PDF.js 5.6.205: the legacy build from npm's pdfjs-dist, its image
// decoders, and the two standard fonts that a browser has no stand-in for.
//
//go:embed assets
var assets embed.FS

// A handedIn lists what a student handed in besides the answers.
type handedIn struct {
	Files    []gradebook.File `json:"files,omitempty"`
	Notebook gradebook.File   `json:"notebook,omitzero"`
}

// A download is served as it is, and under a type that no browser will show or run.
type download []byte

func (s *Server) files(r *http.Request) (any, error) {
	e, err := s.entry(r)
	if err != nil {
		return nil, err
	}
	return handedIn{e.Files, e.Notebook}, nil
}

func (s *Server) file(r *http.Request) (any, error) {
	e, err := s.entry(r)
	if err != nil {
		return nil, err
	}
	for _, f := range append(e.Files, e.Notebook) {
		if f.ID != "" && f.ID == r.FormValue("id") {
			data, err := s.book.ReadFile(f)
			return download(data), err
		}
	}
	return nil, badRequest{errors.New("that student handed in no such file")}
}

func (s *Server) notebook(r *http.Request) (any, error) {
	e, err := s.entry(r)
	if err != nil {
		return nil, err
	}
	return s.book.NotebookHTML(e)
}
