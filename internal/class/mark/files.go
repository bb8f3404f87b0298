package mark

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/written"
)

// The most that is kept of one student's other files.
const (
	maxFiles     = 100
	maxFileBytes = 300 << 20
)

var (
	// housekeeping matches the files that a computer leaves in a folder.
	housekeeping = regexp.MustCompile(`(?i)(^|/)(\.[^/.]|__MACOSX/|(go\.(mod|sum|work|work\.sum)|thumbs\.db|desktop\.ini)$)`)
	// likelyWriting matches the files that are kept first.
	likelyWriting = regexp.MustCompile(`(?i)\.(pdf|png|jpe?g|gif|webp|heic|svg|docx?|odt|pages|tex|md|ipynb)$`)
)

// keepFiles stores the student's other files. Those of an earlier submission
// stay unless one of the same name has come, since late work may be a notebook alone.
func (r *run) keepFiles(a *attempt, e *gradebook.Entry) error {
	old, err := r.Book.Entry(e.Key)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(a.others), func(f *submission.File) bool { return housekeeping.MatchString(f.Path) })
	slices.SortStableFunc(others, func(f, g *submission.File) int {
		return truth(likelyWriting.MatchString(g.Path)) - truth(likelyWriting.MatchString(f.Path))
	})
	e.Files = nil
	var size int64
	for i, other := range others {
		f := gradebook.File{Name: other.Path, Size: other.Size}
		switch {
		case i == maxFiles:
			f = gradebook.File{Name: fmt.Sprintf("%d more files", len(others)-i), Problem: fmt.Sprintf("only %d are kept", maxFiles)}
		case size+other.Size > maxFileBytes:
			f.Problem = fmt.Sprintf("only %d MB of files are kept", maxFileBytes>>20)
		default:
			if f, err = r.Book.Keep(other.Path, other.Open); err != nil {
				return err
			}
			size += f.Size
		}
		if addFile(e, f); i == maxFiles {
			break
		}
	}
	if old != nil {
		now := e.Files
		for _, f := range old.Files {
			if f.ID != "" && !slices.ContainsFunc(now, func(g gradebook.File) bool { return g.ID == f.ID || g.ID != "" && g.Name == f.Name }) {
				f.Linked, f.Earlier = false, true
				e.Files = append(e.Files, f)
			}
		}
	}
	return nil
}

func addFile(e *gradebook.Entry, f gradebook.File) {
	if !slices.Contains(e.Files, f) {
		e.Files = append(e.Files, f)
	}
}

// link finds the pictures that the parts link to, and returns their IDs. It
// flags, under the given answers, those that cannot be shown. A pasted file that
// is no picture joins the entry's files.
func (r *run) link(e *gradebook.Entry, answers []string, parts []written.Part) (ids []string, err error) {
	in := markup.Inert{Linked: func(address string) string {
		i := resolve(e, address)
		if i < 0 || !e.Files[i].IsPicture() {
			return ""
		}
		e.Files[i].Linked, e.Links[address], ids = true, e.Files[i].ID, append(ids, e.Files[i].ID)
		return "found" // the page is not used
	}}
	for _, p := range parts {
		if text := strings.ToLower(p.Text); len(p.Attachments)+len(p.Outputs) > 0 || strings.Contains(text, "![") || strings.Contains(text, "<img") {
			in.Cell(p.AsCell())
		}
		for _, name := range slices.Sorted(maps.Keys(p.Attachments)) {
			forms := p.Attachments[name]
			if len(forms) == 0 || markup.Pasted(forms) != "" || len(e.Files) > maxFiles {
				continue
			}
			f, err := r.Book.KeepBytes(name, markup.Decode(forms[slices.Min(slices.Collect(maps.Keys(forms)))]))
			if err != nil {
				return nil, err
			}
			e.Files = slices.DeleteFunc(e.Files, func(g gradebook.File) bool { return g.Earlier && g.ID == f.ID })
			addFile(e, f)
		}
	}
	if len(in.Missing) > 0 {
		e.Flags = append(e.Flags, gradebook.Flag{Kind: gradebook.Unshown, Answers: answers, Text: "a picture in it cannot be shown: " + firstFew(in.Missing)})
	}
	return ids, nil
}

var (
	webAddress = regexp.MustCompile(`(?i)^(https?:)?//`)
	// reupload matches what Canvas adds to the name of a file that is handed in again.
	reupload = regexp.MustCompile(`-\d+(\.\w+)$`)
)

// resolve returns the index of the file that a cell means by an address, or -1.
// Uploading loses folders and changes names, so failing the exact path it takes
// a file of that name, if there is only one.
func resolve(e *gradebook.Entry, address string) int {
	if webAddress.MatchString(address) {
		return -1
	}
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	address, _, _ = strings.Cut(strings.ReplaceAll(address, `\`, "/"), "?")
	exact := norm.NFC.String(path.Join(path.Dir(e.Notebook.Name), address))
	loosely := func(name string) string {
		return strings.NewReplacer(" ", "_", "+", "_").Replace(strings.ToLower(norm.NFC.String(path.Base(name))))
	}
	for _, same := range []func(name string) bool{
		func(name string) bool { return norm.NFC.String(name) == exact },
		func(name string) bool { return loosely(name) == loosely(address) },
		func(name string) bool { return reupload.ReplaceAllString(loosely(name), "$1") == loosely(address) },
	} {
		found := -1
		for i, f := range e.Files {
			if !same(f.Name) {
				continue
			}
			if found >= 0 && e.Files[found].ID != f.ID {
				return -1
			}
			found = i
		}
		if found >= 0 {
			return found
		}
	}
	return -1
}

func fileFlags(files []gradebook.File) []gradebook.Flag {
	var shown, unshown []string
	for _, f := range files {
		name := f.Name
		if f.Earlier {
			name += " (earlier)"
		}
		if f.MIME != "" {
			shown = append(shown, name)
		} else {
			unshown = append(unshown, name+" ("+cmp.Or(f.Problem, "kept, to download")+")")
		}
	}
	var flags []gradebook.Flag
	if len(shown) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.OtherFiles, Text: "handed in with " + firstFew(shown)})
	}
	if len(unshown) > 0 {
		flags = append(flags, gradebook.Flag{Kind: gradebook.Unshown, Text: "handed in with what cannot be shown: " + firstFew(unshown)})
	}
	return flags
}
