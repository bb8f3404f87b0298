package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// A matching says which rows of a sheet each piece of work is for.
type matching struct {
	*sheet
	work   []gradebook.Row
	by     int           // the column that identifies work which no service has named
	claims map[int][]int // by line, the indices of the work that claims it
	placed map[int]bool  // by index of work
	// refused has the work that would fit a line but for a doubt, by line.
	refused map[int]Line
	groups  int // how many pieces of work went to a group
}

// match gives work to rows. What the instructor says comes first, then groups, then ids.
// An id that came with a name from Canvas or Moodle counts only if the row has that name too.
func (s *sheet) match(work []gradebook.Row, marks int, o Options) (*matching, error) {
	m := &matching{sheet: s, work: work, claims: map[int][]int{}, placed: map[int]bool{}, refused: map[int]Line{}}
	var err error
	if m.by, err = s.identifying(work, marks, o.By); err != nil {
		return nil, err
	}
	given, err := m.give(o.Give, marks)
	if err != nil {
		return nil, err
	}
	byID, byOther := s.index(s.id), s.index(m.by)
	groups := o.Groups
	if groups == nil {
		groups = s.groups(work, marks)
	}
	members := s.members(groups)
	for i, w := range work {
		if m.placed[i] {
			continue
		}
		rows, isGroup := members[groupKey(s.product, cmp.Or(w.Name, w.Student))]
		switch own := byID[key(w.Student)]; {
		case isGroup && !m.isGroupOf(w, rows, groups):
			for _, r := range rows {
				m.refuse(r, w, GroupUnclear)
			}
			continue
		case isGroup:
			m.groups++
		case w.Name == "":
			rows = byOther[key(w.Student)]
		case len(own) > 0 && !s.isNamed(own[0], w.Name, groups != nil):
			m.refuse(own[0], w, OtherName)
			continue
		default:
			rows = own
		}
		for _, r := range rows {
			if !isGroup && len(rows) > 1 {
				m.refuse(r, w, SeveralRows)
			} else if !given[r.line] {
				m.claims[r.line], m.placed[i] = append(m.claims[r.line], i), true
			}
		}
	}
	return m, nil
}

func (m *matching) refuse(r row, w gradebook.Row, why Reason) {
	m.refused[r.line] = Line{Reason: why, Work: []Person{{w.Student, w.Name}}}
}

// isGroupOf reports whether the rows are one group's, and w that group's work. Canvas gives it a member's id.
func (m *matching) isGroupOf(w gradebook.Row, rows []row, groups Groups) bool {
	group := groups[m.key(rows[0], m.id)]
	if slices.ContainsFunc(rows, func(r row) bool { return groups[m.key(r, m.id)] != group }) {
		return false
	}
	return m.product == Moodle || w.Name == "" || groups[key(w.Student)] == group
}

// give places the work that the instructor has placed, and returns the lines that it took.
func (m *matching) give(give map[string][]string, marks int) (map[int]bool, error) {
	taken := map[int]bool{}
	if len(give) == 0 {
		return taken, nil
	}
	var indices []map[string][]row
	for _, column := range m.identities(marks) {
		indices = append(indices, m.index(column))
	}
	for _, student := range slices.Sorted(maps.Keys(give)) {
		i := slices.IndexFunc(m.work, func(w gradebook.Row) bool { return w.Student == student })
		if i < 0 {
			return nil, fmt.Errorf("--give names %q, but the student column of %s has no such work on this chapter", student, gradebook.TableFile)
		}
		for _, id := range give[student] {
			var rows []row
			for _, index := range indices {
				if rows = index[key(id)]; rows != nil {
					break
				}
			}
			if len(rows) != 1 {
				return nil, fmt.Errorf("--give names %q, which is in %d rows, and must be in one", id, len(rows))
			}
			if line := rows[0].line; !slices.Contains(m.claims[line], i) {
				m.claims[line], m.placed[i], taken[line] = append(m.claims[line], i), true, true
			}
		}
	}
	return taken, nil
}

var wholeNumber = regexp.MustCompile(`^'?0*(\d+)(?:[.,]0{1,2})?$`)

// key undoes what a spreadsheet may do to an id.
func key(id string) string { return wholeNumber.ReplaceAllString(fold(id), "$1") }

func (s *sheet) key(r row, column int) string {
	if s.product == Moodle && column == s.id {
		return key(participant.ReplaceAllString(r.text(column), "$1"))
	}
	return key(r.text(column))
}

// index returns the rows by what they have in a column.
func (s *sheet) index(column int) map[string][]row {
	rows := map[string][]row{}
	for _, r := range s.students {
		if k := s.key(r, column); k != "" {
			rows[k] = append(rows[k], r)
		}
	}
	return rows
}

// identities returns the columns that may hold what a file was named for, the service's own id first.
func (s *sheet) identities(marks int) []int {
	columns := []int{s.id}
	for i, c := range s.header.cells {
		if i != s.id && (s.product == Canvas && slices.Contains(canvasIdentities, fold(c.text)) || s.product == Moodle && i < marks) {
			columns = append(columns, i)
		}
	}
	return columns
}

// identifying returns the column for the work that no service has named: the one that is asked for, or else that which
// fits the most. One column serves for all, so that one student's id is never taken for another's login.
func (s *sheet) identifying(work []gradebook.Row, marks int, asked string) (int, error) {
	columns := s.identities(marks)
	if asked != "" {
		if i := s.header.find(fold(asked)); i >= 0 && i != marks {
			return i, nil
		}
		return 0, fmt.Errorf("there is no column %q: give --by one of:%s", asked, s.list(columns))
	}
	fits := map[int]map[string]int{} // by column and student, the line
	for _, column := range columns {
		index := s.index(column)
		fits[column] = map[string]int{}
		for _, w := range work {
			if rows := index[key(w.Student)]; len(rows) > 0 && w.Name == "" {
				fits[column][w.Student] = rows[0].line
			}
		}
	}
	best := slices.MaxFunc(columns, func(a, b int) int { return len(fits[a]) - len(fits[b]) })
	rivals := slices.DeleteFunc(columns, func(i int) bool { return len(fits[i]) < len(fits[best]) })
	if slices.ContainsFunc(rivals, func(i int) bool { return !maps.Equal(fits[i], fits[best]) }) {
		return 0, fmt.Errorf("the students' ids fit several columns, which disagree: say which, with --by and one of:%s", s.list(rivals))
	}
	return best, nil
}
