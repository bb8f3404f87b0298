package env

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/notebook"
	"github.com/cribbook/crib/internal/testkit/need"
)

func cells(sources ...string) *notebook.Notebook {
	nb := &notebook.Notebook{Major: 4, Minor: 5}
	for i, source := range sources {
		nb.Cells = append(nb.Cells, notebook.Cell{Type: notebook.Code, ID: fmt.Sprint("c", i), Source: notebook.Text(source)})
	}
	return nb
}

func printed(c notebook.Cell) string {
	var text string
	for _, o := range c.Outputs {
		text += string(o.Text) + o.ErrorText
	}
	return text
}

func TestKernelIgnoresTheUsersGoSettings(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -race")
	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "go.work"))
	t.Setenv("GO111MODULE", "off")
	t.Setenv("GOOS", "windows")
	need.Time(t)
	e := must(Prepare(t.Context(), "../../..", io.Discard))
	nb := must(e.Execute(t.Context(), cells(
		"func F() int { return missing }",
		"import \"github.com/cribbook/crib/pkg/check\"\n%%\nfmt.Print(check.Stub)",
		"import \"gonum.org/v1/gonum/stat/distmv\"\n%%\nfmt.Print(distmv.NewUnitUniform(3, nil).Dim())",
		"%%\nlog, _ := os.ReadFile(os.Getenv(\"CRIB_KERNEL_LOG\"))\nfmt.Print(string(log))",
		"%%\nfmt.Print(os.Getenv(\"CRIB_KERNEL_LOG\"))",
	)))
	for i, want := range []string{"undefined: missing", "not attempted", "3", "failed to compile cell", "kernel.log"} {
		if got := printed(nb.Cells[i]); !strings.Contains(got, want) {
			t.Errorf("cell %d printed %q, without %q", i, got, want)
		}
	}
	if _, err := os.Stat(filepath.Dir(printed(nb.Cells[4]))); err == nil {
		t.Error("the kernel's temporary folder is still there")
	}
}
