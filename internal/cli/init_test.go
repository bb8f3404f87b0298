package cli

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/student/workspace"
)

// Jupyter refuses to sign what is not a notebook, and this Env has no Jupyter to ask.
func TestACoursesDataIsNotSigned(t *testing.T) {
	cmd, w := new(cobra.Command), &workspace.Workspace{Dir: t.TempDir()}
	cmd.SetContext(t.Context())
	t.Chdir(w.Dir)
	for path, signed := range map[string]bool{"stats101/data/counts.csv": false, "stats101/notebooks/01-a.ipynb": true} {
		if err := trust(cmd, new(env.Env), w, []workspace.Change{{Path: path, Pristine: true}}); (err != nil) != signed {
			t.Errorf("%s: %v", path, err)
		}
	}
}
