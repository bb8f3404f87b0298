package export

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

var chapter = &course.Chapter{Name: "01-weights"}

// marked is a row out of 60 for code and 100 for writing.
func marked(student string, code, written float64) gradebook.Row {
	return gradebook.Row{
		Key: gradebook.Key{Student: student, Chapter: chapter.Name}, Status: gradebook.Marked,
		Code: &code, Written: &written, CodeMax: new(60.0), WrittenMax: new(100.0),
	}
}

var class = []gradebook.Row{marked("7", 40, 60), marked("8", 60, 100)}

func fill(file string, rows []gradebook.Row, o Options) (string, *Report, error) {
	o.Chapter, o.Course = chapter, []*course.Chapter{chapter, {Name: "02-metropolis-hastings"}}
	data, r, err := Fill([]byte(file), rows, o)
	return string(data), r, err
}

// beforeAndAfter reads «a→b» as a before an export, and b after it.
func beforeAndAfter(file string) (before, after string) {
	for i, piece := range strings.Split(strings.ReplaceAll(file, "»", "«"), "«") {
		was, becomes := piece, piece
		if i%2 == 1 {
			was, becomes, _ = strings.Cut(piece, "→")
		}
		before, after = before+was, after+becomes
	}
	return before, after
}

func TestOnlyTheMarksChange(t *testing.T) {
	const head = "Student,ID,Section,PS1 (9)\n"
	const worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments\n"
	for name, c := range map[string]struct {
		file string
		Options
	}{
		"Canvas": {file: "Student,ID,SIS User ID,SIS Login ID,Section,Essay (8),01-weights (9),Current Score\n,,,,,,Manual Posting,\n" +
			"    Points Possible,,,,,5.00,20.00,(read only)\n\"A, B\",7,8,a,S,4.00,«→12.5»,80\n\"C, D\",8,7,c,S,,«→20»,\n", Options: Options{By: "id"}},
		"separate names":     {file: "LastName,FirstName,ID,Section,PS1 (9)\nA,B,7,S,«→100»\n"},
		"semicolons":         {file: "Student;ID;Section;PS1 (9)\r\nPoints Possible;;;20,00\r\nA, B;7;S;«→12,5»\r\n"},
		"quoted comma":       {file: head + "Points Possible,,,\"20,00\"\nA,7,S,«→\"12,5\"»"},
		"thousands":          {file: head + "Points Possible,,,\"1,000.00\"\nA,7,S,«→625»"},
		"BOM and quotes":     {file: "\uFEFF\"STUDENT\",\"id\",\"PS1 (9)\"\n\"A\",\"7\",\"«→100»\"\n"},
		"empty rows":         {file: head + ",,,\nA,7,S,«→100»\n\nB,8,S,«→160»\n,,,\n"},
		"Moodle with tabs":   {file: "Identifier\tGrade\tMaximum Grade\nParticipant 7\t«→5»\t8\n"},
		"old Mac, Latin-1":   {file: "Student,ID,Section,PS1 (9)\rZo\xeb,7,S,«→100»\rB,8,S,«→160»\r"},
		"short row":          {file: head + "A,7«→,,100»\r\n"},
		"spaces":             {file: "Student, ID, PS1 (9), Section\nA, 007 , «→100», \"S, T\"\nB, 8.0, «→160»\r\n"},
		"by login":           {file: "Student,ID,SIS User ID,SIS Login ID,Section,PS1 (9)\nA,1,,7,S,«→100»\nB,7,,8,S,«→160»\n"},
		"named column":       {head[:len(head)-1] + ",PS10 (10)\nA,7,S,«→100»,\n", Options{Column: "ps1"}},
		"code, out of 3":     {head + "Points Possible,,,20\nA,7,S,«→2»\n", Options{Part: "code", OutOf: 3}},
		"overwrite, bar EX":  {head + "A,7,S,«3→100»\nB,8,S,ex\n", Options{Overwrite: true}},
		"Moodle":             {file: worksheet + "Participant 7,A,Submitted,«→62.5»,100.00,Yes,-,\"two\r\nlines, \"\"quoted\"\"\"\nParticipant 8,B,,«→100»,100.00,Yes,-,\n"},
		"a maximum missing":  {file: worksheet + "Participant 7,A,,«→12.5»,,Yes,,\nParticipant 8,B,,«→20»,20,Yes,,\nTotal,,,,40,,,\n"},
		"Moodle, translated": {file: "ID;Name;Matrikel;Gruppe;Bewertung;Bestwertung;Änderbar;Zuletzt\nTeilnehmer/in7;A;8;;«→12,5»;20,00;Ja;-\nTeilnehmer/in8;B;7;;20,00;20,00;Ja;-\n", Options: Options{By: "ID"}},
	} {
		before, after := beforeAndAfter(c.file)
		if got, _, err := fill(before, class, c.Options); got != after {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, after)
		}
	}
}

func TestWhoeverIsLeftOutIsListed(t *testing.T) {
	waiting, changed := marked("3", 1, 0), marked("4", 1, 1)
	waiting.Status, waiting.Written = gradebook.Partial, nil
	changed.Answers = map[string]gradebook.Standing{"q": {Digest: "new", Mark: gradebook.Mark{Points: new(1.0), Answer: "old"}}}
	unreadable := gradebook.Row{Key: gradebook.Key{Student: "5"}, Status: gradebook.Unreadable, Cause: "cut short"}
	rows := []gradebook.Row{marked("1", 1, 1), marked("2", 1, 1), waiting, changed, unreadable, marked("6", 1, 1), marked("8", 1, 1), marked("9", 1, 1)}
	const file = "Student,ID,Section,PS1 (9)\nA,1,S,EX\nB,2,S,5\nC,3,S,\nD,4,S,\nE,5,S,\nG\x1b,7,S,\nH,8,S,2.00\nI,9,S,\nJ,9,S,\n"
	got, report, err := fill(file, rows, Options{})
	if got != file {
		t.Errorf("the file became %q, %v", got, err)
	}
	want := map[string]Reason{"3": WritingWaits, "4": Changed, "5": Unreadable, "9": SeveralRows}
	if got := reasons(report); !maps.Equal(got, want) || len(report.Unfinished) != 5 || report.Unfinished[2].Cause != "cut short" {
		t.Errorf("not filled in: %+v", report.Unfinished)
	}
	if k := report.Kept; report.Filled != 0 || report.Same != 1 || len(k) != 2 || k[0].Old != "EX" || k[1].Old != "5" || k[1].New != "2" {
		t.Errorf("got %+v", report)
	}
	if len(report.NoWork) != 1 || report.NoWork[0].Number != 7 || !slices.Equal(report.NotInFile, []Person{{ID: "6"}, {ID: "9"}}) {
		t.Errorf("got %+v and %+v", report.NoWork, report.NotInFile)
	}
}

// reasons returns why rows were not filled in, by their ids.
func reasons(r *Report) map[string]Reason {
	all := map[string]Reason{}
	for _, l := range r.Unfinished {
		all[l.ID] = l.Reason
	}
	return all
}

func TestRefusalsNameTheCause(t *testing.T) {
	const head = "Student,ID,Section,PS1 (9)\n"
	for file, words := range map[string]string{
		"": "neither",
		"Student,ID,SIS User ID,PS1 (9)\nA,7,8,\nB,8,7,\n": "--by",
		"PK\x03\x04\x00":                         "CSV UTF-8",
		"Student,ID,Section\nA,7,S\n":            "no column for marks",
		"Student,ID,A (1),B (2)\nA,7,,\n":        `"B (2)"`,
		head + "A,1,S,\n":                        "none of its students",
		head + "A, B,7,S,3\n":                    "line 2 has more cells",
		head + "A,7,S,\n\"B,8,S,\n":              "line 3",
		head + "Points Possible,,,1.000\nA,7,S,": "--out-of",
		head + "Points Possible,,,0\nA,7,S,":     "--out-of",
		"Identifier,Grade,Maximum Grade\nParticipant 7,,10\nParticipant 8,,20\n": "line 3 gives the maximum",
		"Identifier,Grade,Scale\nParticipant 7,,\"Fail\nPass\"\n":                "on a scale",
	} {
		if _, _, err := fill(file, class, Options{}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %v, which should say %q", file, err, words)
		}
	}
}

func TestAnAssignmentsColumnIsNeverAnothers(t *testing.T) {
	ours := &course.Assignment{ID: "ps1", Title: "Weights", Items: []course.Task{{Chapter: chapter}}}
	o := Options{Assignment: ours, Assignments: []*course.Assignment{ours, {ID: "extra", Title: "Chains"}}}
	for columns, want := range map[string]string{
		"PS1 (1),PS2 (2)": "PS1 (1)", "Essay (1),weights (2)": "weights (2)", "Problem set 01 (1)": "Problem set 01 (1)", "Homework (1)": "Homework (1)",
		"Problem set 2 (1)": "", "Problem set 10 (1)": "", "Chains (1)": "", "Quiz (1)": "", "Essay (1),Homework (2)": "",
	} {
		got := ""
		if _, report, err := Fill([]byte("Student,ID,Section,"+columns+"\nA,7,S,,\n"), class, o); err == nil {
			got = report.Column
		}
		if got != want {
			t.Errorf("of %s it took %q", columns, got)
		}
	}
}
