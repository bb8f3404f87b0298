package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// Groups gives the name of each student's group, by the student's id.
type Groups map[string]string

// ReadGroups reads the roster that Canvas exports for a group set.
func ReadGroups(data []byte) (Groups, error) {
	tables, err := readings(data)
	if err != nil {
		return nil, err
	}
	for t := range tables {
		for i, header := range t.rows {
			id, name := header.find("canvas user id"), header.find("group name")
			if id < 0 || name < 0 {
				continue
			}
			if err := t.check(header, t.rows[i+1:]); err != nil {
				return nil, err
			}
			groups := Groups{}
			for _, r := range t.rows[i+1:] {
				student, group := key(r.text(id)), r.text(name)
				if student == "" || group == "" {
					continue
				}
				if groups[student] = cmp.Or(groups[student], group); groups[student] != group {
					return nil, fmt.Errorf("line %d puts %q in %q, and a line above it in %q", r.line, student, group, groups[student])
				}
			}
			return groups, nil
		}
	}
	return nil, errors.New("this is not the roster of a Canvas group set, with columns canvas_user_id and group_name")
}

// groups reads Moodle's Group column, which only a group assignment has. It returns nil if there is none.
// In another language, the column is known by holding the name of some work.
func (s *sheet) groups(work []gradebook.Row, marks int) Groups {
	if s.product != Moodle {
		return nil
	}
	named := map[string]bool{}
	for _, w := range work {
		named[groupKey(Moodle, w.Name)] = w.Name != ""
	}
	column := s.header.find("group")
	for i := marks - 1; column < 0 && i > s.id+1 && i != s.name; i-- {
		if slices.ContainsFunc(s.students, func(r row) bool { return r.text(i) != "" && named[groupKey(Moodle, r.text(i))] }) {
			column = i
		}
	}
	if column < 0 {
		return nil
	}
	groups := Groups{}
	for _, r := range s.students {
		groups[s.key(r, s.id)] = r.text(column)
	}
	return groups
}

// members returns the rows of each group, by its [groupKey].
func (s *sheet) members(groups Groups) map[string][]row {
	members := map[string][]row{}
	for _, r := range s.students {
		if group := groupKey(s.product, groups[s.key(r, s.id)]); group != "" {
			members[group] = append(members[group], r)
		}
	}
	return members
}
