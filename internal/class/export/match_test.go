package export

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// named returns work that came with a name, and has this total out of 160.
func named(id, name string, total float64) gradebook.Row {
	r := marked(id, 0, total)
	r.Name = name
	return r
}

func TestMarksReachTheRightPeople(t *testing.T) {
	const (
		teams  = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
		alone  = "Identifier,Full name,Status,Grade,Maximum Grade\n"
		canvas = "Student,ID,SIS Login ID,Section,PS1 (9)\n"
	)
	type work = []gradebook.Row
	groups := work{named("1", "Team A", 10), named("2", "Team B", 20)}
	for name, c := range map[string]struct {
		work work
		file string
		Options
		left map[string]Reason
	}{
		"Moodle groups whose numbers are participants'": {work: groups,
			file: teams + "Participant 1,Ada,,Team B,«→20»,160\nParticipant 2,Bo,,Team A,«→10»,160\nParticipant 3,Cy,,Team C,,160\nParticipant 4,Di,,Team B,«→20»,160\n"},
		"Moodle groups, translated": {work: groups,
			file: "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in1,Ada,,Team B,«→20»,160,Ja\nTeilnehmer/in2,Bo,,Team C,,160,Ja\n"},
		"Moodle groups, blind": {work: groups,
			file: "Identifier,Status,Group,Grade\nParticipant 1,,Team B,«→20»\nParticipant 2,,Team C,\n"},
		"groups renamed since, and blind": {work: groups, file: "Identifier,Status,Group,Grade\nParticipant 1,,Red,\n",
			left: map[string]Reason{"Participant 1": OtherName}},
		"the Group column deleted": {work: groups, file: alone + "Participant 1,Ada,,,160\nParticipant 2,Bo,,,160\n",
			left: map[string]Reason{"Participant 1": OtherName, "Participant 2": OtherName}},
		"names that Moodle cleans": {work: work{named("5", "Ramp;D 12", 10), named("Default group", "Default group", 20), named("6", "A+", 30)},
			file: teams + "Participant 1,Ada,,R&D: 1/2,«→10»,160\nParticipant 2,Bo,,Default group,«→20»,160\nParticipant 3,Cy,,A-,,160\n"},
		"two groups of one name": {work: work{named("1", "Team", 10), named("2", "Team", 20)}, file: teams + "Participant 1,Ada,,Team,,160\n",
			left: map[string]Reason{"Participant 1": SeveralWorks}},
		"another assignment's worksheet": {work: work{named("1", "Ada King", 10), named("2", "Bo King", 20)},
			file: alone + "Participant 1,Bo King,,,160\nParticipant 3,Ada King,,,160\n", left: map[string]Reason{"Participant 1": OtherName}},
		"blind, and then revealed": {work: work{named("1", "Participant", 10)}, file: alone + "Participant 1,Ada,,«→10»,160\n"},
		"Moodle's own refusals": {work: work{named("1", "Ada", 10), named("2", "Bo", 100), named("3", "Cy", 10)}, Options: Options{OutOf: 160},
			file: "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\nParticipant 1,Ada,,20,No\nParticipant 2,Bo,,20,Yes\nParticipant 3,Cy,«→10»,20,Yes\n",
			left: map[string]Reason{"Participant 1": Locked, "Participant 2": AboveMaximum}},
		"Canvas's names": {
			work: work{named("1", "oneilzoë", 10), named("2", "mllerjrg", 20), named("3", "李明", 30), named("4", "delacruzana", 40), named("5", "bojose", 50)},
			file: canvas + "\"O'Neil, Zo\xeb\",1,,S,«→10»\n\"Müller, Jörg\",2,,S,«→20»\n\"李, 明\",3,,S,«→30»\nAna María de la Cruz,4,,S,«→40»\n\"Bo, José\",5,,S,«→50»\n"},
		"a Canvas id is never a login": {work: work{named("7", "ada", 10), named("8", "bo", 20)}, file: canvas + "Ada,7,8,S,«→10»\nCy,9,7,S,\n"},
		"Canvas groups with no roster": {work: work{named("1001", "team_1", 10), named("1003", "a", 20)},
			file: canvas + "Ada,1001,,S,\nBo,1002,,S,\nAl,1003,,S,\n", left: map[string]Reason{"1001": OtherName, "1003": OtherName}},
		"Canvas groups": {work: work{named("1001", "team_1", 10), named("1003", "cy", 20), named("1002", "team2", 30)},
			Options: Options{Groups: Groups{"1001": "Team_1", "1002": "Team_1", "1004": "Team 2"}},
			file:    canvas + "Ada,1001,,S,«→10»\nBo,1002,,S,«→10»\nCy,1003,,S,«→20»\nDi,1004,,S,\n", left: map[string]Reason{"1004": GroupUnclear}},
		"the instructor says": {work: work{named("1", "team", 10), marked("aB3", 0, 20), named("3", "cy", 30)},
			Options: Options{Give: map[string][]string{"1": {"2", "cy"}, "aB3": {"1"}}},
			file:    canvas + "Ada,1,,S,«→20»\nBo,2,,S,«→10»\nCy,3,cy,S,«→10»\n"},
	} {
		before, after := beforeAndAfter(c.file)
		got, report, err := fill(before, c.work, c.Options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got != after || !maps.Equal(reasons(report), c.left) {
			t.Errorf("%s: got\n%s%+v", name, got, report.Unfinished)
		}
	}
}

func TestWorkCheckedAgainstOtherExercisesWaits(t *testing.T) {
	old, now := marked("7", 40, 60), marked("8", 0, 100)
	now.CodeMax = new(float64(chapter.CodeMarks()))
	before, after := beforeAndAfter("Student,ID,Section,PS1 (9)\nA,7,S,\nB,8,S,«→100»\n")
	if got, report, err := fill(before, []gradebook.Row{old, now}, Options{}); got != after || reasons(report)["7"] != OtherExercises {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAColumnIsNeverGuessed(t *testing.T) {
	for _, c := range []struct {
		headers string
		Options
		want string // or "" if it must ask
	}{
		{headers: "Quiz: weights (1),Problem set 1 (2)"},
		{headers: "Weights (1),Essay (2)"},
		{headers: "01-weights (1),01-weights (2)"},
		{headers: "01-weights resit (1),Essay (2)"},
		{headers: "Quiz: weights (1)"},
		{headers: "02-metropolis-hastings (1)"},
		{headers: "Metropolis–Hastings (1),Current Score"},
		{headers: "Chapter 2 (1)"},
		{headers: "Problem set (1)", Options: Options{SeveralMarked: true}},
		{headers: "Set 10 (1),Set 11 (2)", Options: Options{Column: "set 1"}},
		{headers: "Set 1 (5),Set 1 resit (6)", Options: Options{Column: "set"}},
		{headers: "Set (5),Final Score", Options: Options{Column: "final"}},
		{"Quiz: weights (1),01-weights (2)", Options{}, "01-weights (2)"},
		{"Chapter 1 (1),Current Score", Options{}, "Chapter 1 (1)"},
		{"PS: weights (1)", Options{SeveralMarked: true}, "PS: weights (1)"},
		{"Set 10 (1),The set 1 (2)", Options{Column: "set 1"}, "The set 1 (2)"},
		{"Quiz (15),Set (5)", Options{Column: "5"}, "Set (5)"},
	} {
		_, report, err := fill("Student,ID,Section,"+c.headers+"\nA,7,S\n", class, c.Options)
		if c.want == "" && (err == nil || !strings.Contains(err.Error(), "--column")) || c.want != "" && (err != nil || report.Column != c.want) {
			t.Errorf("%+v: got %+v, %v", c, report, err)
		}
	}
}

func TestTheCopyIsWhatTheServiceReads(t *testing.T) {
	const canvas = "Student,ID,Section,PS1 (9)\n\"A, B\",7,S,100\n"
	const moodle = "Identifier,Grade,Last modified (grade)\nParticipant 7,100,\n"
	for _, c := range []struct {
		file, want string
		faults     []Fault
	}{
		{"Student\tID\tSection\tPS1 (9)\nA, B\t7\tS\t\n", canvas, []Fault{Separator}},
		{"\uFEFFStudent|ID|Section|PS1 (9)\r\nA, B|7|S|\r\n", "\uFEFF" + canvas, []Fault{Separator}},
		{"sep=,\nTerm 1,,,\n\n,,,\nStudent,ID,Section,PS1 (9)\n,,,\n\"A, B\",7,S,\n", canvas, []Fault{Offset}},
		{",Student,ID,Section,PS1 (9)\n,\"A, B\",7,S,\n", canvas, []Fault{Offset}},
		{"Student;ID;Section;PS1 (9)\n\nA, B;7;S;\n", canvas, []Fault{Ragged}},
		{"Kurs 1\nIdentifier;Grade;Last modified (grade)\nParticipant 7;;\n", moodle, []Fault{Offset}},
		{"Identifier,Grade,Last modified (grade)\nParticipant 7\n", moodle, []Fault{Ragged}},
		{"Identifier,Grade\nParticipant 7,\n", "Identifier,Grade\nParticipant 7,100\n", []Fault{Headers}},
		{"ID,Student,Section,PS1 (9)\n7,\xe9,S,\n", "ID,Student,Section,PS1 (9)\n7,\xe9,S,100\n", []Fault{Encoding, Headers}},
	} {
		got, report, err := fill(c.file, class, Options{})
		if err != nil || got != c.want || !slices.Equal(slices.Concat(report.Mended, report.Unmended), c.faults) {
			t.Errorf("%q gave %q, %+v, %v", c.file, got, report, err)
		}
	}
}

const roster = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\n\"A, B\",7,,a,S,Team_1,3\nC,8,,c,S,,\n"

func TestReadGroups(t *testing.T) {
	for _, file := range []string{roster, "\uFEFFGroups\r\nCanvas User ID;Group Name\r\n7.0;Team_1\r\n"} {
		if got, err := ReadGroups([]byte(file)); !maps.Equal(got, Groups{"7": "Team_1"}) {
			t.Errorf("%q gave %v, %v", file, got, err)
		}
	}
	for file, words := range map[string]string{"Student,ID\n": "not the roster", roster + "D,7,,d,S,Team_2,4\n": "line 4", roster + "D, E,9,,d,S,Team_2,4\n": "more cells"} {
		if _, err := ReadGroups([]byte(file)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %v", file, err)
		}
	}
}
