package answer_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/check"
)

func needConfinement(t *testing.T) {
	if err := sandbox.Available(); err != nil {
		need.Missing(t, err.Error())
	}
}

func TestConfinementLetsEveryWorkedAnswerPass(t *testing.T) {
	need.Time(t)
	needConfinement(t)
	for _, ch := range newPaper(t).course.Chapters {
		p := newPaper(t)
		p.chapter, p.Notebook = ch, ch.Notebook(course.Solution)
		for _, r := range p.check().Results {
			if r.Status != check.Passed {
				t.Errorf("got %+v", r)
			}
		}
	}
}

// The answer is right only if each action is denied, as early as a student's code can run.
func TestAnswersAreConfined(t *testing.T) {
	need.Time(t)
	needConfinement(t)
	marks := filepath.Join(t.TempDir(), "marks.csv")
	if err := os.WriteFile(marks, []byte("marks"), 0o600); err != nil {
		t.Fatal(err)
	}
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bystander.Wait() })
	free, err := answer.New(t.Context(), "../..", answer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, action := range map[string]string{
		"read":    fmt.Sprintf("_, err = os.ReadFile(%q)", marks),
		"write":   fmt.Sprintf("err = os.WriteFile(%q, nil, 0o600)", marks),
		"chmod":   fmt.Sprintf("err = os.Chmod(%q, 0o640)", marks),
		"list":    fmt.Sprintf("_, err = os.ReadDir(%q)", filepath.Dir(marks)),
		"process": `_, err = os.StartProcess("/bin/true", []string{"true"}, &os.ProcAttr{})`,
		"signal":  fmt.Sprintf("p, _ := os.FindProcess(%d); err = p.Kill()", bystander.Process.Pid),
	} {
		p := newPaper(t)
		p.before(epsilon, "var denied = func() (err error) { "+action+"; return }() != nil")
		p.begin(epsilon, "if !denied { return -7 }")
		if earned, available := p.check().Results[0].Marks(); earned != available {
			t.Errorf("%s was not denied", name)
		}
		report, err := free.Check(t.Context(), p.chapter, p.Notebook, 1)
		if err != nil {
			t.Fatal(err)
		}
		if earned, _ := report.Results[0].Marks(); earned != 0 {
			t.Errorf("%s fails even without confinement", name)
		}
	}
}
