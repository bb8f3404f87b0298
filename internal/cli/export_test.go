package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/class/export"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
)

func TestGroupsAndAnEmailedFileReachTheirStudents(t *testing.T) {
	need.Time(t)
	if err := sandbox.Available(); err != nil {
		need.Missing(t, err.Error())
	}
	inbox, dir := t.TempDir(), t.TempDir()
	marks, table, roster := filepath.Join(dir, "marks"), filepath.Join(dir, "g.csv"), filepath.Join(dir, "roster.csv")
	saveFirstChapter(t, course.Solution, filepath.Join(inbox, "team_1_1001_500001_x.ipynb"))
	saveFirstChapter(t, course.Sheet, filepath.Join(inbox, "team_2_1003_500002_x.ipynb"))
	emailed := saveFirstChapter(t, course.Solution, filepath.Join(dir, "ps_1_1004_di.ipynb"))
	for path, text := range map[string]string{
		table:  "Student\tID\tSection\tPS1 (9)\nAda\t1001\tS\t\nBo\t1002\tS\t\nCy\t1003\tS\t\nDi\t1004\tS\t\nEd\x1b\t1005\tS\t\n",
		roster: "name,canvas_user_id,group_name\nAda,1001,Team_1\nBo,1002,Team_1\nCy,1003,Team_2\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		args, says []string
		fails      bool
	}{
		{[]string{"mark", inbox, "--out", marks}, []string{"1001 team_1", "01-monte-carlo-weights: 2 marked"}, false},
		{[]string{"mark", emailed, "--out", marks}, []string{"--student 'ps_1_1004_di.ipynb=ID'"}, true},
		{[]string{"export", marks, table, "--part", "code"}, []string{"perhaps for a group: team_1 (1001)", "--groups"}, true},
		{[]string{"mark", emailed, "--out", marks, "--student", "1004"}, []string{"New to this marking folder (1): 1004"}, false},
		{[]string{"export", marks, table, "--groups", roster}, []string{"Bo (1002): written answers still wait", "with crib review"}, true},
		{[]string{"export", marks, table, "--part", "code", "--groups", roster}, []string{`"PS1 (9)"`, "4 filled in", "2 groups", "line 6, Ed  (1005)", "has commas"}, false},
	} {
		out, err := runOnSources(t, step.args...)
		if err != nil {
			out += err.Error()
		}
		for _, words := range step.says {
			if (err != nil) != step.fails || !strings.Contains(out, words) {
				t.Errorf("%q should say %q, and gave %v:\n%s", step.args, words, err, out)
			}
		}
	}
	if got, want := contents(t, dir, "g-marked.csv"), "Student,ID,Section,PS1 (9)\nAda,1001,S,60\nBo,1002,S,60\nCy,1003,S,0\nDi,1004,S,60\nEd\x1b,1005,S,\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestEveryReasonForLeavingAStudentOutHasWords(t *testing.T) {
	for reason := export.Unreadable; reason <= export.AboveMaximum; reason++ {
		if whyUnfilled(export.Line{Reason: reason, Cause: "its cause"}) == "" {
			t.Errorf("reason %d has none", reason)
		}
	}
	var out strings.Builder
	printUpload(&out, &export.Report{Product: export.Moodle, Separator: ';', Unmended: []export.Fault{export.Encoding, export.Headers}}, "g.csv")
	for _, words := range []string{"Semicolon", "modified more recently", "CSV UTF-8", "Moodle will refuse"} {
		if !strings.Contains(out.String(), words) {
			t.Errorf("%q is missing from:\n%s", words, &out)
		}
	}
}

func TestTheMarkersBuildCoversTheProgram(t *testing.T) {
	build, err := markerBuild(fstest.MapFS{}, &course.Course{ID: course.BuiltInID})
	self, _ := os.Executable()
	if want := fmt.Sprintf("%.8x", sha256.Sum256([]byte(contents(t, self)))); err != nil || !strings.Contains(build, want) {
		t.Errorf("got %q, %v; want it to hold %s", build, err, want)
	}
}
