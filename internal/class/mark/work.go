package mark

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/pkg/check"
)

// answersIn counts the chapter's answers that are begun in nb. It goes by the
// stubs, which are the same in every release, and so only ranks attempts.
func answersIn(ch *course.Chapter, nb *notebook.Notebook) int {
	begun := map[string]bool{}
	for _, c := range nb.Cells {
		text := string(c.Source)
		if ch.Question(c.Role()) != nil && strings.TrimSpace(strings.ReplaceAll(text, course.WrittenStub, "")) != "" {
			begun[c.Role()] = true
		}
		for _, e := range ch.Exercises {
			if _, body, ok := strings.Cut(text, "func "+e.Func); ok && strings.IndexAny(body, "([") == 0 {
				body, _, _ = strings.Cut(body, "\nfunc ")
				begun[e.ID] = begun[e.ID] || !strings.Contains(body, check.Stub)
			}
		}
	}
	count := 0
	for _, yes := range begun {
		count += truth(yes)
	}
	return count
}

// untouched reports whether nb holds nothing but what this release hands out.
func untouched(ch *course.Chapter, nb *notebook.Notebook) bool {
	ours := map[string]bool{"": true}
	for _, c := range ch.Notebook(course.Sheet).Cells {
		ours[strings.TrimSpace(string(c.Source))] = true
	}
	return !slices.ContainsFunc(nb.Cells, func(c notebook.Cell) bool { return !ours[strings.TrimSpace(string(c.Source))] })
}

// beats reports whether a counts, rather than an earlier attempt at its chapter.
func (a *attempt) beats(earlier *attempt) bool {
	switch {
	case a.own != earlier.own:
		return a.own
	case (a.answers > 0) != (earlier.answers > 0):
		return a.answers > 0
	case a.answers == 0 && a.untouched != earlier.untouched:
		return earlier.untouched
	case a.secondary != earlier.secondary && a.answers != earlier.answers:
		return a.answers > earlier.answers
	case a.secondary != earlier.secondary && a.answers == 0:
		return earlier.secondary
	}
	return true
}
