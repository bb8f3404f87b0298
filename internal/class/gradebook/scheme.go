package gradebook

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// A Scheme records what a mark was given for, so that an edit to the course
// cannot change its meaning. A code exercise has one item, with no wording.
type Scheme []SchemeItem

// A SchemeItem is one line of a scheme.
type SchemeItem struct {
	Marks   int    `json:"marks"`
	Wording string `json:"wording,omitempty"` // a digest of the text
}

// An Award is a mark as it was given, under a scheme that has since been edited.
type Award struct {
	Points float64 `json:"points"`
	Ticks  []bool  `json:"ticks,omitempty"`
	Scheme Scheme  `json:"scheme,omitempty"`
}

// SchemeOf returns today's scheme for a question or exercise, and whether the chapter has that id.
func SchemeOf(chapter *course.Chapter, id string) (Scheme, bool) {
	if e := chapter.Exercise(id); e != nil {
		return Scheme{{Marks: e.Marks()}}, true
	}
	q := chapter.Question(id)
	if q == nil {
		return nil, false
	}
	s := Scheme{}
	for _, item := range q.Scheme {
		words := strings.Join(strings.Fields(item.Text), " ")
		s = append(s, SchemeItem{item.Marks, fmt.Sprintf("%.4x", sha256.Sum256([]byte(words)))})
	}
	return s, true
}

func (s Scheme) most() float64 {
	total := 0
	for _, item := range s {
		total += item.Marks
	}
	return float64(total)
}

// allows says why a mark cannot have been given under s.
func (s Scheme) allows(points float64, ticks []bool) error {
	if !(points >= 0 && points <= s.most()) {
		return fmt.Errorf("the mark must be between 0 and %g", s.most())
	}
	if len(ticks) == 0 {
		return nil
	}
	if len(ticks) != len(s) {
		return fmt.Errorf("the scheme has %d items, not %d", len(s), len(ticks))
	}
	ticked := 0
	for i, met := range ticks {
		if met {
			ticked += s[i].Marks
		}
	}
	if float64(ticked) != points {
		return fmt.Errorf("the ticked items are worth %d, not %g", ticked, points)
	}
	return nil
}

// carry moves each tick to its item's place in s. It fails unless s has just the items of old.
func (s Scheme) carry(ticks []bool, old Scheme) (carried []bool, ok bool) {
	if len(s) != len(old) || len(ticks) != len(old) {
		return nil, false
	}
	ticks, old = slices.Clone(ticks), slices.Clone(old)
	for _, item := range s {
		i := slices.Index(old, item)
		if i < 0 {
			return nil, false
		}
		carried = append(carried, ticks[i])
		ticks, old = slices.Delete(ticks, i, i+1), slices.Delete(old, i, i+1)
	}
	return carried, true
}

// under returns what a stored mark is worth under s. Ticks stand while the items
// do, in any order, and a typed mark stands while the maximum does.
func (m Mark) under(s Scheme) Mark {
	if m.Points == nil {
		m.Ticks, m.Scheme = nil, s
		return m
	}
	given, stands := Award{*m.Points, m.Ticks, m.Scheme}, true
	switch {
	case m.Scheme == nil: // format 1 did not record it, so only the sums can tell
	case len(m.Ticks) == 0:
		stands = m.Scheme.most() == s.most()
	default:
		m.Ticks, stands = s.carry(m.Ticks, m.Scheme)
	}
	if m.Scheme = s; !stands || s.allows(*m.Points, m.Ticks) != nil {
		m.Points, m.Ticks, m.Outdated = nil, nil, &given
	}
	return m
}

// within outdates an override that is above what the answer was checked out of,
// which is not what the course says until crib mark has run again.
func (m Mark) within(available int) Mark {
	if m.Points != nil && *m.Points > float64(available) {
		m.Points, m.Outdated = nil, &Award{Points: *m.Points, Scheme: m.Scheme}
	}
	return m
}

// asGiven undoes under for an outdated mark, so that a new comment does not erase it.
func (m Mark) asGiven() Mark {
	if a := m.Outdated; a != nil && m.Points == nil {
		m.Points, m.Ticks, m.Scheme = &a.Points, a.Ticks, a.Scheme
	}
	m.Outdated = nil
	return m
}
