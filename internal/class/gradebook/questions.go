package gradebook

import (
	"strconv"
	"strings"
)

// QuestionsFile is the table with a row for each student's answer to each question and exercise.
const QuestionsFile = "questions.csv"

func (b *Book) questionRecords(rows []Row) [][]string {
	records := [][]string{{"student", "chapter", "question", "kind", "status", "mark", "max", "items_met", "comment", "name"}}
	if b.Assignment != nil {
		records[0] = append(records[0], "weight")
	}
	for _, r := range rows {
		if r.Answers == nil {
			continue
		}
		chapter := b.Chapter(r.Chapter)
		add := func(id, kind string, most int) {
			s, ok := r.Answers[id]
			if !ok {
				return
			}
			status, points := s.Result(kind == "code")
			record := []string{
				asText(r.Student), r.Chapter, id, kind, status, Number(points), strconv.Itoa(most),
				itemsMet(s.Mark.Ticks), asText(s.Mark.Comment), asText(r.Name),
			}
			if b.Assignment != nil {
				record = append(record, strconv.FormatFloat(b.Weight(chapter, id), 'f', -1, 64))
			}
			records = append(records, record)
		}
		for _, q := range chapter.Questions {
			add(q.ID, "written", q.Marks())
		}
		for _, e := range chapter.Exercises {
			add(e.ID, "code", e.Marks())
		}
	}
	return records
}

// Result words how an answer stands, and gives its mark if that is known.
func (s Standing) Result(code bool) (status string, points *float64) {
	switch {
	case s.Mark.Outdated != nil:
		return "scheme changed", nil
	case s.Changed():
		return "answer changed", nil
	case s.Mark.Points != nil && code:
		return "overridden", s.Mark.Points
	case s.Mark.Points != nil:
		return "marked", s.Mark.Points
	case code && !s.Unchecked:
		return "checked", new(float64(s.Checked))
	}
	return "waiting", nil
}

// itemsMet numbers the ticked items from 1. Spaces part them, since a spreadsheet may read "1,3" as a number.
func itemsMet(ticks []bool) string {
	var numbers []string
	for i, met := range ticks {
		if met {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	return strings.Join(numbers, " ")
}
