package mark

import "github.com/cribbook/crib/internal/class/gradebook"

// collect adds to the entry all that the attempt holds besides code answers.
// If the attempt has no notebook, e may be an earlier entry that is being kept.
func (r *run) collect(a *attempt, e *gradebook.Entry) error {
	if a.notebook == nil {
		return nil
	}
	answers, flags := findWritten(a.chapter, a.notebook)
	e.Flags = append(e.Flags, flags...)
	for i, w := range answers {
		if w.text != "" {
			e.Answers[a.chapter.Questions[i].ID] = gradebook.Answer{Text: w.text, Attachments: w.attachments}
		}
	}
	return nil
}
