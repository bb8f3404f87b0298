package export

import (
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// FuzzFill holds that no cell changes but the marks that are reported, and that a second export changes nothing.
func FuzzFill(f *testing.F) {
	f.Add("Student,ID,Section,PS1 (9)\nPoints Possible,,,20\nA,7,S,\nB,9,S\n", "")
	f.Add("Term\nStudent\tID\tSection\tPS1 (9)\tPS2 (10)\nA\t7\tS\t\t3\n", "ps1")
	f.Add("ID;Name;Status;Note;Max;Ja\r\"P 7\";A;;;\"20,00\";Ja", "")
	f.Add("Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,A,,Team,,20\nParticipant 2,B,,Team,,20\n", "grade")
	f.Add(roster, "")
	work := append([]gradebook.Row{named("2", "Team", 10), named("9", "b", 20)}, class...)
	f.Fuzz(func(t *testing.T, file, column string) {
		groups, _ := ReadGroups([]byte(file)) // most files are no roster
		o := Options{Column: column, Groups: groups}
		once, report, err := fill(file, work, o)
		if err != nil {
			return
		}
		before, _ := recognise([]byte(file))
		after := split([]byte(once), report.Separator)
		if after.err != nil || len(after.rows) != len(before.body()) {
			t.Fatalf("%q became %q: %v", file, once, after.err)
		}
		changed := 0
		for i, r := range before.body() {
			for k := before.margin(); k < len(before.header.cells); k++ {
				if now := after.rows[i].text(k - before.margin()); fold(now) != fold(r.text(k)) {
					if changed++; before.header.text(k) != report.Column || r.text(k) != "" {
						t.Fatalf("%q became %q", file, once)
					}
				}
			}
		}
		if changed != report.Filled {
			t.Fatalf("%q became %q, with %d filled in", file, once, report.Filled)
		}
		if twice, again, err := fill(once, work, o); err == nil && again.Column == report.Column && twice != once {
			t.Errorf("a second export changed %q to %q", once, twice)
		}
	})
}
