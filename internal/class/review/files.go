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

// kept returns the file that the request names, which must be one of its student's.
func (s *Server) kept(r *http.Request) (*gradebook.Entry, gradebook.File, error) {
	e, err := s.entry(r)
	if err != nil {
		return nil, gradebook.File{}, err
	}
	for _, f := range append(e.Files, e.Notebook) {
		if f.ID != "" && f.ID == r.FormValue("id") {
			return e, f, nil
		}
	}
	return nil, gradebook.File{}, badRequest{errors.New("that student handed in no such file")}
}

func (s *Server) file(r *http.Request) (any, error) {
	_, f, err := s.kept(r)
	if err != nil {
		return nil, err
	}
	data, err := s.book.ReadFile(f)
	return download(data), err
}

func (s *Server) notebook(r *http.Request) (any, error) {
	e, f, err := s.kept(r)
	if err != nil {
		return nil, err
	}
	return s.book.FileHTML(e, f)
}
