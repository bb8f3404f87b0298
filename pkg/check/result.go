package check

// Status is the verdict on one answer.
type Status string

// The verdicts. An answer that meets only some criteria has Failed, and keeps their marks.
const (
	Passed       Status = "passed"
	Failed       Status = "failed"
	NotAttempted Status = "not attempted yet"
)

// A Result is what checking one answer found.
type Result struct {
	ID     string `json:"id"`
	Func   string `json:"func"`
	Status Status `json:"status"`
	// Message concerns the answer as a whole: why it could not be run, say.
	Message  string    `json:"message,omitempty"`
	Criteria []Outcome `json:"criteria"`
	// HiddenMarks is what the criteria that only marking has are worth. Marks does not count them.
	HiddenMarks int `json:"hidden_marks,omitempty"`
}

// An Outcome is the verdict on one criterion.
type Outcome struct {
	Name    string `json:"name"`
	Marks   int    `json:"marks"` // what it is worth, whether passed or not
	Passed  bool   `json:"passed"`
	Message string `json:"message,omitempty"` // the diagnosis, as plain text
	// TimedOut says that the answer was still running when its time was up.
	TimedOut bool `json:"timed_out,omitempty"`
	// Hidden says that students do not have this criterion.
	Hidden bool `json:"hidden,omitempty"`
}

// Marks returns the marks earned and the marks available.
func (r Result) Marks() (earned, available int) {
	for _, c := range r.Criteria {
		available += c.Marks
		if c.Passed {
			earned += c.Marks
		}
	}
	return earned, available
}
