package submission_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/submission"
)

// whose gives each student as "id/name", with ! for a stray, and then each unclaimed file after a question mark.
func whose(name string, options submission.Options) string {
	options.Chapters = []string{chapter}
	class, err := submission.Open(name, options)
	if err != nil {
		return err.Error()
	}
	defer class.Close()
	var all []string
	for _, s := range class.Students {
		all = append(all, strings.TrimSuffix(s.ID+"/"+s.Name, "/")+map[bool]string{true: "!"}[s.Stray])
	}
	for _, u := range class.Unclaimed {
		all = append(all, "?"+u.File)
	}
	return strings.Join(all, " ")
}

const download = "ada_1001_500001_x.ipynb bo_1002_500002_x.ipynb "

func TestWhoseAFileIs(t *testing.T) {
	canvas := []submission.Known{{ID: "1001", Name: "ada", File: "ada_1001_500001_x.ipynb"}, {ID: "1002", Name: "bo", File: "bo_1002_500002_x.ipynb"}}
	moodle := []submission.Known{{ID: "1", Name: "Ada", File: "Ada_1_assignsubmission_file/x.ipynb"}}
	folders, files := []submission.Known{{ID: "ada", File: "ada/x.ipynb"}}, []submission.Known{{ID: "ada", File: "ada.ipynb"}}
	for _, c := range []struct {
		names, want string
		known       []submission.Known
	}{
		{"team_1_1001_500001_x.ipynb team_2_LATE_1005_500002_x.ipynb team_12_1009_text.html", "1001/team_1 1005/team_2 1009/team_12", nil},
		{"team_1_1001_500001_x.ipynb team_2_1005_500002_x.ipynb", "1001/team_1 1005/team_2", nil},
		{"team_1_17_90_x.ipynb", "17/team_1", nil},
		{download + "class_2026_1003_500003_x.ipynb", "1001/ada 1002/bo 1003/class_2026", nil},
		{download + "cy_1003_500003_1_x.ipynb di_1004_500004_20261234_x.ipynb ed_57_500005_2026_x.ipynb", "57/ed 1001/ada 1002/bo 1003/cy 1004/di", nil},
		{"ada_1001_500001_1_x.ipynb bo_1002_500002_2026_x.ipynb", "1001/ada 1002/bo", nil},
		{"ada_1001_500001_x.ipynb ada_1001_500009_x-1.ipynb", "1001/ada", nil},
		{"Team_1_5_assignsubmission_file/x.ipynb Default_assignsubmission_file/x.ipynb", "5/Team_1 Default/Default", nil},

		{"team_1_1001_500001_x.ipynb", "1001/team_1", []submission.Known{{ID: "1", Name: "team", File: "team_1_1001_500001_x.ipynb"}}},

		{"ps_1_1001_ada.ipynb", "ps_1_1001_ada", nil},
		{"ps_1_1001_ada.ipynb ps_2_1002_bo.ipynb", "ps_1_1001_ada ps_2_1002_bo", nil},
		{"stats_401_1001_ada.ipynb stats_401_1002_bo.ipynb", "stats_401_1001_ada stats_401_1002_bo", nil},
		{download + "ps_1_1001_ada.ipynb", "1001/ada 1002/bo ps_1_1001_ada!", nil},
		{download + "blatt_1_1001_ada.ipynb", "1001/ada 1002/bo blatt_1_1001_ada!", nil},
		{download + "cy_1002_2026_x.ipynb", "1001/ada 1002/bo cy_1002_2026_x!", nil},
		{"ada/work.ipynb ada/answers.pdf ada/img/b.png", "ada", nil},
		{"inbox/ada.ipynb inbox/bo.pdf", "ada bo", nil},
		{"ada.ipynb ada.new.ipynb ada.png", "ada", nil},

		{"ps_1_1001_ada.ipynb", "?ps_1_1001_ada.ipynb", canvas},
		{"cy_1002_500009_x.ipynb", "?cy_1002_500009_x.ipynb", canvas},
		{"blatt_1_1001_ada.ipynb", "?blatt_1_1001_ada.ipynb", canvas},
		{"blatt_1_1001_ada.ipynb", "?blatt_1_1001_ada.ipynb", moodle},
		{"stats_401_1001_ada.ipynb", "?stats_401_1001_ada.ipynb", moodle},
		{"stats_401_1001_ada.ipynb", "?stats_401_1001_ada.ipynb", folders},
		{"stats_401_1001_ada.ipynb", "stats_401_1001_ada", files},
		{"stats_401_1001_ada.ipynb", "?stats_401_1001_ada.ipynb", canvas},
		{download + "late/x.ipynb", "1001/ada 1002/bo ?late/x.ipynb", canvas},
		{"cy_1003_500009_x.ipynb", "1003/cy", canvas},
		{"1002.ipynb", "1002/bo", canvas},
		{"1.ipynb", "?1.ipynb", moodle},
		{"Team_1_assignsubmission_file/x.ipynb", "?Team_1_assignsubmission_file/x.ipynb", moodle},
		{"Participant_1_assignsubmission_file/x.ipynb", "1/Participant", moodle},
		{"homework.ipynb", "?homework.ipynb", folders},
		{"ada/x.ipynb", "ada", folders},
		{chapter + "-Copy1.ipynb", "?" + chapter + "-Copy1.ipynb", files},
		{"bo.ipynb", "bo", files},
	} {
		if got := whose(asZip(t, named(strings.Fields(c.names)...)...), submission.Options{Known: c.known}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.names, got, c.want)
		}
	}
}

func TestTheInstructorSaysWhoseItIs(t *testing.T) {
	dir := onDisk(t, named(strings.Fields(download+"mail/x.ipynb mail/p.pdf more/x.ipynb")...)...)
	known := []submission.Known{{ID: "1003", Name: "cy", File: "cy_1003_500003_x.ipynb"}}
	for want, told := range map[string]map[string]string{
		"1001/ada 1002/bo 1003/cy ?more/x.ipynb": {"mail": "cy"},
		"7 1001/ada 1002/bo ?mail/p.pdf":         {"mail/x.ipynb": "7", "more": "1001"},
		"9":                                      {"": "9"},
		"in 2 places":                            {"x.ipynb": "9"},
		"no file or folder":                      {"y.ipynb": "9"},
	} {
		if got := whose(dir, submission.Options{Known: known, Told: told}); got != want && (!strings.HasPrefix(got, dir) || !strings.Contains(got, want)) {
			t.Errorf("%v: got %s, want %s", told, got, want)
		}
	}
	if got := whose(filepath.Join(dir, "mail/p.pdf"), submission.Options{Told: map[string]string{"": "9"}}); got != "9" {
		t.Errorf("a PDF alone: got %s", got)
	}
}

func TestOtherFilesKeepTheirPaths(t *testing.T) {
	for want, names := range map[string][]string{
		"x.ipynb p_1.pdf":      {"ada_1001_501_x.ipynb", "ada_1001_502_p_1.pdf"},
		"x.ipynb p.jpg":        {"Ada_4_assignsubmission_file_x.ipynb", "Ada_4_assignsubmission_file_p.jpg"},
		"w/x.ipynb w/im/p.png": {"Ada_4_assignsubmission_file/w/x.ipynb", "Ada_4_assignsubmission_file/w/im/p.png"},
		"ada.ipynb ada.jpg":    {"ada.ipynb", "ada.jpg"},
	} {
		class := must(submission.Open(asZip(t, named(names...)...), submission.Options{}))
		if s := class.Students[0]; len(s.Others) != 1 || s.Files[0].Path+" "+s.Others[0].Path != want {
			t.Errorf("%q: got %+v", names, s)
		}
		class.Close()
	}
}

// FuzzNames holds that any names give each file one place, under a path that stays inside the student's work.
func FuzzNames(f *testing.F) {
	f.Add("team_1_LATE_1001_5_x.ipynb\nps_1_1001_ada.ipynb\nLATE_anon_aB3_8_x.pdf\na_7_8_9_x.ipynb", "")
	f.Add("A B_4_assignsubmission_file/x.ipynb\nDefault group_assignsubmission_file_p.png\nA_5_assignsubmission_file_../x", "x.ipynb")
	f.Add("c/submitted/ada/ps1/x.ipynb\n..\\b\x82.new.ipynb\n/a.zip\nb.png", "c")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, lines, told string) {
		names := strings.Split(lines, "\n")
		if len(lines) > 2000 || len(names) > 20 {
			t.Skip()
		}
		options := submission.Options{Chapters: []string{chapter}}
		if told != "" {
			options.Told = map[string]string{told: "told"}
		}
		archive := filepath.Join(dir, "class.zip")
		must(0, os.WriteFile(archive, []byte(claiming(0, names...)), 0o600))
		class, err := submission.Open(archive, options)
		if err != nil {
			return
		}
		defer class.Close()
		seen, count := map[string]bool{}, len(class.Ignored)
		var first []string
		for _, s := range class.Students {
			if s.ID == "" || seen[s.ID] {
				t.Errorf("the id %q is empty or repeated", s.ID)
			}
			seen[s.ID], first = true, append(first, s.ID)
			for _, file := range slices.Concat(s.Files, s.Others) {
				if count++; !filepath.IsLocal(file.Path) || path.Clean(file.Path) != file.Path {
					t.Errorf("%q has the path %q", file.Name, file.Path)
				}
				options.Known = append(options.Known, submission.Known{ID: s.ID, Name: s.Name, File: file.Name})
			}
		}
		if count > len(names) || len(class.Unclaimed) > 0 {
			t.Errorf("%d files came of %d, and %v are unclaimed", count, len(names), class.Unclaimed)
		}
		// A second run on the same files finds the same students.
		again := must(submission.Open(archive, options))
		defer again.Close()
		var second []string
		for _, s := range again.Students {
			second = append(second, s.ID)
		}
		if len(options.Known) > 0 && fmt.Sprint(first) != fmt.Sprint(second) {
			t.Errorf("found %q, and then %q", first, second)
		}
	})
}
