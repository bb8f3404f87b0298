package handback

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// A Service takes feedback back in bulk.
type Service string

// The services.
const (
	Canvas Service = "Canvas"
	Moodle Service = "Moodle"
)

// canvasFile returns the name under which Canvas gave out a row's upload, or "" if it did not.
//
// Canvas (infer_comment_context_from_filename, in app/models/abstract_assignment.rb) reads the user's and the
// upload's numbers from a file's name, and ignores the file unless that upload is in that user's submission.
func canvasFile(r gradebook.Row) string {
	upload := strconv.FormatInt(r.Upload, 10)
	if r.Upload == 0 {
		if !r.Told && (r.Sum != "" || r.Name == "") {
			return ""
		}
		upload = `[1-9]\d*` // neither --student nor format 1 keeps the number
	}
	name := regexp.MustCompile(`^(.*?_` + regexp.QuoteMeta(r.Student) + `_` + upload + `_)(.+)$`)
	for part := range strings.SplitSeq(r.File, "/") {
		if m := name.FindStringSubmatch(part); m != nil {
			if r.Upload == 0 && number.FindString(part) != "_"+r.Student+"_" {
				return "" // Canvas would read another's number first
			}
			// Canvas takes a name whose last word starts so for a link's, and ignores it. It shows the original name in any case.
			if strings.HasPrefix(part[strings.LastIndex(part, "_")+1:], "link") {
				return m[1] + "feedback" + path.Ext(part)
			}
			return part
		}
	}
	return ""
}

var (
	moodlePart = regexp.MustCompile(`^(.*)_(\d+)_assignsubmission_[a-z]+(_?)`)
	number     = regexp.MustCompile(`(?:^|_)\d+_`)
	digits     = regexp.MustCompile(`^\d+$`)
	// Moodle reads the number after the first underscore, so the name must have none.
	plainName = strings.NewReplacer("_", " ", "/", " ", `\`, " ")
)

// moodleFolder returns the folder in which Moodle gave out a row's work, or "" if it did not.
//
// Moodle (is_valid_filename_for_import, in mod/assign/feedback/file/importziplib.php) goes by the number alone.
// Before 4.1 it needed a last underscore, which its downloads then had.
func moodleFolder(r gradebook.Row) string {
	for part := range strings.SplitSeq(r.File, "/") {
		if m := moodlePart.FindStringSubmatch(part); m != nil && m[2] == r.Student {
			return folderFor(m[1], r.Student, m[3])
		}
	}
	return ""
}

// toldFolder is moodleFolder for work that came another way, from a student whom Moodle has named before.
func toldFolder(r gradebook.Row) string {
	if !r.Told || r.Name == "" || !digits.MatchString(r.Student) {
		return ""
	}
	return folderFor(r.Name, r.Student, "_")
}

func folderFor(name, id, end string) string {
	return plainName.Replace(name) + "_" + id + "_assignsubmission_file" + end
}

// serviceOf returns the one that named the most rows, or "" if neither named any.
func serviceOf(rows []gradebook.Row) Service {
	var canvas, moodle int
	for _, r := range rows {
		if moodleFolder(r) != "" {
			moodle++
		} else if canvasFile(r) != "" {
			canvas++
		}
	}
	switch {
	case moodle > canvas:
		return Moodle
	case canvas > 0:
		return Canvas
	}
	return ""
}
