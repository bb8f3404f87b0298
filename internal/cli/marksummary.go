package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/terminal"
)

// The most lines in each of the summary's lists.
const (
	looksShown    = 40
	mistakesShown = 8
	slipsShown    = 3 // for each question
)

// printRun says what one run of crib mark did.
func printRun(w io.Writer, class *submission.Class, outcome *mark.Outcome, took time.Duration) {
	fmt.Fprintf(w, "Checked %s in %.0f s; %d unchanged.\n", counted(outcome.Checked, "notebook"), took.Seconds(), outcome.Unchanged)
	var told, added []string
	for _, s := range class.Students {
		if s.New {
			added = append(added, person(s.ID, s.Name))
		} else if s.Layout == submission.Told {
			told = append(told, person(s.ID, s.Name))
		}
	}
	list := func(title string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(w, "%s (%d): %s\n", title, len(names), terminal.Short(strings.Join(names, ", "), 300))
		}
	}
	list("Given to the students that you named", told)
	list("New to this marking folder", added)
	list("The same work has gained marks since the last run", outcome.Rose)
	list("The same work has lost marks since the last run", outcome.Fell)
	list("Files of no student, passed over", class.Ignored)
	for _, m := range outcome.Moved {
		fmt.Fprintln(w, terminal.Line(fmt.Sprintf("%s was under %s, and is now under %s.", m.File, m.From, m.To)))
		if m.Displaced {
			fmt.Fprintln(w, terminal.Line(fmt.Sprintf("Mark the work of %s again, since that file had replaced it.", m.From)))
		}
	}
	if len(outcome.OtherCourses) > 0 {
		fmt.Fprintln(w, terminal.Line("Some students handed in only another course's notebooks ("+strings.Join(outcome.OtherCourses, ", ")+"). To mark a course of your own, give its folder with --course."))
	}
	if outcome.Stale > 0 {
		fmt.Fprintf(w, "Checked by another build of Crib or of the course, and not in this run: %s. Mark their files again to bring them up to date.\n", counted(outcome.Stale, "notebook"))
	}
}

// person names a student by id, and by name if there is one.
func person(id, name string) string {
	if name == "" || name == id {
		return id
	}
	return fmt.Sprintf("%s (%s)", name, id)
}

// unclaimedError asks whose the files are.
func unclaimedError(files []submission.Unclaimed) error {
	if len(files) == 0 {
		return nil
	}
	var list strings.Builder
	for _, u := range files[:min(len(files), looksShown)] {
		why := "its name does not say whose it is"
		if u.KnownAs != "" {
			why = fmt.Sprintf("its name gives the id %s, which is that of %s", u.ID, u.KnownAs)
		}
		fmt.Fprintf(&list, "  %s\n", terminal.Line(u.File+": "+why))
	}
	return fmt.Errorf("the work of %s was not marked:\n%sSay whose it is, as in --student %s. Another class or assignment needs another --out",
		counted(len(files), "student"), &list, terminal.Line(shellWord(files[0].File+"=ID")))
}

// printSummary says who needs a look, how each exercise went, and which mistakes were commonest.
func printSummary(w io.Writer, s *mark.Summary, unowned int) {
	switch {
	case len(s.Looks) > 0:
		printLooks(w, s.Looks, s.Rows)
	case unowned > 0:
		fmt.Fprintln(w, "\nNo row is flagged, but look at the files that belong to no student. Give one to a student with --student FILE=ID.")
	default:
		fmt.Fprintln(w, "\nNobody needs a look.")
	}
	for _, ch := range s.Chapters {
		printTallies(w, ch)
		printMistakes(w, ch.Mistakes)
		printSlips(w, ch)
	}
}

func printLooks(w io.Writer, looks []gradebook.Row, rows int) {
	fmt.Fprintf(w, "\nNeed a look: %d of %d\n", len(looks), rows)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range looks[:min(len(looks), looksShown)] {
		who, notes := terminal.Short(strings.TrimSpace(r.Student+" "+r.Name), 40), r.Notes()
		if r.Missing {
			notes[0] = r.Chapter + " MISSING: " + notes[0]
		} else if r.Status == gradebook.Unreadable {
			notes[0] = strings.TrimSpace(r.Chapter + " UNREADABLE: " + notes[0])
		}
		for _, note := range notes {
			fmt.Fprintf(table, "  %s\t%s\n", who, terminal.Short(note, 200))
			who = ""
		}
	}
	table.Flush()
	if len(looks) > looksShown {
		fmt.Fprintf(w, "  and %d more: see the flags column of %s\n", len(looks)-looksShown, gradebook.TableFile)
	}
}

func printTallies(w io.Writer, ch mark.ChapterSummary) {
	fmt.Fprintf(w, "\n%s: %d marked\n", ch.Label, ch.Marked)
	if len(ch.Exercises) == 0 {
		return
	}
	width := 0
	for _, e := range ch.Exercises {
		width = max(width, len(e.Func))
	}
	fmt.Fprintf(w, "  %-*s  %5s %5s %5s %5s  %s\n", width, "", "full", "part", "none", "blank", "mean")
	for _, e := range ch.Exercises {
		t := ch.Tallies[e.ID]
		fmt.Fprintf(w, "  %-*s  %5d %5d %5d %5d  %4.1f of %d\n", width, e.Func, t.Full, t.Part, t.None, t.Blank, t.Mean(), e.Marks())
	}
}

func printSlips(w io.Writer, ch mark.ChapterSummary) {
	if len(ch.Slips) > 0 {
		fmt.Fprintln(w, "\nCommonest slips in the written mathematics")
	}
	for _, q := range ch.Questions {
		for _, s := range ch.Slips[q.ID][:min(len(ch.Slips[q.ID]), slipsShown)] {
			fmt.Fprintf(w, "  %4d  %s: %s\n", s.Count, q.ID, terminal.Short(s.TeX, 140))
		}
	}
}

func printMistakes(w io.Writer, counts map[mark.Mistake]int) {
	if len(counts) == 0 {
		return
	}
	mistakes := slices.SortedFunc(maps.Keys(counts), func(a, b mark.Mistake) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.Func, b.Func), cmp.Compare(a.Diagnosis, b.Diagnosis))
	})
	fmt.Fprintln(w, "\nCommonest mistakes")
	for _, m := range mistakes[:min(len(mistakes), mistakesShown)] {
		fmt.Fprintf(w, "  %4d  %s: %s\n", counts[m], m.Func, terminal.Short(m.Diagnosis, 140))
	}
}
