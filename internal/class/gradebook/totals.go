package gradebook

import (
	"slices"

	"github.com/cribbook/crib/internal/course"
)

// byStudent cuts rows, which are in order of student, into each student's.
func byStudent(rows []Row) (all [][]Row) {
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].Student == rows[0].Student {
			n++
		}
		all, rows = append(all, rows[:n:n]), rows[n:]
	}
	return all
}

// withMissing adds a row for each of the assignment's chapters that a student has not handed in.
func (b *Book) withMissing(rows []Row) (all []Row) {
	if b.Assignment == nil {
		return rows
	}
	for _, own := range byStudent(rows) {
		if own[len(own)-1].Chapter != "" { // otherwise their one row says that nothing could be read
			for _, ch := range b.Chapters() {
				if label := b.Label(ch); !slices.ContainsFunc(own, func(r Row) bool { return r.Chapter == label }) {
					own = append(own, Row{
						Key: Key{own[0].Student, label}, Name: own[0].Name, Status: Unreadable, Missing: true,
						Cause: "no notebook for this chapter was handed in",
					})
				}
			}
			slices.SortFunc(own, compareRows)
		}
		all = append(all, own...)
	}
	return all
}

// Totals adds up each student's rows into one, which has no chapter. It has no total while a chapter is
// unreadable or missing. With zeroMissing a missing one earns 0, unless a file that could not be marked may be it.
func (s Syllabus) Totals(rows []Row, zeroMissing bool) (totals []Row) {
	for _, own := range byStudent(rows) {
		totals = append(totals, s.total(own, zeroMissing))
	}
	return totals
}

func (s Syllabus) total(rows []Row, zeroMissing bool) Row {
	doubt := slices.ContainsFunc(rows, func(r Row) bool {
		return r.Chapter == "" || slices.ContainsFunc(r.Flags, func(f Flag) bool { return f.Kind == Damaged || f.Kind == NotSet })
	})
	if len(rows) > 1 && rows[0].Chapter == "" {
		rows = rows[1:]
	}
	first := rows[max(0, slices.IndexFunc(rows, func(r Row) bool { return !r.Missing }))]
	t := Row{Key: Key{Student: first.Student}, Origin: first.Origin, Name: first.Name, File: first.File, Status: Unreadable}
	sums := t
	sums.Code, sums.CodeMax, sums.Written, sums.WrittenMax, sums.Answers = new(0.0), new(0.0), new(0.0), new(0.0), map[string]Standing{}
	for _, r := range rows {
		if r.Missing && zeroMissing && !doubt {
			r, sums.Missing = s.zero(s.Chapter(r.Chapter)), true
		}
		if r.Status == Unreadable {
			if t.Cause == "" || t.Missing && !r.Missing {
				if t.Cause, t.Missing = r.Cause, r.Missing; len(rows) > 1 {
					t.Cause = r.Chapter + ": " + r.Cause
				}
			}
			continue
		}
		sums.Code, sums.Written = sum(sums.Code, r.Code), sum(sums.Written, r.Written)
		sums.CodeMax, sums.WrittenMax = sum(sums.CodeMax, r.CodeMax), sum(sums.WrittenMax, r.WrittenMax)
		for id, standing := range r.Answers {
			sums.Answers[r.Chapter+"/"+id] = standing
		}
	}
	if t.Cause != "" {
		if t.Missing && doubt {
			t.Cause, t.Missing = t.Cause+", but a file that could not be marked was", false
		}
		return t
	}
	sums.settle()
	return sums
}

func (s Syllabus) zero(ch *course.Chapter) Row {
	code, written := s.Worth(ch)
	return Row{Code: new(0.0), Written: new(0.0), CodeMax: &code, WrittenMax: &written}
}
