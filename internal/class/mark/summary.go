package mark

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/pkg/check"
)

// The most lines in each of the summary's lists.
const (
	looksShown    = 40
	mistakesShown = 8
)

// A tally is how one exercise went.
type tally struct{ full, part, none, blank, marks int }

// A mistake is one diagnosis of one function.
type mistake struct{ function, diagnosis string }

// Summarise says who needs a look, how each exercise went, and which mistakes
// were commonest, over the whole gradebook. It returns how many rows wait for written marks.
func Summarise(w io.Writer, book *gradebook.Book) (waiting int, err error) {
	rows, err := book.Rows()
	if err != nil {
		return 0, err
	}
	printLooks(w, rows)
	for _, ch := range book.Course.Chapters {
		var (
			count    int
			tallies  = map[string]tally{}
			mistakes = map[mistake]int{}
		)
		for _, row := range rows {
			if row.Chapter != ch.Name || row.Status == gradebook.Unreadable {
				continue
			}
			e, err := book.Entry(row.Key)
			if err != nil || e == nil {
				return 0, cmp.Or(err, fmt.Errorf("the entry of %s has gone", row.Student))
			}
			count++
			waiting += truth(row.Written == nil)
			for _, r := range e.Code {
				tallies[r.ID] = tallies[r.ID].add(r)
				for _, diagnosis := range diagnoses(r) {
					mistakes[mistake{r.Func, diagnosis}]++
				}
			}
		}
		if count > 0 {
			printChapter(w, ch, count, tallies)
			printMistakes(w, mistakes)
		}
	}
	return waiting, nil
}

func (t tally) add(r check.Result) tally {
	earned, available := r.Marks()
	switch t.marks += earned; {
	case r.Status == check.NotAttempted:
		t.blank++
	case earned == available:
		t.full++
	case earned > 0:
		t.part++
	default:
		t.none++
	}
	return t
}

// diagnoses returns the mistakes that a result names. A diagnosis is the first
// line of a message that goes on to give its evidence.
func diagnoses(r check.Result) []string {
	messages := []string{r.Message}
	for _, c := range r.Criteria {
		messages = append(messages, c.Message)
	}
	var found []string
	for _, message := range messages {
		if diagnosis, _, ok := strings.Cut(message, "\n"); ok && !slices.Contains(found, diagnosis) {
			found = append(found, diagnosis)
		}
	}
	return found
}

func printLooks(w io.Writer, rows []gradebook.Row) {
	looks := slices.DeleteFunc(slices.Clone(rows), func(r gradebook.Row) bool { return len(r.Notes()) == 0 })
	if len(looks) == 0 {
		fmt.Fprintln(w, "\nNobody needs a look.")
		return
	}
	slices.SortStableFunc(looks, func(a, b gradebook.Row) int {
		return truth(b.Status == gradebook.Unreadable) - truth(a.Status == gradebook.Unreadable)
	})
	fmt.Fprintf(w, "\nNeed a look: %d of %d\n", len(looks), len(rows))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range looks[:min(len(looks), looksShown)] {
		what := strings.Join(r.Notes(), "; ")
		if r.Status == gradebook.Unreadable {
			what = strings.TrimSpace(r.Chapter + " UNREADABLE: " + what)
		}
		fmt.Fprintf(table, "  %s\t%s\n", terminal.Short(strings.TrimSpace(r.Student+" "+r.Name), 40), terminal.Short(what, 160))
	}
	table.Flush()
	if len(looks) > looksShown {
		fmt.Fprintf(w, "  and %d more: see the flags column of %s\n", len(looks)-looksShown, gradebook.TableFile)
	}
}

func printChapter(w io.Writer, ch *course.Chapter, count int, tallies map[string]tally) {
	fmt.Fprintf(w, "\n%s: %d marked\n", ch.Name, count)
	width := 0
	for _, e := range ch.Exercises {
		width = max(width, len(e.Func))
	}
	fmt.Fprintf(w, "  %-*s  %5s %5s %5s %5s  %s\n", width, "", "full", "part", "none", "blank", "mean")
	for _, e := range ch.Exercises {
		t := tallies[e.ID]
		fmt.Fprintf(w, "  %-*s  %5d %5d %5d %5d  %4.1f of %d\n", width, e.Func, t.full, t.part, t.none, t.blank, float64(t.marks)/float64(count), e.Marks())
	}
}

func printMistakes(w io.Writer, counts map[mistake]int) {
	if len(counts) == 0 {
		return
	}
	mistakes := slices.SortedFunc(maps.Keys(counts), func(a, b mistake) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.function, b.function), cmp.Compare(a.diagnosis, b.diagnosis))
	})
	fmt.Fprintln(w, "\nCommonest mistakes")
	for _, m := range mistakes[:min(len(mistakes), mistakesShown)] {
		fmt.Fprintf(w, "  %4d  %s: %s\n", counts[m], m.function, terminal.Short(m.diagnosis, 140))
	}
}
