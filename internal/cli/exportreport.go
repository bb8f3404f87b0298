package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/class/export"
	"github.com/cribbook/crib/internal/terminal"
)

// printExport says which column was filled in, and lists everyone who was left out.
func printExport(w io.Writer, r *export.Report, chapter string) {
	fmt.Fprintf(w, "%s column %q, for %s, matched by %q: %d filled in, %d there already.\n", r.Product, r.Column, chapter, r.MatchedBy, r.Filled, r.Same)
	if r.Groups > 0 {
		fmt.Fprintf(w, "The work of %s was matched by the group's name, and its mark goes to each member.\n", counted(r.Groups, "group"))
	}
	switch {
	case r.Available == 0 || r.Available == r.OutOf:
	case r.OutOf == 0:
		fmt.Fprintf(w, "The file gives no maximum, so the marks are out of %g. Use --out-of to scale them.\n", r.Available)
	default:
		fmt.Fprintf(w, "The marks were scaled from %g to %g.\n", r.Available, r.OutOf)
	}
	both := func(l export.Line) string { return fmt.Sprintf(": the file has %q, and Crib has %s", l.Old, l.New) }
	printLines(w, "Replaced", r.Replaced, both)
	printLines(w, "Given 0 for a chapter that was not handed in", r.Zeroed, func(l export.Line) string { return ": " + l.New })
	printLines(w, "Kept as in the file; --overwrite replaces a mark, but never EX or N/A", r.Kept, both)
	printLines(w, "Not filled in", r.Unfinished, func(l export.Line) string {
		if l.Old != "" {
			return fmt.Sprintf(": %s; the file's %q stays", whyUnfilled(l), l.Old)
		}
		return ": " + whyUnfilled(l)
	})
	printLines(w, "In the file, with no work in the marking folder", r.NoWork, func(export.Line) string { return "" })
	if len(r.NotInFile) > 0 {
		fmt.Fprintf(w, "\nIn the marking folder, but not in the file (%d):\n", len(r.NotInFile))
	}
	for _, p := range r.NotInFile {
		fmt.Fprintln(w, "  "+terminal.Line(person(p.ID, p.Name)))
	}
	printAdvice(w, r)
}

func printLines(w io.Writer, title string, lines []export.Line, more func(export.Line) string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s (%d):\n", title, len(lines))
	}
	for _, l := range lines {
		fmt.Fprintf(w, "  line %d, %s\n", l.Number, terminal.Line(person(l.ID, l.Name)+more(l)))
	}
}

func whyUnfilled(l export.Line) string {
	var names []string
	for _, p := range l.Work {
		names = append(names, person(p.ID, p.Name))
	}
	work := strings.Join(names, " and ")
	return map[export.Reason]string{
		export.Unreadable:     "unreadable: " + l.Cause,
		export.Missing:        l.Cause,
		export.WritingWaits:   "written answers still wait",
		export.CodeWaits:      "a code answer has no mark yet: see its flag",
		export.Changed:        "an answer has changed since it was marked",
		export.NoSuchPart:     "there are no such marks",
		export.OtherExercises: "it was checked against other exercises than the rest: mark its file again",
		export.SeveralRows:    "more than one row goes by that id",
		export.SeveralWorks:   "more than one piece of work is for this student: " + work,
		export.OtherName:      "the work with that number is named otherwise, perhaps for a group: " + work,
		export.GroupUnclear:   "it is not clear that this is the group that handed in " + work,
		export.Locked:         "Moodle says that this grade cannot be changed",
		export.AboveMaximum:   "Moodle would skip a mark above its maximum",
	}[l.Reason]
}

func printAdvice(w io.Writer, r *export.Report) {
	some := func(reasons ...export.Reason) bool {
		return slices.ContainsFunc(r.Unfinished, func(l export.Line) bool { return slices.Contains(reasons, l.Reason) })
	}
	if some(export.Missing) {
		fmt.Fprintln(w, "\nMark a missing notebook when it comes, or count it as 0 with --zero-missing.")
	}
	if some(export.WritingWaits) {
		fmt.Fprintln(w, "\nMark the written answers with crib review, or export the code marks alone with --part code.")
	}
	switch {
	case !some(export.OtherName, export.GroupUnclear):
	case r.Product == export.Canvas:
		fmt.Fprintln(w, "\nCanvas's gradebook does not say who is in a group. Download the group set's roster from People, and add --groups ROSTER.csv.")
	default:
		fmt.Fprintln(w, "\nA Moodle group's number is not a participant's. Use the worksheet of this very assignment, with its Group column if it has one.")
	}
	if len(r.NotInFile) > 0 || some(export.SeveralWorks) {
		fmt.Fprintln(w, "\nTo say who gets a mark, add --give STUDENT=ID, or STUDENT=ID,ID for a group.")
	}
}

// printUpload says how to have the service read the copy.
func printUpload(w io.Writer, r *export.Report, path string) {
	fmt.Fprintf(w, "\nWrote %s. Upload it to %s.\n", path, r.Product)
	for _, fault := range slices.Concat(r.Mended, r.Unmended) {
		fmt.Fprintf(w, map[export.Fault]string{
			export.Separator: "The copy has commas, since %s does not read the file's separator.\n",
			export.Offset:    "The copy has commas and starts with the header, as %s needs.\n",
			export.Ragged:    "The copy has commas and rows of one length, as %s needs.\n",
			export.Encoding:  "First save it as \"CSV UTF-8\": it is in another encoding than %s expects.\n",
			export.Headers:   "%s will refuse it as it is, because a column that it needs is missing, renamed or moved. Export into a fresh download.\n",
		}[fault], r.Product)
	}
	if r.Product == export.Moodle {
		fmt.Fprintf(w, "Choose the separator %s. Moodle skips a row whose grade has changed since the download, or whose date it cannot read,\n"+
			"unless you tick \"Allow updating records that have been modified more recently in Moodle than in the spreadsheet\".\n",
			map[byte]string{',': "Comma", ';': "Semicolon", '\t': "Tab"}[r.Separator])
	}
}
