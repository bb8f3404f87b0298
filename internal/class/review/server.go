// Package review serves the page on which an instructor marks written answers.
//
// The page holds one chapter's marks, so a key takes effect at once on the
// student in view, and it sends its changes behind the instructor. Each change
// names the revision that it replaces, which is how two tabs find each other out,
// and has an id, by which a tab knows its own save when the reply was lost.
package review

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/markup"
)

//go:embed page
var pageFiles embed.FS

// MathJax needs style attributes, and PDF.js decodes scans with WebAssembly.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; style-src-attr 'unsafe-inline'; " +
	"font-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A Server serves one marking folder.
type Server struct {
	book     *gradebook.Book
	address  address
	listen   func() (net.Listener, error)
	listener net.Listener // nil while another server of this folder has the port
	running  *flock.Flock
	started  time.Time
	log      io.Writer
	saved    chan struct{} // marks.csv and the feedback are behind

	mu      sync.Mutex
	notices []string // for the instructor
	trouble string   // why the last attempt to publish failed
}

// Serve answers requests until ctx ends. It keeps marks.csv and the feedback up to date.
func (s *Server) Serve(ctx context.Context) error {
	defer s.running.Close()
	if !s.takePort(ctx) {
		return nil
	}
	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	for {
		var retry <-chan time.Time
		if s.publish() != nil { // the first time, this makes good what a kill left undone
			retry = time.After(5 * time.Second)
		}
		select {
		case <-s.saved:
			time.Sleep(100 * time.Millisecond) // a run of keys is published once
		case <-retry:
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			defer cancel()
			_ = server.Shutdown(grace) // a save that this cuts off stays in the page
			return s.publish()
		}
	}
}

// setAside is what the name of a table gains when an edited copy is kept.
var setAside = regexp.MustCompile(`\.edited-\w+`)

func (s *Server) publish() error {
	keptAs, err := s.book.Refresh()
	s.mu.Lock()
	defer s.mu.Unlock()
	if keptAs != "" {
		notice := fmt.Sprintf("%s had been edited. Your version is now %s, and its changes are not in the marks.", setAside.ReplaceAllString(keptAs, ""), keptAs)
		s.notices = append(s.notices, notice)
		fmt.Fprintln(s.log, notice)
	}
	before := s.trouble
	if s.trouble = ""; err != nil {
		s.trouble = fmt.Sprintf("%s and the feedback could not be brought up to date: %v", gradebook.TableFile, err)
		if s.trouble != before {
			fmt.Fprintln(s.log, s.trouble)
		}
	}
	return err
}

func (s *Server) handler() http.Handler {
	page, _ := fs.Sub(pageFiles, "page")     // the name is valid
	libraries, _ := fs.Sub(assets, "assets") // likewise
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /assets/", http.StripPrefix("/assets", http.FileServerFS(markup.Assets)))
	mux.Handle("GET /pdfjs/", http.FileServerFS(libraries))
	mux.Handle("GET /api/class", s.api(s.class))
	mux.Handle("GET /api/answer", s.api(s.answer))
	mux.Handle("GET /api/files", s.api(s.files))
	mux.Handle("GET /api/file", s.api(s.file))
	mux.Handle("GET /api/notebook", s.api(s.notebook))
	mux.Handle("GET /api/news", s.api(s.news))
	mux.Handle("POST /api/preview", s.api(preview))
	mux.Handle("POST /api/marks", s.api(s.save))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// Any port will do, since a tunnel may change it.
		local := slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, (&url.URL{Host: r.Host}).Hostname())
		if origin := r.Header.Get("Origin"); !local || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "This page answers only at the address that crib review printed.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// A badRequest is the caller's fault.
type badRequest struct{ error }

// api serves f's result, as JSON unless it is a download, to a caller that has the token.
func (s *Server) api(f func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.address.Token)) != 1 {
			http.Error(w, "The token is missing or wrong: open the whole address that crib review printed.", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, 8<<20)
		result, err := f(r)
		if _, bad := errors.AsType[badRequest](err); bad {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else if data, raw := result.(download); raw {
			w.Header().Set("Content-Type", "application/octet-stream")
			_, _ = w.Write(data) // the caller may have gone
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(result) // the caller may have gone
		}
	})
}

// version changes with the folder, and with the server, whose course may have been edited.
func (s *Server) version() (string, error) {
	folder, err := s.book.Version()
	return fmt.Sprint(folder, s.started.UnixNano()), err
}

func (s *Server) news(*http.Request) (any, error) {
	version, err := s.version()
	s.mu.Lock()
	defer s.mu.Unlock()
	return map[string]any{"version": version, "notices": append([]string{}, s.notices...), "trouble": s.trouble}, err
}

type change struct {
	gradebook.Key
	ID      string         `json:"id"`
	Mark    gradebook.Mark `json:"mark"`
	Follows []string       `json:"follows"` // the tab's saves that have had no reply
}

type outcome struct {
	Stored   gradebook.Mark `json:"stored"`
	Conflict bool           `json:"conflict,omitempty"`
	Error    string         `json:"error,omitempty"`
}

// save stores a list of changes, and returns an outcome for each.
func (s *Server) save(r *http.Request) (any, error) {
	var changes []change
	if err := json.NewDecoder(r.Body).Decode(&changes); err != nil {
		return nil, badRequest{err}
	}
	outcomes := make([]outcome, len(changes))
	for i, c := range changes {
		stored, err := s.book.SetMark(c.Key, c.ID, c.Mark, c.Follows...)
		outcomes[i] = outcome{Stored: stored, Conflict: errors.Is(err, gradebook.ErrConflict)}
		if err != nil {
			outcomes[i].Error = err.Error()
		}
	}
	select {
	case s.saved <- struct{}{}:
	default:
	}
	return outcomes, nil
}
