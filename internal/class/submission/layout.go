package submission

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
)

// An owner is what a file's path says of it.
type owner struct {
	id, name string
	layout   Layout
	late     bool
	upload   int64    // Canvas's number for the upload, which grows with time
	rest     []string // the path within the student's work
}

var (
	moodleName = regexp.MustCompile(`^(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)$`)
	canvasName = regexp.MustCompile(`^(.*?)_((?i:LATE)_)?([1-9]\d*)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$`)
	canvasAnon = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(\d+)_(.+)$`)
)

func moodleOwner(parts []string) (owner, bool) {
	for i, part := range parts {
		if m := moodleName.FindStringSubmatch(part); m != nil {
			rest := parts[i+1:]
			if m[3] != "" {
				rest = slices.Concat(m[3:], rest)
			}
			return owner{id: m[2], name: m[1], layout: Moodle, rest: rest}, true
		}
	}
	return owner{}, false
}

func canvasOwner(parts []string) (owner, bool) {
	for i, part := range parts {
		if i+1 < len(parts) && !isZip(part) {
			continue // Canvas names files, never folders
		}
		o := owner{layout: Canvas}
		var upload, file string
		if m := canvasAnon.FindStringSubmatch(part); m != nil {
			o.late, o.id, upload, file = m[1] != "", m[2], m[3], m[4]
		} else if m := canvasName.FindStringSubmatch(part); m != nil {
			o.name, o.late, o.id, upload, file = m[1], m[2] != "", m[3], m[4], m[5]+m[6]
		} else {
			continue
		}
		o.upload, _ = strconv.ParseInt(upload, 10, 64) // a text entry has none
		o.rest = slices.Concat([]string{file}, parts[i+1:])
		return o, true
	}
	return owner{}, false
}

// looksLikeCanvas guards against names such as "ada_2026_1_sheet.ipynb", which
// fit Canvas's pattern by chance. Most notebooks must fit it, each id must have
// one name, and one id alone must not be spread over several folders.
func looksLikeCanvas(entries []entry) bool {
	names, folders := map[string]string{}, map[string]bool{}
	fit, all := 0, 0
	for _, e := range entries {
		if !isNotebook(e.name()) && !isZip(e.name()) {
			continue
		}
		all++
		if o, ok := canvasOwner(e.path); ok {
			if name, seen := names[o.id]; seen && name != o.name {
				return false
			}
			names[o.id] = o.name
			folders[path.Join(e.path[:len(e.path)-len(o.rest)]...)] = true
			fit++
		}
	}
	return all == 0 || 2*fit > all && (len(names) > 1 || len(folders) == 1)
}

// workspaceFolders are those of a student's workspace, which never name a student.
var workspaceFolders = []string{"exercises", "notebooks", "solutions", "backups"}

// unwrap returns the path of the folder that holds the students, below any
// wrapper folders, and whether it is nbgrader's.
func unwrap(entries []entry, options Options) (top []string, nbgrader bool) {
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
			if slices.Contains(options.Students, strings.TrimSuffix(folder, ".zip")) || isOneStudent(entries, inner, options.Chapters) {
				return top, false
			}
			top = inner
		}
	}
}

// isOneStudent reports whether the notebooks in a folder are named for
// chapters, and so not for students.
func isOneStudent(entries []entry, folder, chapters []string) bool {
	isChapter := func(name string) bool {
		return slices.ContainsFunc(chapters, func(chapter string) bool {
			rest, ok := strings.CutPrefix(name, chapter)
			return ok && copySuffix.MatchString(rest)
		})
	}
	found := false
	for _, e := range entries {
		if rest := under(folder, e.path); len(rest) > 0 && isNotebook(e.name()) {
			if !isChapter(stem(e.name())) || len(rest) > 1 && !slices.Contains(workspaceFolders, rest[0]) {
				return false
			}
			found = true
		}
	}
	return found
}

// under returns the part of a path below folder, or nil if it is not there.
func under(folder, path []string) []string {
	if len(path) <= len(folder) || !slices.Equal(path[:len(folder)], folder) {
		return nil
	}
	return path[len(folder):]
}

// copySuffix matches what a browser or Jupyter adds to the name of a copy, if anything.
var copySuffix = regexp.MustCompile(`^( ?\(\d+\)|-Copy\d+|-\d)?$`)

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
