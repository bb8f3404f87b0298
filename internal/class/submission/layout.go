package submission

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/notebook"
)

// A Layout is a way of saying whose a file is.
type Layout string

// The layouts.
const (
	Canvas   Layout = "canvas"
	Moodle   Layout = "moodle"
	NBGrader Layout = "nbgrader"
	Folders  Layout = "folder" // a folder or zip for each student
	Files    Layout = "file"   // a notebook for each student
	Told     Layout = "told"   // the instructor said
)

// named reports whether the layout is a service's, which names each student.
func (l Layout) named() bool { return l == Canvas || l == Moodle }

// An owner is what a file's path says of it.
type owner struct {
	id, name string
	layout   Layout
	late     bool
	upload   int64    // Canvas's number for the upload, which grows with time
	rest     []string // the path within the student's work
}

// owners returns the owner of each entry. One that has none has an empty id.
func owners(entries []entry, root string, known register) ([]owner, error) {
	told, err := known.told(entries)
	if err != nil {
		return nil, err
	}
	var top []string
	nbgrader, alone := root == "submitted", areOnesChapters(entries, known)
	if !nbgrader {
		top, nbgrader = unwrap(entries, known)
	}
	var canvas map[int]owner
	if !nbgrader {
		canvas = canvasOwners(entries, known)
	}
	all, loose := make([]owner, len(entries)), map[string]bool{}
	for i, e := range entries {
		o, named := moodleOwner(e.path)
		if !named {
			o, named = canvas[i]
		}
		if !named && alone {
			o = plainOwner(e, slices.Concat([]string{root}, e.path), false)
		} else if !named {
			o = plainOwner(e, under(top, e.path), nbgrader)
		}
		if t, ok := told[i]; ok {
			if named && o.id == t.id {
				t.name, t.rest, t.late = o.name, o.rest, o.late
			}
			o = t
		}
		all[i], loose[o.id] = o, loose[o.id] || o.layout == Files
	}
	for i, e := range entries { // ada.png goes with ada.ipynb
		if id := stem(e.name()); all[i].id == "" && len(under(top, e.path)) == 1 && loose[id] {
			all[i] = owner{id: id, layout: Files}
		}
	}
	return all, nil
}

// plainOwner takes the student's id from the first part of a path.
func plainOwner(e entry, rest []string, nbgrader bool) owner {
	switch {
	case len(rest) > 1 && nbgrader:
		return owner{id: rest[0], layout: NBGrader, rest: rest[1:]}
	case len(rest) > 1 && isZip(rest[0]):
		return owner{id: stem(rest[0]), layout: Folders, rest: rest[1:]}
	case len(rest) > 1:
		return owner{id: rest[0], layout: Folders, rest: rest[1:]}
	case len(rest) == 1 && (isNotebook(rest[0]) || e.problem != nil || hasExtension(rest[0], ".zip", ".pdf", ".html", ".docx", ".go", ".rar", ".7z")):
		return owner{id: fileOwner(rest[0]), layout: Files}
	}
	return owner{}
}

// moodleName has the number of a participant or of a group. Only the worksheet says which. The default group has none.
var moodleName = regexp.MustCompile(`^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$`)

func moodleOwner(parts []string) (owner, bool) {
	for i, part := range parts {
		if m := moodleName.FindStringSubmatch(part); m != nil && m[1]+m[2] != "" {
			rest := parts[i+1:]
			if m[3] != "" {
				rest = slices.Concat(m[3:], rest)
			}
			return owner{id: cmp.Or(m[2], m[1]), name: m[1], layout: Moodle, rest: rest}, true
		}
	}
	return owner{}, false
}

// workspaceFolders are those of a student's workspace, which never name a student.
var workspaceFolders = []string{"exercises", "notebooks", "solutions", "backups"}

// unwrap returns the path of the folder that holds the students, below any
// wrapper folders, and whether it is nbgrader's.
func unwrap(entries []entry, known register) (top []string, nbgrader bool) {
	for {
		folders := map[string]bool{}
		loose := false
		for _, e := range entries {
			switch rest := under(top, e.path); {
			case len(rest) > 1:
				folders[rest[0]] = true
			case len(rest) == 1 && (isNotebook(rest[0]) || e.problem != nil):
				loose = true
			}
		}
		// A whole nbgrader course may have been given, with its other folders.
		if folders["submitted"] && (len(folders) == 1 || folders["source"] || folders["release"] || folders["autograded"]) {
			return append(top, "submitted"), true
		}
		if loose || len(folders) != 1 {
			return top, false
		}
		for folder := range folders {
			inner := append(slices.Clone(top), folder)
			if known.byID[strings.TrimSuffix(folder, ".zip")] != nil || isOneStudent(entries, inner, known) || isOneSet(entries, inner, known) {
				return top, false
			}
			top = inner
		}
	}
}

// anyonesName matches what is no student's name.
var anyonesName = regexp.MustCompile(`(?i)^(work|answers?|solutions?|submission|notebook|untitled)\d*$`)

// isOneStudent reports whether the notebooks in a folder are named for chapters,
// or its only notebook for a piece of work, and so not for students.
func isOneStudent(entries []entry, folder []string, known register) bool {
	var chapters, works int
	for _, e := range entries {
		rest, title := under(folder, e.path), stem(e.name())
		switch {
		case len(rest) == 0 || !isNotebook(e.name()):
		case len(rest) > 1 && !slices.Contains(workspaceFolders, rest[0]) && rest[0] != known.Course:
			return false
		case known.isChapter(title):
			chapters++
		case workName.MatchString(title) || anyonesName.MatchString(title):
			works++
		default:
			return false
		}
	}
	return chapters > 0 && works == 0 || chapters == 0 && works == 1
}

// areOnesChapters reports whether the notebooks are of several chapters, all loose and named as they
// were handed out. They are then one student's, unless an earlier run took a name for a student's.
func areOnesChapters(entries []entry, known register) bool {
	notebooks := 0
	for _, e := range entries {
		if title := stem(e.name()); len(e.path) > 1 || isNotebook(e.name()) && (!slices.Contains(known.Chapters, title) || known.byID[title] != nil) {
			return false
		} else if e.name() == title+".ipynb" {
			notebooks++
		}
	}
	return notebooks > 1
}

// isOneSet reports whether a folder holds just one notebook for each chapter of an assignment that has several.
func isOneSet(entries []entry, folder []string, known register) bool {
	notebooks := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return under(folder, e.path) == nil || !isNotebook(e.name()) })
	if len(notebooks) < 2 || !slices.ContainsFunc(known.Sets, func(set []string) bool { return len(set) == len(notebooks) }) {
		return false
	}
	var stamps []string
	for _, e := range notebooks {
		r, err := (&File{entry: e, Size: e.size}).Open()
		if err != nil {
			return false
		}
		nb, err := notebook.ReadAnswers(r)
		if r.Close(); err != nil || nb.Metadata.Crib == nil || len(under(folder, e.path)) > 1 {
			return false
		}
		stamps = append(stamps, nb.Metadata.Crib.CourseID()+"/"+nb.Metadata.Crib.Chapter)
	}
	return slices.ContainsFunc(known.Sets, func(set []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(set)), slices.Sorted(slices.Values(stamps)))
	})
}

// under returns the part of a path below folder, or nil if it is not there.
func under(folder, path []string) []string {
	if len(path) <= len(folder) || !slices.Equal(path[:len(folder)], folder) {
		return nil
	}
	return path[len(folder):]
}

// copySuffix matches what a browser or Jupyter adds to the name of a copy, and what Crib adds to a fresh one.
var copySuffix = regexp.MustCompile(`( ?\(\d+\)|-Copy\d+|-\d|\.new)+$`)

// freshCopy matches the name under which an update puts the course's new notebook beside a student's.
var freshCopy = regexp.MustCompile(`\.new([-_ ]*\(?\d+\)?)*$`)

// fileOwner returns the student for whom a loose file is named.
func fileOwner(name string) string { return freshCopy.ReplaceAllString(stem(name), "") }

var notebookName = regexp.MustCompile(`(?i)\.ipynb([-_ ]*\(?\d+\)?)?(\.(txt|json|ipynb))?$`)

// isNotebook reports whether a name is a notebook's, even one to which a browser has added.
func isNotebook(name string) bool { return notebookName.MatchString(name) }

// hasExtension reports whether name ends in one of the extensions, in any case.
func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// stem returns a file's name without its extension.
func stem(name string) string {
	if isNotebook(name) {
		return notebookName.ReplaceAllString(name, "")
	}
	return strings.TrimSuffix(name, path.Ext(name))
}
