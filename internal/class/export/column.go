package export

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

var (
	assignment = regexp.MustCompile(`^(.*?)\s*\((\d+)\)$`) // Canvas's "Title (id)"
	// canvasIdentities are the columns that may hold what a submission was named for.
	canvasIdentities = []string{"id", "sis user id", "sis login id", "integration id", "student"}
	canvasTotal      = regexp.MustCompile(`(current|final|override) (score|points|grade)`)
	chapterNumber    = regexp.MustCompile(`\bch(?:apter)? ?(\d+)\b`)
	digits           = regexp.MustCompile(`[1-9]\d*`)
	examination      = regexp.MustCompile(`\b(quiz|exam|test|midterm)\b`)
)

// column returns the column to fill in. It never chooses between two.
func (s *sheet) column(o Options) (int, error) {
	var open []int
	for i, c := range s.header.cells {
		h := fold(c.text)
		about := slices.Contains(canvasIdentities, h) || slices.Contains([]string{"lastname", "firstname", "section", "root account"}, h)
		computed := strings.Contains(fold(s.points.text(i)), "read only") || canvasTotal.MatchString(h) && !assignment.MatchString(h)
		if h != "" && i != s.id && i != s.name && !about && !computed {
			open = append(open, i)
		}
	}
	where := func(test func(header string) bool) []int {
		return slices.DeleteFunc(slices.Clone(open), func(i int) bool { return !test(fold(s.header.text(i))) })
	}
	var found []int
	switch name := fold(o.Column); {
	case name != "":
		if found = where(func(h string) bool { return h == name || slices.Contains(assignment.FindStringSubmatch(h), name) }); len(found) == 0 {
			found = where(func(h string) bool { return hasPart(title(h), name) })
		}
	case s.product == Canvas:
		if assignments := where(assignment.MatchString); len(assignments) > 0 {
			open = assignments
			found = where(func(h string) bool {
				return o.isNamed(phrase(title(h))) || len(open) == 1 && o.couldBe(phrase(title(h)))
			})
		}
	default:
		if found = where(func(h string) bool { return h == "grade" }); len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(open), func(i int) bool { return !s.looksLikeGrade(i) })
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		open = found
	case len(open) == 0:
		return 0, fmt.Errorf("there is no column for marks: make the assignment in %s, and download the file again", s.product)
	}
	return 0, fmt.Errorf("say which column takes the marks for %s, with --column and one of:%s", o.Name(), s.list(open))
}

// isNamed reports whether a column's title is the chapter's name, or the assignment's id or title.
func (o Options) isNamed(title string) bool {
	if a := o.Assignment; a != nil {
		return title == phrase(a.ID) || title == phrase(a.Title)
	}
	return title == phrase(o.Chapter.Name)
}

// couldBe reports whether a file's only assignment can be taken for ours without asking.
func (o Options) couldBe(title string) bool {
	if ours := o.Assignment; ours != nil {
		names := func(a *course.Assignment) bool {
			return strings.Contains(title, phrase(a.ID)) || strings.Contains(title, phrase(a.Title))
		}
		// "Problem set 2" is not ps1, but a title with no number may be.
		numbers := digits.FindAllString(ours.ID+" "+ours.Title, -1)
		other := numbers != nil && digits.MatchString(title) &&
			!slices.ContainsFunc(digits.FindAllString(title, -1), func(n string) bool { return slices.Contains(numbers, n) })
		chapter := len(ours.Chapters()) == 1 && title == phrase(ours.Chapters()[0].Name)
		return !slices.ContainsFunc(o.Assignments, func(a *course.Assignment) bool { return a != ours && names(a) }) &&
			(names(ours) || chapter || !other && !examination.MatchString(title))
	}
	names := func(ch *course.Chapter) bool {
		return strings.Contains(title, phrase(strings.TrimLeft(ch.Name, "0123456789-")))
	}
	if m := chapterNumber.FindStringSubmatch(title); m != nil {
		number, _ := strconv.Atoi(m[1]) // too large a number is no chapter's
		if !strings.HasPrefix(o.Chapter.Name, fmt.Sprintf("%02d-", number)) {
			return false
		}
	}
	if examination.MatchString(title) || slices.ContainsFunc(o.Course, func(ch *course.Chapter) bool { return ch != o.Chapter && names(ch) }) {
		return false
	}
	return names(o.Chapter) || !o.SeveralMarked
}

func title(header string) string { return assignment.ReplaceAllString(header, "$1") }

// phrase returns a text's words, each between spaces, so that one phrase holds another only word for word.
func phrase(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }

// hasPart reports whether part is in text, other than as a part of a number: "set 1" is not in "set 10".
func hasPart(text, part string) bool {
	pattern := regexp.QuoteMeta(strings.ToValidUTF8(part, "\uFFFD"))
	if strings.TrimLeft(part, "0123456789") != part {
		pattern = `(^|\D)` + pattern
	}
	if strings.TrimRight(part, "0123456789") != part {
		pattern += `($|\D)`
	}
	return regexp.MustCompile(pattern).MatchString(text)
}

// list returns the headers of the columns, one to a line.
func (s *sheet) list(columns []int) string {
	var list strings.Builder
	for _, i := range columns {
		fmt.Fprintf(&list, "\n  %q", s.header.text(i))
	}
	return list.String()
}

// looksLikeGrade knows Moodle's Grade by what follows it: one maximum for everyone, and then a word.
func (s *sheet) looksLikeGrade(column int) bool {
	return !slices.ContainsFunc(s.students, func(r row) bool {
		isNumber := func(i int) bool { return pointNumber.MatchString(r.text(i)) || commaNumber.MatchString(r.text(i)) }
		return participant.MatchString(r.text(s.id)) && (r.text(column) != "" && !isNumber(column) ||
			!isNumber(column+1) || r.text(column+1) != s.students[0].text(column+1) || isNumber(column+2))
	})
}
