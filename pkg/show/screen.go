package show

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A kernel is sent only the cell that runs. Crib's extension of JupyterLab sends the
// others with it, and Crib's kernel keeps that request in a file. Any other front end
// leaves only the saved notebook, which may be older than what is on the screen.
const (
	requestVariable = "CRIB_KERNEL_REQUEST"
	batchVariable   = "CRIB_NOTEBOOK" // names the notebook, when crib runs one with no screen
)

// A request is what the front end sent with the running cell.
type request struct {
	Received time.Time
	Metadata struct {
		CellID string // empty if no person is running the cell
		Crib   *page
	}
}

// A page is the text of a notebook.
type page struct {
	Cells []pageCell `json:"cells"`

	file  string // where it was read from, unless it is known to be current
	saved time.Time
}

type pageCell struct {
	Type     string `json:"cell_type"`
	ID       string
	Source   source
	Metadata struct {
		NBGrader struct {
			ID string `json:"grade_id"`
		}
	}
}

// role returns the id by which the course knows the cell.
func (c pageCell) role() string { return cmp.Or(c.Metadata.NBGrader.ID, c.ID) }

// A source is text that a notebook may store as a list of lines.
type source string

func (s *source) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(s))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*s = source(strings.Join(lines, ""))
	return err
}

// currentRequest returns an empty request where there is none to read.
func currentRequest() (r request) {
	data, _ := os.ReadFile(os.Getenv(requestVariable))
	if json.Unmarshal(data, &r) != nil {
		return request{}
	}
	return r
}

// screen returns the notebook as it stood when the cell was run, or nil if that is not known.
func (r request) screen() *page {
	if r.Metadata.Crib != nil {
		return r.Metadata.Crib
	}
	if p := readPage(os.Getenv(batchVariable)); p != nil {
		return &page{Cells: p.Cells}
	}
	return nil
}

// namedFile returns the saved notebook that the front end names, or nil. After a rename, Jupyter's name is out of date.
func (r request) namedFile() *page {
	if cell, err := url.Parse(r.Metadata.CellID); err == nil && cell.Scheme == "vscode-notebook-cell" {
		return readPage(cell.Path)
	}
	name := os.Getenv("JPY_SESSION_NAME")
	if !filepath.IsAbs(name) {
		name = filepath.Base(name) // the kernel starts in the notebook's folder
	}
	return readPage(name)
}

// readPage returns nil for a file that cannot be read as a notebook.
func readPage(path string) *page {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	p := &page{file: path, saved: info.ModTime()}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), p) != nil {
		return nil
	}
	return p
}
