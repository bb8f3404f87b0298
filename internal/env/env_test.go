package env

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/notebook"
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
	e := must(Prepare(t.Context(), "../..", io.Discard))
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

// BenchmarkPlotCell compares Crib's kernel with GoNB as it comes, on a cell that draws a plot.
func BenchmarkPlotCell(b *testing.B) {
	module := must(filepath.Abs("../.."))
	tuned := must(Prepare(b.Context(), module, io.Discard))
	tools := must(prepareTools(b.Context(), tuned.cache, must(findGo(b.Context(), module)), module, io.Discard))
	stock := *tuned
	stock.kernel = must(store(b.TempDir(), map[string][]byte{"kernels/crib/kernel.json": fmt.Appendf(nil,
		`{"argv": [%q, %q, "-kernel", "{connection_file}", "-go_work", %q], "display_name": "Go", "language": "go", "env": {"PATH": %q}}`,
		tools["crib-kernel"], tools["gonb"], module, filepath.Dir(tools["gopls"])+":${PATH}")}))
	const warmUp = 10 // cells that run while gopls is still loading
	for name, e := range map[string]*Env{"stock": &stock, "crib": tuned} {
		b.Run(name, func(b *testing.B) {
			sources := []string{`import "github.com/cribbook/crib/pkg/show"`}
			for range warmUp + b.N {
				// A new title each time, so that no build is found in the cache.
				sources = append(sources, fmt.Sprintf(`%%%%
show.Figure("a sine", show.NewPlot("%d %d", "x", "y").Curve("", math.Sin, 0, 6))
fmt.Print(time.Now().UnixNano())`, os.Getpid(), len(sources)))
			}
			nb := must(e.Execute(b.Context(), cells(sources...)))
			var first, last float64
			must(fmt.Sscan(printed(nb.Cells[warmUp])+" "+printed(nb.Cells[warmUp+b.N]), &first, &last))
			b.ReportMetric((last-first)/float64(b.N), "ns/op")
		})
	}
}
